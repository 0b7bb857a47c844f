/* ranges.c: a treap whose priorities are hashes of the starts. Unlike tsearch, it never allocates and can find a
 * successor. */
#include "emu/support/ranges.h"

#include "emu/support/arithmetic.h"

static uint64_t priority(const struct cushim_range *range)
{
    return scramble(range->start);
}

static struct cushim_range **toward(struct cushim_range *from, const struct cushim_range *to)
{
    return to->start < from->start ? &from->below : &from->above;
}

static struct cushim_range *find_overlap(const struct cushim_ranges *set, uintptr_t first, uintptr_t last)
{
    struct cushim_range *range = set->root;
    while (range && (last < range->start || first >= range->end))
        range = last < range->start ? range->below : range->above;
    return range;
}

/* Makes the ranges of `tree` the children of `root`. */
static void split_under(struct cushim_range *root, struct cushim_range *tree)
{
    struct cushim_range **below = &root->below;
    struct cushim_range **above = &root->above;
    while (tree) {
        struct cushim_range ***side = tree->start < root->start ? &below : &above;
        **side = tree;
        *side = toward(tree, root);
        tree = **side;
    }
    *below = *above = NULL;
}

bool cushim_ranges_add(struct cushim_ranges *set, struct cushim_range *range, const void *start, size_t bytes)
{
    range->start = (uintptr_t)start;
    range->end = range->start + bytes;
    if (range->end <= range->start || find_overlap(set, range->start, range->end - 1))
        return false;
    struct cushim_range **link = &set->root;
    while (*link && priority(*link) > priority(range))
        link = toward(*link, range);
    split_under(range, *link);
    *link = range;
    return true;
}

void cushim_ranges_remove(struct cushim_ranges *set, struct cushim_range *range)
{
    struct cushim_range **link = &set->root;
    while (*link != range)
        link = toward(*link, range);
    struct cushim_range *below = range->below;
    struct cushim_range *above = range->above;
    while (below && above) {
        struct cushim_range **taller = priority(below) > priority(above) ? &below : &above;
        *link = *taller;
        link = toward(*taller, range);
        *taller = *link;
    }
    *link = below ? below : above;
}

void *cushim_ranges_find(const struct cushim_ranges *set, const void *address)
{
    return find_overlap(set, (uintptr_t)address, (uintptr_t)address);
}

void *cushim_ranges_next(const struct cushim_ranges *set, const void *address)
{
    struct cushim_range *next = NULL;
    for (struct cushim_range *range = set->root; range;) {
        if (range->start > (uintptr_t)address) {
            next = range;
            range = range->below;
        } else {
            range = range->above;
        }
    }
    return next;
}
