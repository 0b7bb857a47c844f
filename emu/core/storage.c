/* storage.c: small blocks come from slabs, a size class to each; large ones are mapped, on huge pages.
 *
 * A GPU maps memory 2 MB at a time, so programs that stray a little outside a buffer get away with it. Every mapping
 * here has a margin on both sides for their sake, and no bookkeeping lies where they could overwrite it. */
#include "emu/core/storage.h"

#include "emu/core/arithmetic.h"
#include "emu/core/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>

#define HUGE_PAGE_BYTES (2 * MIB)
#define SLAB_BYTES (4 * MIB)
#define MARGIN_BYTES (256 * KIB)

enum { CLASS_COUNT = 12 }; /* powers of two, from the heap's alignment to 1 MB */

struct cushim_slab {
    LIST_ENTRY(cushim_slab) link; /* in its class, while it has room */
    char *mapping;
    unsigned size_class;
    uint32_t used, touched; /* blocks from `touched` on have never been handed out */
    uint16_t returned[];    /* a stack of touched - used block numbers */
};

static LIST_HEAD(, cushim_slab) slabs_with_room[CLASS_COUNT];

static size_t class_bytes(unsigned size_class)
{
    return (size_t)CUSHIM_HEAP_ALIGNMENT << size_class;
}

static size_t class_capacity(unsigned size_class)
{
    return SLAB_BYTES / class_bytes(size_class);
}

static char *map_zeros(size_t bytes)
{
    void *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static struct cushim_slab *add_slab(unsigned size_class)
{
    struct cushim_slab *slab = malloc(sizeof *slab + class_capacity(size_class) * sizeof *slab->returned);
    if (!slab)
        return NULL;
    *slab = (struct cushim_slab){.mapping = map_zeros(SLAB_BYTES + 2 * MARGIN_BYTES), .size_class = size_class};
    if (!slab->mapping) {
        free(slab);
        return NULL;
    }
    LIST_INSERT_HEAD(&slabs_with_room[size_class], slab, link);
    return slab;
}

static bool acquire_small(struct cushim_storage *storage, size_t bytes)
{
    unsigned size_class = 0;
    while (class_bytes(size_class) < bytes)
        size_class++;
    struct cushim_slab *slab = LIST_FIRST(&slabs_with_room[size_class]);
    if (!slab)
        slab = add_slab(size_class);
    if (!slab)
        return false;
    size_t number = slab->used < slab->touched ? slab->returned[slab->touched - slab->used - 1] : slab->touched++;
    if (++slab->used == class_capacity(size_class))
        LIST_REMOVE(slab, link);
    *storage = (struct cushim_storage){slab->mapping + MARGIN_BYTES + number * class_bytes(size_class), slab, NULL, 0};
    /* Even a new block may hold what a neighbour's overrun left. */
    memset(storage->address, 0, round_up(bytes, CUSHIM_HEAP_ALIGNMENT));
    return true;
}

static void release_small(struct cushim_slab *slab, const char *address)
{
    if (slab->used == class_capacity(slab->size_class))
        LIST_INSERT_HEAD(&slabs_with_room[slab->size_class], slab, link);
    size_t number = (size_t)(address - slab->mapping - MARGIN_BYTES) / class_bytes(slab->size_class);
    slab->returned[slab->touched - slab->used--] = (uint16_t)number;
    bool is_last_with_room = LIST_FIRST(&slabs_with_room[slab->size_class]) == slab && !LIST_NEXT(slab, link);
    if (slab->used || is_last_with_room)
        return;
    LIST_REMOVE(slab, link);
    munmap(slab->mapping, SLAB_BYTES + 2 * MARGIN_BYTES);
    free(slab);
}

static bool acquire_large(struct cushim_storage *storage, size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        return false;
    /* Arrays that all began on a huge page's boundary would compete for the same cache sets. */
    static unsigned count;
    size_t stagger = count++ % 8 * (12 * KIB);
    size_t huge_bytes = round_up(stagger + bytes, HUGE_PAGE_BYTES);
    size_t mapping_bytes = huge_bytes + HUGE_PAGE_BYTES + 2 * MARGIN_BYTES;
    char *mapping = map_zeros(mapping_bytes);
    if (!mapping)
        return false;
    char *start = align_up(mapping + MARGIN_BYTES, HUGE_PAGE_BYTES);
    /* A last huge page that would be mostly empty is not worth its memory. */
    madvise(start, (stagger + bytes + HUGE_PAGE_BYTES / 2) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    *storage = (struct cushim_storage){start + stagger, NULL, mapping, mapping_bytes};
    return true;
}

bool cushim_storage_acquire(struct cushim_storage *storage, size_t bytes)
{
    return bytes <= class_bytes(CLASS_COUNT - 1) ? acquire_small(storage, bytes) : acquire_large(storage, bytes);
}

void cushim_storage_release(const struct cushim_storage *storage)
{
    if (storage->slab)
        release_small(storage->slab, storage->address);
    else
        munmap(storage->mapping, storage->mapping_bytes);
}
