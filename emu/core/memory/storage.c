/* storage.c: maps memory 2 MB at a time, as a GPU does, so that the same stray accesses fault and the same get by.
 *
 * Smaller allocations share a granule, and find there what earlier ones left; it is unmapped with the last of them. A
 * larger one has whole granules, next to those of its neighbours. No bookkeeping lies where a kernel could overwrite
 * it. */
#include "emu/core/memory/storage.h"

#include "emu/core/memory/holes.h"
#include "emu/core/memory/protection.h"
#include "emu/core/os/pages.h"
#include "emu/core/os/settings.h"
#include "emu/support/arithmetic.h"

#include <pthread.h>
#include <stdlib.h>

/* Before each mapping's granules. On a GPU even the first follows memory of the driver's; and the odd size keeps arrays
 * from competing for the same cache sets. */
#define LEAD_BYTES (76 * KIB)

struct cushim_mapping {
    struct cushim_range range;
    char *start, *granules;
    size_t bytes;
    int device;
    enum cushim_zone zone;
};

static struct {
    pthread_mutex_t lock; /* guards the rest, and the arenas */
    struct cushim_ranges mappings;
    struct cushim_holes in_granules[CUSHIM_MAX_DEVICES][CUSHIM_ZONE_COUNT];
} store = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct cushim_mapping *map(int device, enum cushim_zone zone, size_t bytes)
{
    size_t lead = round_up(LEAD_BYTES, cushim_page_bytes());
    bytes = lead + round_up(bytes, CUSHIM_GRANULE_BYTES);
    struct cushim_mapping *mapping = malloc(sizeof *mapping);
    char *start = mapping ? cushim_arena_take(device, zone, bytes) : NULL;
    if (!start)
        goto free_record;
    if (zone == CUSHIM_ZONE_DEVICE ? !cushim_protection_add(start, bytes) : !cushim_pages_protect(start, bytes, true))
        goto give_back;
    *mapping = (struct cushim_mapping){
        .start = start, .granules = start + lead, .bytes = bytes, .device = device, .zone = zone};
    cushim_ranges_add(&store.mappings, &mapping->range, start, bytes);
    return mapping;
give_back:
    cushim_arena_give_back(device, zone, start, bytes);
free_record:
    free(mapping);
    return NULL;
}

static void unmap(struct cushim_mapping *mapping)
{
    cushim_ranges_remove(&store.mappings, &mapping->range);
    if (mapping->zone == CUSHIM_ZONE_DEVICE)
        cushim_protection_remove(mapping->start, mapping->bytes);
    cushim_arena_give_back(mapping->device, mapping->zone, mapping->start, mapping->bytes);
    free(mapping);
}

static struct cushim_storage acquire_small(int device, enum cushim_zone zone, size_t bytes)
{
    struct cushim_holes *holes = &store.in_granules[device][zone];
    struct cushim_span span = cushim_holes_take(holes, bytes);
    if (span.start)
        return (struct cushim_storage){span.start, bytes, span.owner};
    struct cushim_mapping *mapping = map(device, zone, bytes);
    if (!mapping)
        return (struct cushim_storage){.address = NULL};
    cushim_holes_give(holes, (struct cushim_span){mapping->granules + bytes, CUSHIM_GRANULE_BYTES - bytes, mapping});
    return (struct cushim_storage){mapping->granules, bytes, mapping};
}

static void release_small(const struct cushim_storage *storage)
{
    struct cushim_mapping *mapping = storage->mapping;
    struct cushim_holes *holes = &store.in_granules[mapping->device][mapping->zone];
    if (cushim_holes_give(holes, (struct cushim_span){storage->address, storage->bytes, mapping}).bytes <
        CUSHIM_GRANULE_BYTES)
        return;
    cushim_holes_remove(holes, mapping->granules);
    unmap(mapping);
}

static struct cushim_storage acquire_large(int device, enum cushim_zone zone, size_t bytes)
{
    struct cushim_mapping *mapping = map(device, zone, bytes);
    if (!mapping)
        return (struct cushim_storage){.address = NULL};
    cushim_pages_prefer_huge(mapping->start, mapping->bytes, true);
    return (struct cushim_storage){mapping->granules, bytes, mapping};
}

bool cushim_storage_acquire(struct cushim_storage *storage, int device, enum cushim_zone zone, size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        return false;
    bytes = round_up(bytes, CUSHIM_HOLE_UNIT);
    pthread_mutex_lock(&store.lock);
    *storage = bytes < CUSHIM_GRANULE_BYTES ? acquire_small(device, zone, bytes) : acquire_large(device, zone, bytes);
    pthread_mutex_unlock(&store.lock);
    return storage->address;
}

void cushim_storage_release(const struct cushim_storage *storage)
{
    pthread_mutex_lock(&store.lock);
    if (storage->bytes < CUSHIM_GRANULE_BYTES)
        release_small(storage);
    else
        unmap(storage->mapping);
    pthread_mutex_unlock(&store.lock);
}

/* A device's kernels use its own arena unasked. So where devices may differ in their rights, the addresses lie in none.
 */
static char *reserve(size_t bytes, size_t alignment, char *hint)
{
    bool is_in_arena = cushim_settings()->devices == 1;
    if (is_in_arena && hint && (uintptr_t)hint % alignment == 0 &&
        cushim_arena_take_at(0, CUSHIM_ZONE_DEVICE, hint, bytes))
        return hint;
    char *room = is_in_arena ? cushim_arena_take(0, CUSHIM_ZONE_DEVICE, bytes + alignment)
                             : cushim_pages_reserve(NULL, bytes + alignment);
    if (!room)
        return NULL;
    char *start = align_up(room, alignment);
    if (start > room)
        cushim_arena_give_back(0, CUSHIM_ZONE_DEVICE, room, (size_t)(start - room));
    cushim_arena_give_back(0, CUSHIM_ZONE_DEVICE, start + bytes, alignment - (size_t)(start - room));
    return start;
}

char *cushim_storage_reserve(size_t bytes, size_t alignment, char *hint)
{
    if (bytes > SIZE_MAX / 4 || alignment > SIZE_MAX / 4)
        return NULL;
    pthread_mutex_lock(&store.lock);
    char *start = reserve(bytes, alignment, hint);
    pthread_mutex_unlock(&store.lock);
    return start;
}

void cushim_storage_unreserve(char *start, size_t bytes)
{
    pthread_mutex_lock(&store.lock);
    cushim_arena_give_back(0, CUSHIM_ZONE_DEVICE, start, bytes);
    pthread_mutex_unlock(&store.lock);
}

bool cushim_storage_find(const void *address, struct cushim_mapped *found)
{
    pthread_mutex_lock(&store.lock);
    const struct cushim_mapping *mapping = cushim_ranges_find(&store.mappings, address);
    if (mapping)
        *found = (struct cushim_mapped){{mapping->range.start, mapping->bytes}, mapping->device, mapping->zone};
    pthread_mutex_unlock(&store.lock);
    return mapping;
}
