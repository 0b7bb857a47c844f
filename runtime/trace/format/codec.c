/* codec.c: we write zstd, and read zlib too, which releases have written where zstd was missing. */
#include "runtime/trace/format/codec.h"

#include <string.h>

enum { ZSTD_LEVEL = 1 };

size_t cushim_trace_pack(struct trace_bytes plain, unsigned char *to)
{
    size_t size = ZSTD_compress(to, plain.size, plain.data, plain.size, ZSTD_LEVEL);
    return size < plain.size ? size : 0;
}

bool cushim_trace_unpack(enum trace_codec codec, struct trace_bytes packed, unsigned char *to, size_t size)
{
    if (codec == TRACE_ZSTD)
        return ZSTD_decompress(to, size, packed.data, packed.size) == size;
    if (codec == TRACE_ZLIB) {
        unsigned long unpacked = size;
        return uncompress(to, &unpacked, packed.data, packed.size) == 0 && unpacked == size;
    }
    if (packed.size != size)
        return false;
    memcpy(to, packed.data, size);
    return true;
}
