/* holes.c: each hole is in two sets: by its addresses, and by a key that sorts it by size and then by start. */
#include "emu/core/memory/holes.h"

#include "emu/support/arithmetic.h"

#include <stdlib.h>

/* An address has 48 bits. The key's other bits hold the size, up to 16 GB; larger holes sort by start alone. */
enum { START_BITS = 48 - 9, MOST_UNITS = (1 << (64 - START_BITS)) - 2 };

struct hole {
    struct cushim_range addresses, key;
    struct cushim_span span;
};

static const void *key_of(const char *start, size_t bytes)
{
    uint64_t key = smaller(bytes / CUSHIM_HOLE_UNIT, MOST_UNITS) << START_BITS | (uintptr_t)start / CUSHIM_HOLE_UNIT;
    return (const void *)key;
}

static void enter(struct cushim_holes *holes, struct hole *hole)
{
    cushim_ranges_add(&holes->by_address, &hole->addresses, hole->span.start, hole->span.bytes);
    cushim_ranges_add(&holes->by_size, &hole->key, key_of(hole->span.start, hole->span.bytes), 1);
}

static void withdraw(struct cushim_holes *holes, struct hole *hole)
{
    cushim_ranges_remove(&holes->by_address, &hole->addresses);
    cushim_ranges_remove(&holes->by_size, &hole->key);
}

static void absorb(struct cushim_holes *holes, struct cushim_span *span, const char *next_byte)
{
    struct hole *hole = cushim_ranges_find(&holes->by_address, next_byte);
    if (!hole || hole->span.owner != span->owner)
        return;
    if (hole->span.start < span->start)
        span->start = hole->span.start;
    span->bytes += hole->span.bytes;
    withdraw(holes, hole);
    free(hole);
}

struct cushim_span cushim_holes_give(struct cushim_holes *holes, struct cushim_span span)
{
    struct hole *hole = malloc(sizeof *hole);
    if (!hole)
        return (struct cushim_span){.start = NULL};
    absorb(holes, &span, span.start - 1);
    absorb(holes, &span, span.start + span.bytes);
    hole->span = span;
    enter(holes, hole);
    return span;
}

static struct hole *next_by_size(const struct cushim_holes *holes, const void *key)
{
    char *found = cushim_ranges_next(&holes->by_size, key);
    return found ? (struct hole *)(found - offsetof(struct hole, key)) : NULL;
}

struct cushim_span cushim_holes_take(struct cushim_holes *holes, size_t bytes)
{
    struct hole *hole = next_by_size(holes, key_of(NULL, bytes));
    while (hole && hole->span.bytes < bytes)
        hole = next_by_size(holes, key_of(hole->span.start, hole->span.bytes));
    if (!hole)
        return (struct cushim_span){.start = NULL};
    struct cushim_span taken = {hole->span.start, bytes, hole->span.owner};
    withdraw(holes, hole);
    hole->span.start += bytes;
    hole->span.bytes -= bytes;
    if (hole->span.bytes)
        enter(holes, hole);
    else
        free(hole);
    return taken;
}

bool cushim_holes_take_at(struct cushim_holes *holes, char *start, size_t bytes)
{
    const struct hole *hole = cushim_ranges_find(&holes->by_address, start);
    if (!hole || bytes > hole->addresses.end - (uintptr_t)start)
        return false;
    struct cushim_span whole = hole->span;
    size_t before = (size_t)(start - whole.start), after = whole.bytes - before - bytes;
    cushim_holes_remove(holes, whole.start);
    if (before)
        cushim_holes_give(holes, (struct cushim_span){whole.start, before, whole.owner});
    if (after)
        cushim_holes_give(holes, (struct cushim_span){start + bytes, after, whole.owner});
    return true;
}

void cushim_holes_remove(struct cushim_holes *holes, const char *start)
{
    struct hole *hole = cushim_ranges_find(&holes->by_address, start);
    withdraw(holes, hole);
    free(hole);
}
