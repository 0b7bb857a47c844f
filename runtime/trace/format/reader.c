/* reader.c: unframes records and checks them against all that came before. */
#include "runtime/trace/format/reader.h"

#include "runtime/trace/format/codec.h"
#include "runtime/trace/format/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((format(printf, 2, 3))) static bool refuse(struct trace_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->problem, sizeof reader->problem, format, arguments);
    va_end(arguments);
    return false;
}

static bool unreadable(struct trace_reader *reader)
{
    return refuse(reader, "cannot be read: %s", strerror(errno));
}

static bool damaged(struct trace_reader *reader, const char *how)
{
    return refuse(reader, "is damaged: %s before byte %" PRIu64, how, reader->offset);
}

static bool newer(struct trace_reader *reader, const char *what, uint64_t number)
{
    return refuse(reader, "needs a newer cushim: this one does not know %s %" PRIu64, what, number);
}

static bool take(struct trace_reader *reader, void *to, size_t size)
{
    if (size > reader->file_bytes - reader->offset)
        return refuse(reader, "is cut short: it ends at byte %" PRIu64, reader->file_bytes);
    if (!cushim_trace_read_at(reader->file, reader->offset, to, size))
        return unreadable(reader);
    reader->offset += size;
    return true;
}

static bool take_summed(struct trace_reader *reader, void *to, size_t size)
{
    if (!take(reader, to, size))
        return false;
    reader->crc = crc32(reader->crc, to, size);
    return true;
}

static bool take_checksum(struct trace_reader *reader)
{
    unsigned char stored[TRACE_CHECKSUM_BYTES] = {0};
    return take(reader, stored, sizeof stored) &&
           (cushim_trace_get32(stored) == reader->crc || damaged(reader, "a wrong checksum"));
}

static bool take_header(struct trace_reader *reader)
{
    unsigned char magic[TRACE_MAGIC_BYTES] = {0}, version[4] = {0};
    if (!take_summed(reader, magic, sizeof magic) || memcmp(magic, TRACE_MAGIC, sizeof magic) != 0)
        return refuse(reader, "is not a cushim trace");
    if (!take_summed(reader, version, sizeof version))
        return false;
    reader->version = cushim_trace_get32(version);
    if (reader->version > TRACE_VERSION)
        return newer(reader, "format version", reader->version);
    return take_checksum(reader) && (reader->version > 0 || damaged(reader, "format version 0"));
}

