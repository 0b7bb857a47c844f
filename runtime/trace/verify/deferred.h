/* deferred.h: input bytes that differ, but have not been seen to matter: padding, or memory that the host never wrote.
 *
 * Judging them is put off. They are left as the program has them, and masked for as long as neither run changes them.
 * Say the host uploads an array of struct { char tag; int value; }, with other rubbish after each tag than when it was
 * recorded. Launch 1 reads only the members, so the rubbish is deferred and nothing is reported. If launch 9 reads the
 * structs as words and its outputs differ, the deferred bytes are blamed, and not that kernel. */
#ifndef CUSHIM_TRACE_DEFERRED_H
#define CUSHIM_TRACE_DEFERRED_H

#include "runtime/trace/verify/pairing.h"

enum { MOST_DEFERRED_CHUNKS = 4096 };

struct deferred_chunk {
    struct chunk chunk; /* as the latest launch found it */
    uint64_t found_in;  /* that launch */
    uint64_t unread_in; /* the latest launch whose twin showed that it reads none of the differing bytes */
    unsigned char own[TRACE_CHUNK_BYTES], expected[TRACE_CHUNK_BYTES];
};

/* Defers all of a chunk's differences. Returns null if too many chunks are deferred. */
struct deferred_chunk *cushim_trace_defer(struct mirror *mirror, const struct chunk *chunk, uint64_t launch);

bool cushim_trace_has_new_difference(const struct chunk *chunk);

/* Makes the deferred bytes expected. */
void cushim_trace_mask_deferred(struct chunk *chunk);

/* Drops a buffer's deferred chunks, but for those that this launch found; 0 keeps none. */
void cushim_trace_drop_deferred(struct mirror *mirror, struct recorded_buffer *buffer, uint64_t launch);

#endif
