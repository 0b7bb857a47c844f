/* doubts.c: keeps a copy of both sides of each chunk in doubt. */
#include "runtime/trace/verify/doubts.h"

#include <stdlib.h>
#include <string.h>

static size_t total;

static struct doubt *find(const struct chunk *chunk)
{
    for (size_t i = 0; i < chunk->buffer->doubt_count; i++)
        if (chunk->buffer->doubts[i]->chunk.offset == chunk->offset)
            return chunk->buffer->doubts[i];
    return NULL;
}

struct doubt *cushim_trace_doubt(const struct chunk *chunk, uint64_t launch)
{
    struct doubt *doubt = find(chunk);
    if (!doubt) {
        if (total == TRACE_MAX_DOUBTS)
            return NULL;
        doubt = cushim_trace_zeroed(1, sizeof *doubt);
        doubt->chunk = (struct chunk){chunk->buffer, chunk->offset, chunk->size, doubt->own, doubt->expected};
        TRACE_APPEND(chunk->buffer->doubts, chunk->buffer->doubt_count, doubt);
        total++;
    }
    memcpy(doubt->own, chunk->own, chunk->size);
    memcpy(doubt->expected, chunk->expected, chunk->size);
    doubt->found_in = launch;
    return doubt;
}

static bool covers(const struct doubt *doubt, const struct chunk *chunk, size_t at)
{
    return doubt && doubt->own[at] == chunk->own[at] && doubt->expected[at] == chunk->expected[at];
}

bool cushim_trace_differs_beyond_doubt(const struct chunk *chunk)
{
    const struct doubt *doubt = find(chunk);
    for (size_t at = 0; at < chunk->size; at++)
        if (chunk->own[at] != chunk->expected[at] && !covers(doubt, chunk, at))
            return true;
    return false;
}

void cushim_trace_overlook_doubts(struct chunk *chunk)
{
    const struct doubt *doubt = find(chunk);
    for (size_t at = 0; doubt && at < chunk->size; at++)
        if (covers(doubt, chunk, at))
            chunk->expected[at] = chunk->own[at];
}

void cushim_trace_drop_doubts(struct recorded_buffer *buffer, uint64_t launch)
{
    size_t kept = 0;
    for (size_t i = 0; i < buffer->doubt_count; i++) {
        if (buffer->doubts[i]->found_in == launch)
            buffer->doubts[kept++] = buffer->doubts[i];
        else
            free(buffer->doubts[i]);
    }
    total -= buffer->doubt_count - kept;
    buffer->doubt_count = kept;
}
