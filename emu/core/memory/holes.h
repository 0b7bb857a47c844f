/* holes.h: free address ranges, taken by best fit and merged when they are given back. The caller does the locking. */
#ifndef CUSHIM_CORE_HOLES_H
#define CUSHIM_CORE_HOLES_H

#include "emu/support/ranges.h"

/* Starts and sizes are multiples of this. */
enum { CUSHIM_HOLE_UNIT = 512 };

/* All zeros is the empty set. */
struct cushim_holes {
    struct cushim_ranges by_address, by_size;
};

struct cushim_span {
    char *start;
    size_t bytes;
    void *owner; /* the caller's own; holes of different owners never merge */
};

/* Returns the hole that the span is now part of. Without host memory for a record, the span stays out of use. */
struct cushim_span cushim_holes_give(struct cushim_holes *holes, struct cushim_span span);

/* Takes the low end of the smallest hole that is large enough. Its start is null if there is none. */
struct cushim_span cushim_holes_take(struct cushim_holes *holes, size_t bytes);

/* Takes exactly these bytes, if one hole has them all. */
bool cushim_holes_take_at(struct cushim_holes *holes, char *start, size_t bytes);

/* Removes the whole hole that starts here. */
void cushim_holes_remove(struct cushim_holes *holes, const char *start);

#endif
