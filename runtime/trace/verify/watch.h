/* watch.h: what the verifier asks a twin to watch, and what the twin saw. It is memory that their two processes share.
 */
#ifndef CUSHIM_TRACE_WATCH_H
#define CUSHIM_TRACE_WATCH_H

#include "emu/abi/events.h"
#include "runtime/trace/format/format.h"

enum { WATCH_CHUNKS = 4096, WATCH_SITES = 4096, WATCH_SITE_BYTES = 240, WATCH_PADDINGS = 256, WATCH_SUM_BYTES = 4 };

/* After its first run, a twin can be shaken: it then moves each rounded result by up to a few ULP, differently each
 * time. How far that moves an element shows how much its own terms let rounding change it. */
enum { WATCH_SHAKES = 8, WATCH_SHAKE_ULP = 4 };

/* One kind of access at one line. Sites are numbered from 1, so that 0 means none. */
struct watch_site {
    enum cushim_action action;
    enum cushim_type type;
    char where[WATCH_SITE_BYTES];
};

struct watched_chunk {
    uint16_t read_by[TRACE_CHUNK_BYTES];   /* the first site that read each byte's initial value */
    uint16_t stored_by[TRACE_CHUNK_BYTES]; /* the last that stored it */
    struct {
        float size; /* the terms' magnitudes, summed */
        uint32_t terms;
    } sums[TRACE_CHUNK_BYTES / WATCH_SUM_BYTES]; /* of atomic additions to the float that starts at each place */
    bool offered[TRACE_CHUNK_BYTES];             /* an exchange or a compare-and-swap tried to store `recorded` there */
    unsigned char recorded[TRACE_CHUNK_BYTES];   /* part of the question */
    unsigned char left[1 + WATCH_SHAKES][TRACE_CHUNK_BYTES]; /* by each run */
};

struct watched_buffer {
    uint64_t address, size;
    uint32_t first_chunk, chunk_count;
    /* Of the stores to all of it, watched chunks or not. */
    uint16_t stored_by;
    bool several_lines, several_kinds;
};

struct watch_padding {
    uint32_t parameter, offset, bytes;
};

struct twin_watch {
    /* The question. A buffer's chunks follow one another, by rising offset. */
    uint32_t buffer_count, chunk_count;
    struct watched_buffer buffers[WATCH_CHUNKS];
    uint64_t offsets[WATCH_CHUNKS];
    uint32_t shakes; /* 0 for the first run; the others answer only what they left */

    /* The answer. */
    bool finished;
    uint32_t site_count, padding_count;
    uint16_t order_site; /* an atomic through which the order of threads can reach other values */
    struct watch_padding paddings[WATCH_PADDINGS];
    struct watch_site sites[WATCH_SITES];
    struct watched_chunk chunks[WATCH_CHUNKS];
};

#endif
