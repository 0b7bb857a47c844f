/* spans.c: a sorted array, since searches far outnumber changes. */
#include "runtime/trace/spans.h"

#include "runtime/trace/session.h"

#include <string.h>

/* Code that counts from 1, or has a halo, points before its buffer. */
enum { LEAD_BYTES = 256 };

static size_t first_above(const struct span_map *map, uint64_t address)
{
    size_t low = 0, high = map->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->spans[middle]->address > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void cushim_trace_span_insert(struct span_map *map, struct span *span)
{
    size_t at = first_above(map, span->address);
    TRACE_APPEND(map->spans, map->count, span);
    memmove(&map->spans[at + 1], &map->spans[at], (map->count - 1 - at) * sizeof(struct span *));
    map->spans[at] = span;
}

void cushim_trace_span_remove(struct span_map *map, const struct span *span)
{
    for (size_t at = first_above(map, span->address); at-- > 0;) {
        if (map->spans[at] == span) {
            memmove(&map->spans[at], &map->spans[at + 1], (--map->count - at) * sizeof(struct span *));
            return;
        }
    }
}

void *cushim_trace_span_at(const struct span_map *map, uint64_t address)
{
    size_t above = first_above(map, address);
    struct span *span = above ? map->spans[above - 1] : NULL;
    return span && address - span->address < span->size ? span : NULL;
}

size_t cushim_trace_spans_near(const struct span_map *map, uint64_t pointer, void *found[SPAN_CANDIDATES])
{
    size_t above = first_above(map, pointer), count = 0;
    for (size_t back = 1; back <= 2 && back <= above; back++) {
        struct span *span = map->spans[above - back];
        if (pointer - span->address <= span->size)
            found[count++] = span;
    }
    if (above < map->count && map->spans[above]->address - pointer <= LEAD_BYTES)
        found[count++] = map->spans[above];
    return count;
}
