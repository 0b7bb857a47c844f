/* spans.h: finds the buffer that an address belongs to. */
#ifndef CUSHIM_TRACE_SPANS_H
#define CUSHIM_TRACE_SPANS_H

#include <stddef.h>
#include <stdint.h>

/* The first member of whatever the map holds. */
struct span {
    uint64_t address, size;
};

struct span_map {
    void *tree; /* tsearch's, by address */
    size_t count;
    uint64_t lowest; /* no span starts below this */
};

void cushim_trace_span_insert(struct span_map *map, struct span *span);
void cushim_trace_span_remove(struct span_map *map, const struct span *span);
void cushim_trace_spans_clear(struct span_map *map);

/* The lowest span that starts above this address, or null. */
void *cushim_trace_span_above(const struct span_map *map, uint64_t address);

/* The span that holds this byte, or null. */
void *cushim_trace_span_at(const struct span_map *map, uint64_t address);

/* The spans that a pointer may have been made from, likeliest first: it may also point to one's end, or a little before
 * its start. Returns how many. */
enum { SPAN_CANDIDATES = 3 };
size_t cushim_trace_spans_near(const struct span_map *map, uint64_t pointer, void *found[SPAN_CANDIDATES]);

#endif
