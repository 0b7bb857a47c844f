/* doubts.h: input bytes that differ, but have not been seen to matter: padding, or memory that the host never wrote.
 *
 * They are left as the program has them, and overlooked for as long as neither run changes them. So if a later launch
 * does depend on them, they can still be blamed. */
#ifndef CUSHIM_TRACE_DOUBTS_H
#define CUSHIM_TRACE_DOUBTS_H

#include "runtime/trace/verify/pairing.h"

enum { TRACE_MAX_DOUBTS = 4096 };

struct doubt {
    struct chunk chunk; /* as the latest launch found it */
    uint64_t found_in;  /* that launch */
    uint64_t unread_in; /* the latest launch whose twin showed that it reads none of the differing bytes */
    unsigned char own[TRACE_CHUNK_BYTES], expected[TRACE_CHUNK_BYTES];
};

/* Puts all of a chunk's differences in doubt. Returns null if too many chunks are. */
struct doubt *cushim_trace_doubt(const struct chunk *chunk, uint64_t launch);

bool cushim_trace_differs_beyond_doubt(const struct chunk *chunk);

/* Makes the bytes that are in doubt expected. */
void cushim_trace_overlook_doubts(struct chunk *chunk);

/* Drops a buffer's doubts, but for those that this launch found; 0 keeps none. */
void cushim_trace_drop_doubts(struct recorded_buffer *buffer, uint64_t launch);

#endif
