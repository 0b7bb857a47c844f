/* codec.c: zstd and zlib, loaded on first use.
 *
 * Every program holds the tracer, so linking these would burden all their link lines, and GPU boxes often have the
 * libraries without their headers. The functions that we call have had the same signatures since each library's 1.0. */
#include "runtime/trace/format/codec.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { ZSTD_LEVEL = 1, ZLIB_LEVEL = 1 };

static const char *const libraries[TRACE_CODECS] = {"", "libzstd.so.1", "libz.so.1"};

/* zstd's error codes are huge sizes; zlib returns 0 for success. */
static size_t (*zstd_compress)(void *to, size_t room, const void *from, size_t size, int level);
static size_t (*zstd_decompress)(void *to, size_t room, const void *from, size_t size);
static int (*zlib_compress)(unsigned char *to, unsigned long *room, const unsigned char *from, unsigned long size,
                            int level);
static int (*zlib_decompress)(unsigned char *to, unsigned long *room, const unsigned char *from, unsigned long size);

static void load_libraries(void)
{
    void *zstd = dlopen(libraries[TRACE_ZSTD], RTLD_NOW), *zlib = dlopen(libraries[TRACE_ZLIB], RTLD_NOW);
    if (zstd) {
        *(void **)&zstd_compress = dlsym(zstd, "ZSTD_compress");
        *(void **)&zstd_decompress = dlsym(zstd, "ZSTD_decompress");
    }
    if (zlib) {
        *(void **)&zlib_compress = dlsym(zlib, "compress2");
        *(void **)&zlib_decompress = dlsym(zlib, "uncompress");
    }
}

bool cushim_trace_has_codec(enum trace_codec codec)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libraries);
    if (codec == TRACE_ZSTD)
        return zstd_compress && zstd_decompress;
    if (codec == TRACE_ZLIB)
        return zlib_compress && zlib_decompress;
    return codec == TRACE_STORED;
}

const char *cushim_trace_codec_library(enum trace_codec codec)
{
    return libraries[codec];
}

size_t cushim_trace_pack(enum trace_codec codec, struct trace_bytes plain, unsigned char *to)
{
    if (codec == TRACE_STORED || !cushim_trace_has_codec(codec))
        return 0;
    unsigned long size = plain.size;
    if (codec == TRACE_ZSTD)
        size = zstd_compress(to, plain.size, plain.data, plain.size, ZSTD_LEVEL);
    else if (zlib_compress(to, &size, plain.data, plain.size, ZLIB_LEVEL) != 0)
        return 0;
    return size < plain.size ? size : 0;
}

bool cushim_trace_unpack(enum trace_codec codec, struct trace_bytes packed, unsigned char *to, size_t size)
{
    if (!cushim_trace_has_codec(codec))
        return false;
    if (codec == TRACE_ZSTD)
        return zstd_decompress(to, size, packed.data, packed.size) == size;
    if (codec == TRACE_ZLIB) {
        unsigned long unpacked = size;
        return zlib_decompress(to, &unpacked, packed.data, packed.size) == 0 && unpacked == size;
    }
    if (packed.size != size)
        return false;
    memcpy(to, packed.data, size);
    return true;
}
