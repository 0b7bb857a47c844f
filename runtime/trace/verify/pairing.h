/* pairing.h: which of this run's buffers stands for which recorded one, and where the two differ.
 *
 * Buffers pair up when a pointer to each is first seen in the same place, so the order of allocations does not matter:
 *
 *     recorded  scale(0x7f10, 3)    A is 64 bytes at 0x7f00
 *     here      scale(0x5c90, 3)    B is 64 bytes at 0x5c80
 *
 * Each pointer is 16 bytes into a buffer of one size and kind, so B becomes A's partner. From then on, a recorded word
 * that points into A is expected as the same place in B. */
#ifndef CUSHIM_TRACE_PAIRING_H
#define CUSHIM_TRACE_PAIRING_H

#include "runtime/trace/verify/mirror.h"

/* At most TRACE_CHUNK_BYTES. `expected` is what was recorded, with pointers as this run would have them. */
struct chunk {
    struct recorded_buffer *buffer;
    uint64_t offset;
    size_t size;
    unsigned char *own, *expected;
};

struct pair {
    struct recorded_buffer *recorded;
    struct live_buffer *own;
};

struct pairing {
    struct trace_program *program;
    struct mirror *mirror;
    bool met_unrecorded_surface; /* in translating, where the trace is too old to hold arrays */

    /* pairing.c's */
    uint64_t trial_count, trial; /* trial is 0 outside one */
    LIST(struct pair) before_trial;
    unsigned char own_window[TRACE_WINDOW_BYTES], expected_window[TRACE_WINDOW_BYTES];
};

typedef void chunk_visitor(void *context, struct chunk *chunk);

/* Rewrites the pointers in recorded bytes, which start 8-byte aligned, for this run. Returns whether they still differ.
 */
bool cushim_trace_translate(struct pairing *pairing, const unsigned char *own, unsigned char *recorded, size_t size);

/* Visits the chunks that differ. A buffer that no pointer has paired gets its partner by name or address, or is
 * skipped. */
void cushim_trace_visit_differences(struct pairing *pairing, const struct trace_tap *tap,
                                    struct recorded_buffer *buffer, chunk_visitor *visit, void *context);

/* Fills in one chunk of a paired buffer. Its bytes last until the next call or visit. */
struct chunk cushim_trace_load_chunk(struct pairing *pairing, struct recorded_buffer *buffer, uint64_t offset);

/* A visitor that makes the program's memory as expected. */
void cushim_trace_adopt(void *pairing, struct chunk *chunk);

void cushim_trace_unpair(struct pairing *pairing, struct recorded_buffer *buffer);

/* During a trial, buffers may change partners, once each. Its end keeps or undoes all that. */
void cushim_trace_begin_trial(struct pairing *pairing);
void cushim_trace_end_trial(struct pairing *pairing, bool keep);

#endif
