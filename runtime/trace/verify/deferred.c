/* deferred.c: keeps a copy of both sides of each deferred chunk. */
#include "runtime/trace/verify/deferred.h"

#include <string.h>

static struct deferred_chunk *find(const struct chunk *chunk)
{
    FOR_EACH (deferred, chunk->buffer->deferred)
        if (deferred->chunk.offset == chunk->offset)
            return deferred;
    return NULL;
}

struct deferred_chunk *cushim_trace_defer(struct mirror *mirror, const struct chunk *chunk, uint64_t launch)
{
    struct deferred_chunk *deferred = find(chunk);
    if (!deferred) {
        if (mirror->deferred_count == MOST_DEFERRED_CHUNKS)
            return NULL;
        deferred = trace_zeroed(1, sizeof *deferred);
        deferred->chunk = (struct chunk){chunk->buffer, chunk->offset, chunk->size, deferred->own, deferred->expected};
        APPEND(&chunk->buffer->deferred, deferred);
        mirror->deferred_count++;
    }
    memcpy(deferred->own, chunk->own, chunk->size);
    memcpy(deferred->expected, chunk->expected, chunk->size);
    deferred->found_in = launch;
    return deferred;
}

static bool covers(const struct deferred_chunk *deferred, const struct chunk *chunk, size_t at)
{
    return deferred && deferred->own[at] == chunk->own[at] && deferred->expected[at] == chunk->expected[at];
}

bool cushim_trace_has_new_difference(const struct chunk *chunk)
{
    const struct deferred_chunk *deferred = find(chunk);
    for (size_t at = 0; at < chunk->size; at++)
        if (chunk->own[at] != chunk->expected[at] && !covers(deferred, chunk, at))
            return true;
    return false;
}

void cushim_trace_mask_deferred(struct chunk *chunk)
{
    const struct deferred_chunk *deferred = find(chunk);
    for (size_t at = 0; deferred && at < chunk->size; at++)
        if (covers(deferred, chunk, at))
            chunk->expected[at] = chunk->own[at];
}

void cushim_trace_drop_deferred(struct mirror *mirror, struct recorded_buffer *buffer, uint64_t launch)
{
    size_t kept = 0;
    FOR_EACH (deferred, buffer->deferred) {
        if (deferred->found_in == launch)
            buffer->deferred.items[kept++] = deferred;
        else
            free(deferred);
    }
    mirror->deferred_count -= buffer->deferred.count - kept;
    buffer->deferred.count = kept;
}
