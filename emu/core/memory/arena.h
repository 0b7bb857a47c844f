/* arena.h: each device's own stretch of the address space, in which nothing is mapped but what has been allocated.
 *
 *     | guard | the device's memory | guard | managed and pinned memory | guard |
 *
 * The guards are wider than a 32-bit index can reach. So an access through a pointer into an arena either finds memory
 * that a GPU would have mapped too, or faults; it never finds the host's. */
#ifndef CUSHIM_CORE_ARENA_H
#define CUSHIM_CORE_ARENA_H

#include "emu/abi/abi.h"

#include <stdbool.h>

static inline bool cushim_reach_holds(struct cushim_reach reach, const void *address)
{
    return (uintptr_t)address - reach.start < reach.bytes;
}

enum cushim_zone { CUSHIM_ZONE_DEVICE, CUSHIM_ZONE_SHARED_WITH_HOST, CUSHIM_ZONE_COUNT };

/* From the start of a device's first zone to the end of its last, with half of each outer guard. It never changes. */
struct cushim_reach cushim_arena_of(int device);

/* An address in the middle of a guard. */
char *cushim_arena_nowhere(void);

/* Finds addresses for `bytes`, a multiple of the page size, and leaves them inaccessible. They lie outside the arena if
 * the system granted too small a one. Returns null if there are none. The caller does the locking for these three. */
char *cushim_arena_take(int device, enum cushim_zone zone, size_t bytes);
/* Takes exactly these, if they are unused ones of that zone. */
bool cushim_arena_take_at(int device, enum cushim_zone zone, char *start, size_t bytes);
/* Drops the contents too. */
void cushim_arena_give_back(int device, enum cushim_zone zone, char *start, size_t bytes);

#endif
