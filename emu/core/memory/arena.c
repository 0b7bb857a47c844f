/* arena.c: reserves the arenas, and hands out their addresses. */
#include "emu/core/memory/arena.h"

#include "emu/core/memory/holes.h"
#include "emu/core/os/pages.h"
#include "emu/core/os/settings.h"
#include "emu/support/arithmetic.h"

#include <pthread.h>

#define HUGE_PAGE_BYTES (2 * MIB)
#define SMALLEST_FULL_ZONE_BYTES (512 * GIB)

/* An arena is measured in guards. */
enum { ZONE_GUARDS = 4, ARENA_GUARDS = CUSHIM_ZONE_COUNT * (ZONE_GUARDS + 1) + 1 };

static struct arena {
    struct cushim_reach reach;
    struct cushim_holes unused[CUSHIM_ZONE_COUNT];
} arenas[CUSHIM_MAX_DEVICES];

static void lay_out(struct arena *arena, char *start, size_t guard_bytes)
{
    arena->reach = (struct cushim_reach){(uintptr_t)start + guard_bytes / 2, (ARENA_GUARDS - 1) * guard_bytes};
    for (size_t zone = 0; zone < CUSHIM_ZONE_COUNT; zone++) {
        char *zone_start = align_up(start + (1 + zone * (ZONE_GUARDS + 1)) * guard_bytes, HUGE_PAGE_BYTES);
        cushim_holes_give(&arena->unused[zone], (struct cushim_span){zone_start, ZONE_GUARDS * guard_bytes, NULL});
    }
}

/* Valgrind, ulimit -v and some CPUs grant less than we ask for. */
static void reserve_arenas(void)
{
    const struct cushim_settings *settings = cushim_settings();
    size_t all_guards = settings->devices * ARENA_GUARDS;
    size_t guard_bytes = larger(SMALLEST_FULL_ZONE_BYTES, 2 * settings->memory_bytes) / ZONE_GUARDS;
    guard_bytes = smaller(guard_bytes, cushim_address_space_bytes() / 8 / all_guards);
    for (; guard_bytes >= 2 * HUGE_PAGE_BYTES; guard_bytes /= 2) {
        guard_bytes -= guard_bytes % HUGE_PAGE_BYTES;
        char *start = cushim_pages_reserve(NULL, all_guards * guard_bytes);
        for (size_t device = 0; start && device < settings->devices; device++)
            lay_out(&arenas[device], start + device * ARENA_GUARDS * guard_bytes, guard_bytes);
        if (start)
            return;
    }
}

static struct arena *arena_of(int device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, reserve_arenas);
    return &arenas[device];
}

struct cushim_reach cushim_arena_of(int device)
{
    return arena_of(device)->reach;
}

char *cushim_arena_nowhere(void)
{
    return (char *)arena_of(0)->reach.start;
}

char *cushim_arena_take(int device, enum cushim_zone zone, size_t bytes)
{
    char *start = cushim_holes_take(&arena_of(device)->unused[zone], bytes).start;
    return start ? start : cushim_pages_reserve(NULL, bytes);
}

bool cushim_arena_take_at(int device, enum cushim_zone zone, char *start, size_t bytes)
{
    return cushim_holes_take_at(&arena_of(device)->unused[zone], start, bytes);
}

void cushim_arena_give_back(int device, enum cushim_zone zone, char *start, size_t bytes)
{
    struct arena *arena = arena_of(device);
    if (!cushim_reach_holds(arena->reach, start))
        cushim_pages_unmap(start, bytes);
    else if (cushim_pages_reserve(start, bytes))
        cushim_holes_give(&arena->unused[zone], (struct cushim_span){start, bytes, NULL});
}
