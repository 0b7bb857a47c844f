/* spans.c: a balanced tree. A search that finds nothing has passed the spans on either side of its key. */
#include "runtime/trace/spans.h"

#include "runtime/trace/session.h"

#include <search.h>

/* Code that counts from 1, or has a halo, points before its buffer. */
enum { LEAD_BYTES = 256 };

struct gap {
    uint64_t address;
    struct span *below, *above; /* `below` may start at the address */
};

/* A damaged trace may have two buffers at one address. */
static int by_address(const void *left, const void *right)
{
    int order = trace_by_number(left, right);
    return order ? order : trace_order((uintptr_t)left, (uintptr_t)right);
}

static int narrow(const void *key, const void *member)
{
    struct gap *gap = (struct gap *)key;
    struct span *span = (struct span *)member;
    *(span->address > gap->address ? &gap->above : &gap->below) = span;
    return span->address > gap->address ? -1 : 1;
}

static struct gap gap_at(const struct span_map *map, uint64_t address)
{
    struct gap gap = {.address = address};
    tfind(&gap, &map->tree, narrow);
    return gap;
}

void cushim_trace_span_insert(struct span_map *map, struct span *span)
{
    cushim_trace_allocated_or_fail(tsearch(span, &map->tree, by_address));
    if (map->count++ == 0 || span->address < map->lowest)
        map->lowest = span->address;
}

void cushim_trace_span_remove(struct span_map *map, const struct span *span)
{
    tdelete(span, &map->tree, by_address);
    map->count--;
}

static void keep(void *span)
{
    (void)span;
}

void cushim_trace_spans_clear(struct span_map *map)
{
    tdestroy(map->tree, keep);
    *map = (struct span_map){0};
}

void *cushim_trace_span_above(const struct span_map *map, uint64_t address)
{
    return gap_at(map, address).above;
}

void *cushim_trace_span_at(const struct span_map *map, uint64_t address)
{
    struct span *span = gap_at(map, address).below;
    return span && address - span->address < span->size ? span : NULL;
}

size_t cushim_trace_spans_near(const struct span_map *map, uint64_t pointer, void *found[SPAN_CANDIDATES])
{
    if (pointer < map->lowest && map->lowest - pointer > LEAD_BYTES)
        return 0;
    struct gap gap = gap_at(map, pointer);
    size_t count = 0;
    if (gap.below && pointer - gap.below->address <= gap.below->size)
        found[count++] = gap.below;
    struct span *ending = gap.below && gap.below->address == pointer ? cushim_trace_span_at(map, pointer - 1) : NULL;
    if (ending)
        found[count++] = ending;
    if (gap.above && gap.above->address - pointer <= LEAD_BYTES)
        found[count++] = gap.above;
    return count;
}
