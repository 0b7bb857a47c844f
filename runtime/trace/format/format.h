/* format.h: the records of a trace file. docs/reference/trace-format.md is the specification. */
#ifndef CUSHIM_TRACE_FORMAT_H
#define CUSHIM_TRACE_FORMAT_H

#include "emu/support/list.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRACE_MAGIC "\211CUSHIM\n"
#define TRACE_MAX_BUFFER_BYTES (UINT64_C(1) << 44)

enum {
    TRACE_VERSION = 1,
    TRACE_REVISION = 1, /* traces of revision 0 hold no arrays or objects */
    TRACE_MAGIC_BYTES = 8,
    TRACE_HEADER_BYTES = 16, /* magic, version, checksum */
    TRACE_FRAME_BYTES = 8,   /* type, payload size */
    TRACE_CHECKSUM_BYTES = 4,
    TRACE_MAX_PAYLOAD_BYTES = 16 << 20,
    TRACE_CHUNK_BYTES = 4096,     /* memory is found changed, and compared, in pieces of this size */
    TRACE_WINDOW_BYTES = 1 << 20, /* the most memory that one record holds */
};

enum trace_record_type {
    TRACE_ORIGIN = 1,
    TRACE_KERNEL = 2,
    TRACE_BUFFER = 3,
    TRACE_FREE = 4,
    TRACE_DATA = 5,
    TRACE_LAUNCH = 6,
    TRACE_DONE = 7,
    TRACE_END = 8,
    TRACE_FIRST_OPTIONAL = 128, /* from here on, a reader skips the types that it does not know */
    TRACE_MAPPINGS = 128,
};

enum trace_buffer_kind {
    TRACE_DEVICE,
    TRACE_MANAGED,
    TRACE_PINNED,
    TRACE_VARIABLE,
    TRACE_HOST, /* a library call's answer */
    TRACE_ARRAY,
    TRACE_TEXTURE, /* these two are objects, which hold the address of each of their levels */
    TRACE_SURFACE,
    TRACE_BUFFER_KINDS
};

enum trace_codec { TRACE_STORED, TRACE_ZSTD, TRACE_ZLIB, TRACE_CODECS };
enum trace_launch_kind { TRACE_KERNEL_LAUNCH, TRACE_LIBRARY_CALL, TRACE_LAUNCH_KINDS };

/* How a launch that did not run by itself relates to the host and to other launches. */
enum trace_overlap {
    TRACE_EARLY = 1,       /* it was made while earlier work still ran, so its inputs are unknown */
    TRACE_OUTLIVED = 2,    /* the host went on before it ended */
    TRACE_CONTINUED = 4,   /* its outputs are among those of the next launch */
    TRACE_UNFINISHED = 8,  /* the program ended first */
    TRACE_OVERWRITTEN = 16 /* some outputs changed or were freed before the last of the launches ended */
};

struct trace_bytes {
    const unsigned char *data;
    size_t size;
};

/* A LIST with a name. */
struct trace_numbers {
    uint64_t *items;
    size_t count, capacity;
};

struct trace_geometry {
    uint64_t grid[3], block[3], shared_bytes;
};

/* What the host asked for. The arguments follow one another without padding. */
struct trace_call {
    struct trace_geometry geometry;
    struct trace_numbers argument_sizes;
    struct trace_bytes arguments;
};

/* Kernels and buffers are each numbered from 1, in the order of their records. */
struct trace_record {
    uint32_t type;
    union {
        struct {
            const char *producer, *program, *backend, *device;
            uint64_t revision;
        } origin;
        struct {
            const char *name;
        } kernel;
        struct {
            uint64_t kind, address, size, pitch;
            const char *name;
        } buffer;
        struct {
            uint64_t buffer;
        } free;
        struct {
            uint64_t buffer, offset, size, codec;
            struct trace_bytes packed;
        } data;
        struct {
            uint64_t kind, kernel, thread;
            struct trace_call call;
            struct trace_numbers buffers; /* those that it can reach, each after one that points to it */
        } launch;
        struct {
            uint64_t failed, overlap;
        } done;
        struct {
            uint64_t launches, exit_status, signal;
        } end;
        struct trace_numbers mappings; /* pairs of start and end */
    };
    unsigned char *payload; /* of a decoded record: what its strings and bytes point into */
};

/* Returns the payload's size, and writes it unless `payload` is null. */
size_t cushim_trace_encode(const struct trace_record *record, unsigned char *payload);

/* Fills in a record from its type and payload, which it then owns. Release it whether or not this succeeds. */
bool cushim_trace_decode(struct trace_record *record, uint32_t type, unsigned char *payload, size_t size);
void cushim_trace_release(struct trace_record *record);

void cushim_trace_put32(unsigned char *to, uint32_t value);
uint32_t cushim_trace_get32(const unsigned char *from);

const char *cushim_trace_kind_name(uint64_t buffer_kind);

static inline bool trace_is_object(uint64_t buffer_kind)
{
    return buffer_kind == TRACE_TEXTURE || buffer_kind == TRACE_SURFACE;
}

/* Where the buffer of the object with this handle lies, far from all memory; 0 if it can be no handle. */
static inline uint64_t trace_object_address(uint64_t handle)
{
    return handle && handle >> 48 == 0 ? UINT64_C(0xc3) << 56 | handle << 8 : 0;
}

static inline uint64_t trace_object_handle(uint64_t address)
{
    return address << 8 >> 16;
}

static inline size_t trace_piece(uint64_t size, uint64_t offset, size_t most)
{
    return size - offset < most ? size - offset : most;
}

/* For qsort and bsearch: of two values, and of two items that start with a uint64_t. */
static inline int trace_order(uint64_t left, uint64_t right)
{
    return (left > right) - (left < right);
}

static inline int trace_by_number(const void *left, const void *right)
{
    return trace_order(*(const uint64_t *)left, *(const uint64_t *)right);
}

#endif
