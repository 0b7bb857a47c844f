/* ranges.h: a set of disjoint address ranges, searched by any byte inside one. The caller does the locking. */
#ifndef CUSHIM_SUPPORT_RANGES_H
#define CUSHIM_SUPPORT_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first member of whatever the set holds. */
struct cushim_range {
    uintptr_t start, end;
    struct cushim_range *below, *above;
};

struct cushim_ranges {
    struct cushim_range *root;
};

/* Fails if the range, which is not empty, overlaps a member. */
bool cushim_ranges_add(struct cushim_ranges *set, struct cushim_range *range, const void *start, size_t bytes);
void cushim_ranges_remove(struct cushim_ranges *set, struct cushim_range *range);

/* The member that holds this byte, or null. */
void *cushim_ranges_find(const struct cushim_ranges *set, const void *address);
/* The lowest member that starts above this byte, or null. */
void *cushim_ranges_next(const struct cushim_ranges *set, const void *address);

#endif