bool cushim_trace_open(struct trace_reader *reader, const char *path)
{
    *reader = (struct trace_reader){.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status;
    if (reader->file < 0 || fstat(reader->file, &status) != 0)
        return unreadable(reader);
    if (!S_ISREG(status.st_mode))
        return refuse(reader, "is not a regular file");
    reader->file_bytes = (uint64_t)status.st_size;
    return take_header(reader);
}

void cushim_trace_close(struct trace_reader *reader)
{
    FOR_EACH (name, reader->kernel_names)
        free(name);
    CLEAR(&reader->kernel_names);
    CLEAR(&reader->buffer_sizes);
    if (reader->file >= 0)
        close(reader->file);
}

static bool take_record(struct trace_reader *reader, struct trace_record *record)
{
    unsigned char frame[TRACE_FRAME_BYTES] = {0};
    if (!take_summed(reader, frame, sizeof frame))
        return false;
    size_t size = cushim_trace_get32(frame + 4);
    if (size > TRACE_MAX_PAYLOAD_BYTES)
        return damaged(reader, "an oversized record");
    record->payload = malloc(size + 1);
    if (!record->payload)
        return unreadable(reader);
    if (!take_summed(reader, record->payload, size) || !take_checksum(reader))
        return false;
    return cushim_trace_decode(record, cushim_trace_get32(frame), record->payload, size) ||
           damaged(reader, "a malformed record");
}

static bool admit_kernel(struct trace_reader *reader, const struct trace_record *record)
{
    char *name = strdup(record->kernel.name);
    if (name && TRY_APPEND(&reader->kernel_names, name))
        return true;
    free(name);
    return unreadable(reader);
}

static bool admit_buffer(struct trace_reader *reader, const struct trace_record *record)
{
    uint64_t size = record->buffer.size;
    if (size == 0 || size > TRACE_MAX_BUFFER_BYTES || record->buffer.address > UINT64_MAX - size)
        return damaged(reader, "an impossible buffer");
    return TRY_APPEND(&reader->buffer_sizes, size) || unreadable(reader);
}

static bool is_live(struct trace_reader *reader, uint64_t buffer)
{
    return (buffer - 1 < reader->buffer_sizes.count && reader->buffer_sizes.items[buffer - 1]) ||
           damaged(reader, "an unknown buffer");
}

static bool admit_free(struct trace_reader *reader, const struct trace_record *record)
{
    if (!is_live(reader, record->free.buffer))
        return false;
    reader->buffer_sizes.items[record->free.buffer - 1] = 0;
    return true;
}

static bool admit_data(struct trace_reader *reader, const struct trace_record *record)
{
    if (!is_live(reader, record->data.buffer))
        return false;
    uint64_t room = reader->buffer_sizes.items[record->data.buffer - 1];
    uint64_t offset = record->data.offset, size = record->data.size;
    if (size > TRACE_WINDOW_BYTES || size > room || offset > room - size || offset % TRACE_CHUNK_BYTES)
        return damaged(reader, "data outside its buffer");
    return record->data.codec < TRACE_CODECS || newer(reader, "codec", record->data.codec);
}

static bool arguments_add_up(const struct trace_call *call)
{
    uint64_t left = call->arguments.size;
    for (size_t i = 0; i < call->argument_sizes.count; i++) {
        if (call->argument_sizes.items[i] > left)
            return false;
        left -= call->argument_sizes.items[i];
    }
    return left == 0;
}

static bool admit_launch(struct trace_reader *reader, const struct trace_record *record)
{
    if (record->launch.kind >= TRACE_LAUNCH_KINDS)
        return newer(reader, "launch kind", record->launch.kind);
    if (record->launch.kernel - 1 >= reader->kernel_names.count || !arguments_add_up(&record->launch.call))
        return damaged(reader, "an impossible launch");
    for (size_t i = 0; i < record->launch.buffers.count; i++)
        if (!is_live(reader, record->launch.buffers.items[i]))
            return false;
    reader->launches++;
    reader->inside_launch = true;
    return true;
}

static bool is_in_place(const struct trace_reader *reader, uint32_t type)
{
    if (!reader->has_origin || type == TRACE_ORIGIN)
        return !reader->has_origin && (type == TRACE_ORIGIN || type == TRACE_END);
    return type == TRACE_DATA || reader->inside_launch == (type == TRACE_DONE);
}

static bool admit(struct trace_reader *reader, const struct trace_record *record)
{
    if (record->type >= TRACE_FIRST_OPTIONAL)
        return true;
    if (record->type < TRACE_ORIGIN || record->type > TRACE_END)
        return newer(reader, "record type", record->type);
    if (!is_in_place(reader, record->type))
        return damaged(reader, "a record out of place");
    switch (record->type) {
    case TRACE_ORIGIN:
        reader->has_origin = true;
        return true;
    case TRACE_KERNEL:
        return admit_kernel(reader, record);
    case TRACE_BUFFER:
        return admit_buffer(reader, record);
    case TRACE_FREE:
        return admit_free(reader, record);
    case TRACE_DATA:
        return admit_data(reader, record);
    case TRACE_LAUNCH:
        return admit_launch(reader, record);
    case TRACE_DONE:
        reader->inside_launch = false;
        return true;
    default:
        return (record->end.launches == reader->launches && reader->offset == reader->file_bytes) ||
               damaged(reader, "a false end");
    }
}

bool cushim_trace_read(struct trace_reader *reader, struct trace_record *record)
{
    memset(record, 0, sizeof *record);
    if (take_record(reader, record) && admit(reader, record))
        return true;
    cushim_trace_release(record);
    return false;
}

bool cushim_trace_read_data(struct trace_reader *reader, const struct trace_record *record, unsigned char *to)
{
    return cushim_trace_unpack((enum trace_codec)record->data.codec, record->data.packed, to, record->data.size) ||
           damaged(reader, "data that does not unpack");
}

const char *cushim_trace_kernel_name(const struct trace_reader *reader, const struct trace_record *launch)
{
    return reader->kernel_names.items[launch->launch.kernel - 1];
}
