/* writer.c: frames records. Each checksum continues the one before, so no record can be lost or moved unnoticed. */
#include "runtime/trace/format/writer.h"

#include "runtime/trace/format/codec.h"
#include "runtime/trace/format/file.h"

#include <errno.h>
#include <stdlib.h>

/* `bytes` has room for the checksum after its `size`. */
static bool append_with_checksum(struct trace_writer *writer, unsigned char *bytes, size_t size)
{
    uint32_t crc = crc32(writer->position.crc, bytes, size);
    cushim_trace_put32(bytes + size, crc);
    size += TRACE_CHECKSUM_BYTES;
    if (!cushim_trace_write_at(writer->file, writer->position.offset, bytes, size))
        return false;
    writer->position = (struct trace_position){writer->position.offset + size, crc};
    return true;
}

bool cushim_trace_write_header(struct trace_writer *writer)
{
    unsigned char header[TRACE_HEADER_BYTES] = TRACE_MAGIC;
    cushim_trace_put32(header + TRACE_MAGIC_BYTES, TRACE_VERSION);
    return append_with_checksum(writer, header, TRACE_HEADER_BYTES - TRACE_CHECKSUM_BYTES);
}

bool cushim_trace_write(struct trace_writer *writer, const struct trace_record *record)
{
    size_t size = cushim_trace_encode(record, NULL);
    if (size > TRACE_MAX_PAYLOAD_BYTES) {
        errno = EMSGSIZE;
        return false;
    }
    unsigned char *frame = malloc(TRACE_FRAME_BYTES + size + TRACE_CHECKSUM_BYTES);
    if (!frame)
        return false;
    cushim_trace_put32(frame, record->type);
    cushim_trace_put32(frame + 4, (uint32_t)size);
    cushim_trace_encode(record, frame + TRACE_FRAME_BYTES);
    bool written = append_with_checksum(writer, frame, TRACE_FRAME_BYTES + size);
    free(frame);
    return written;
}

bool cushim_trace_write_data(struct trace_writer *writer, uint64_t buffer, uint64_t offset, struct trace_bytes plain)
{
    unsigned char *room = malloc(plain.size);
    if (!room)
        return false;
    struct trace_bytes packed = {room, cushim_trace_pack(plain, room)};
    struct trace_record record = {
        .type = TRACE_DATA,
        .data = {buffer, offset, plain.size, packed.size ? TRACE_ZSTD : TRACE_STORED, packed.size ? packed : plain},
    };
    bool written = cushim_trace_write(writer, &record);
    free(room);
    return written;
}
