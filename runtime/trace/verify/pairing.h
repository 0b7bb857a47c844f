/* pairing.h: which of this run's buffers stands for which recorded one, and where the two differ.
 *
 * Buffers pair up when a pointer to each is first seen in the same place, so the order of allocations does not matter.
 */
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

typedef void chunk_visitor(void *context, struct chunk *chunk);

/* Rewrites the pointers in recorded bytes, which start 8-byte aligned, for this run. Returns whether they still differ.
 */
bool cushim_trace_translate(const unsigned char *own, unsigned char *recorded, size_t size);

/* Set on translating a surface object, where the trace is too old to hold arrays. */
extern bool cushim_trace_met_unrecorded_surface;

/* Visits the chunks that differ. A buffer that no pointer has paired gets its partner by name or address, or is
 * skipped. */
void cushim_trace_visit_differences(const struct trace_tap *tap, struct recorded_buffer *buffer, chunk_visitor *visit,
                                    void *context);

/* Fills in one chunk of a paired buffer. Its bytes last until the next call or visit. */
struct chunk cushim_trace_load_chunk(struct recorded_buffer *buffer, uint64_t offset);

/* A visitor that makes the program's memory as expected. */
void cushim_trace_adopt(void *unused, struct chunk *chunk);

void cushim_trace_unpair(struct recorded_buffer *buffer);

/* During a trial, buffers may change partners, once each. Its end keeps or undoes all that. */
void cushim_trace_begin_trial(void);
void cushim_trace_end_trial(bool keep);

#endif
