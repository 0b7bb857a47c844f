/* mappings.c: reads /proc/self/maps into a few wide ranges. */
#include "runtime/trace/record/program.h"

#include <stdio.h>
#include <stdlib.h>

/* A lower address looks too much like two small integers. */
#define LOWEST_ADDRESS (UINT64_C(1) << 38)
/* Room for the heap and the mappings to grow into between looks. */
#define MARGIN_BYTES (UINT64_C(256) << 20)

bool cushim_trace_is_mapped(const struct trace_numbers *bounds, uint64_t word)
{
    for (size_t i = 0; i + 1 < bounds->count; i += 2)
        if (word >= bounds->items[i] && word < bounds->items[i + 1])
            return true;
    return false;
}

static bool cover(struct trace_numbers *bounds, uint64_t start, uint64_t end)
{
    uint64_t low = start - MARGIN_BYTES, high = end + MARGIN_BYTES;
    for (size_t i = 0; i < bounds->count; i += 2)
        if (start - MARGIN_BYTES / 2 >= bounds->items[i] && end + MARGIN_BYTES / 2 <= bounds->items[i + 1])
            return false;
    for (size_t i = 0; i < bounds->count; i += 2) {
        uint64_t *range = &bounds->items[i];
        if (low <= range[1] && high >= range[0]) {
            range[0] = low < range[0] ? low : range[0];
            range[1] = high > range[1] ? high : range[1];
            return true;
        }
    }
    APPEND(bounds, low);
    APPEND(bounds, high);
    return true;
}

bool cushim_trace_update_mappings(struct mappings *mappings)
{
    uint64_t updates = ++mappings->updates;
    FILE *maps = mappings->may_have_grown || !(updates & (updates - 1)) ? fopen("/proc/self/maps", "re") : NULL;
    mappings->may_have_grown = false;
    if (!maps)
        return false;
    bool grown = false;
    char *line = NULL, *rest;
    for (size_t room = 0; getline(&line, &room, maps) > 0;) {
        uint64_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, NULL, 16);
        if (start >= LOWEST_ADDRESS && end <= INT64_MAX)
            grown |= cover(&mappings->bounds, start, end);
    }
    free(line);
    fclose(maps);
    return grown;
}
