/* mirror.c: gives each recorded buffer its own part of a file, so that verifying needs no second copy in memory. */
#include "runtime/trace/verify/mirror.h"

#include "runtime/trace/format/file.h"
#include "runtime/trace/format/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* Bytes that an output replaced. */
struct replaced {
    struct recorded_buffer *buffer;
    uint64_t offset, size;
    uint64_t place; /* in the undo file */
};

struct trace_mirror cushim_trace_mirror;

static int memory_file, undo_file;
static uint64_t memory_end, undo_end;
static struct recorded_buffer **by_number;
static size_t buffer_count;
static struct replaced *replaced;
static size_t replaced_count;
static bool rewound;

static void check(bool succeeded)
{
    if (!succeeded)
        cushim_trace_fail("cannot keep the recorded memory in %s: %s; TMPDIR chooses the place",
                          cushim_trace_session.folder, strerror(errno));
}

void cushim_trace_mirror_open(void)
{
    memory_file = cushim_trace_scratch_file("memory");
    undo_file = cushim_trace_scratch_file("undo");
}

struct recorded_buffer *cushim_trace_recorded_buffer(uint64_t number)
{
    return by_number[number - 1];
}

static uint64_t room_for(const struct recorded_buffer *buffer)
{
    return (buffer->span.size + TRACE_CHUNK_BYTES - 1) / TRACE_CHUNK_BYTES * TRACE_CHUNK_BYTES;
}

void cushim_trace_mirror_add(const struct trace_record *record)
{
    struct recorded_buffer *buffer = cushim_trace_zeroed(1, sizeof *buffer);
    buffer->span = (struct span){record->buffer.address, record->buffer.size};
    buffer->kind = record->buffer.kind;
    buffer->pitch = record->buffer.pitch;
    if (buffer->kind == TRACE_VARIABLE)
        buffer->name = cushim_trace_allocated_or_fail(cushim_trace_plain_name(record->buffer.name));
    buffer->place = memory_end;
    memory_end += room_for(buffer);
    TRACE_APPEND(by_number, buffer_count, buffer);
    buffer->number = buffer_count;
}

void cushim_trace_mirror_remove(struct recorded_buffer *buffer)
{
    /* Where the file system cannot punch holes, the file only takes more room. */
    (void)!fallocate(memory_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)buffer->place,
                     (off_t)room_for(buffer));

    by_number[buffer->number - 1] = NULL;
    free(buffer->name);
    free(buffer->lessons);
    free(buffer->doubts);
    free(buffer->reported);
    free(buffer);
}

void cushim_trace_mirror_read(const struct recorded_buffer *buffer, uint64_t offset, void *to, size_t size)
{
    check(cushim_trace_read_at(memory_file, buffer->place + offset, to, size));
    for (size_t i = rewound && buffer->is_output ? replaced_count : 0; i-- > 0;) {
        const struct replaced *old = &replaced[i];
        uint64_t start = old->offset > offset ? old->offset : offset;
        uint64_t end = old->offset + old->size < offset + size ? old->offset + old->size : offset + size;
        if (old->buffer == buffer && start < end)
            check(cushim_trace_read_at(undo_file, old->place + start - old->offset, (char *)to + (start - offset),
                                       end - start));
    }
}

static void keep_for_undo(struct recorded_buffer *buffer, uint64_t offset, size_t size)
{
    void *old = cushim_trace_allocated_or_fail(malloc(size + 1));
    cushim_trace_mirror_read(buffer, offset, old, size);
    check(cushim_trace_write_at(undo_file, undo_end, old, size));
    free(old);
    TRACE_APPEND(replaced, replaced_count, (struct replaced){buffer, offset, size, undo_end});
    undo_end += size;
    buffer->is_output = true;
}

void cushim_trace_mirror_write(struct recorded_buffer *buffer, uint64_t offset, struct trace_bytes bytes,
                               bool is_output)
{
    if (is_output)
        keep_for_undo(buffer, offset, bytes.size);
    check(cushim_trace_write_at(memory_file, buffer->place + offset, bytes.data, bytes.size));
}

void cushim_trace_mirror_show(const struct trace_numbers *buffers)
{
    struct span_map *shown = &cushim_trace_mirror.buffers;
    cushim_trace_spans_clear(shown);
    for (size_t i = 0; i < buffers->count; i++)
        cushim_trace_span_insert(shown, &cushim_trace_recorded_buffer(buffers->values[i])->span);

    while (replaced_count)
        replaced[--replaced_count].buffer->is_output = false;
    undo_end = 0;
}

void cushim_trace_mirror_rewind(void)
{
    rewound = true;
}
