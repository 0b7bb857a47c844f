/* mappings.c: reads /proc/self/maps into a few wide ranges. */
#include "runtime/trace/mappings.h"

#include "runtime/trace/session.h"

#include <stdio.h>
#include <stdlib.h>

/* A lower address looks too much like two small integers. */
#define LOWEST_ADDRESS (UINT64_C(1) << 38)
/* Room for the heap and the mappings to grow into between looks. */
#define MARGIN_BYTES (UINT64_C(256) << 20)

struct trace_numbers cushim_trace_own_mappings;

static bool may_have_grown;

bool cushim_trace_is_mapped(const struct trace_numbers *mappings, uint64_t word)
{
    for (size_t i = 0; i + 1 < mappings->count; i += 2)
        if (word >= mappings->values[i] && word < mappings->values[i + 1])
            return true;
    return false;
}

static bool cover(uint64_t start, uint64_t end)
{
    struct trace_numbers *own = &cushim_trace_own_mappings;
    uint64_t low = start - MARGIN_BYTES, high = end + MARGIN_BYTES;
    for (size_t i = 0; i < own->count; i += 2)
        if (start - MARGIN_BYTES / 2 >= own->values[i] && end + MARGIN_BYTES / 2 <= own->values[i + 1])
            return false;
    for (size_t i = 0; i < own->count; i += 2) {
        uint64_t *range = &own->values[i];
        if (low <= range[1] && high >= range[0]) {
            range[0] = low < range[0] ? low : range[0];
            range[1] = high > range[1] ? high : range[1];
            return true;
        }
    }
    TRACE_APPEND(own->values, own->count, low);
    TRACE_APPEND(own->values, own->count, high);
    return true;
}

void cushim_trace_mappings_may_grow(void)
{
    may_have_grown = true;
}

bool cushim_trace_update_mappings(void)
{
    static uint64_t calls;
    calls++;
    FILE *maps = may_have_grown || !(calls & (calls - 1)) ? fopen("/proc/self/maps", "re") : NULL;
    may_have_grown = false;
    if (!maps)
        return false;
    bool grown = false;
    char *line = NULL, *rest;
    for (size_t room = 0; getline(&line, &room, maps) > 0;) {
        uint64_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        if (start >= LOWEST_ADDRESS && end <= INT64_MAX)
            grown |= cover(start, end);
    }
    free(line);
    fclose(maps);
    return grown;
}
