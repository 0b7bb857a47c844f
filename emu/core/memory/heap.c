/* heap.c: keeps the record of each allocation, and holds each device to its size. */
#include "emu/core/memory/heap.h"

#include "emu/core/memory/storage.h"
#include "emu/core/os/settings.h"
#include "emu/support/arithmetic.h"
#include "emu/support/ranges.h"

#include <pthread.h>
#include <stdlib.h>

struct record {
    struct cushim_range range;
    struct cushim_allocation allocation;
    struct cushim_storage storage; /* unused unless the heap owns it */
};

static struct {
    pthread_mutex_t lock; /* guards the rest */
    struct cushim_ranges records;
    uint64_t used_bytes[CUSHIM_MAX_DEVICES];
    uint64_t count;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

const struct cushim_allocator *cushim_heap_allocator;
static cushim_heap_hook *on_allocated, *on_freeing;

void cushim_heap_watch(cushim_heap_hook *allocated, cushim_heap_hook *freeing)
{
    on_allocated = allocated;
    on_freeing = freeing;
}

static void lock_heap(void)
{
    pthread_mutex_lock(&heap.lock);
}

static void unlock_heap(void)
{
    pthread_mutex_unlock(&heap.lock);
}

__attribute__((constructor)) static void keep_lock_across_fork(void)
{
    pthread_atfork(lock_heap, unlock_heap, unlock_heap);
}

static bool is_on_device(const struct cushim_allocation *allocation)
{
    return allocation->kind == CUSHIM_MEMORY_DEVICE || allocation->kind == CUSHIM_MEMORY_ARRAY;
}

static uint64_t charge(const struct cushim_allocation *allocation)
{
    return is_on_device(allocation) && !allocation->is_virtual ? round_up(allocation->bytes, CUSHIM_HEAP_ALIGNMENT) : 0;
}

static bool has_room(const struct cushim_allocation *allocation)
{
    uint64_t size = cushim_settings()->memory_bytes;
    /* Mappings are not reserved, so the system would grant pinned or managed memory far past what it can back. */
    if (allocation->bytes > larger(size, 256 * GIB))
        return false;
    return charge(allocation) <= size - heap.used_bytes[allocation->device];
}

static void *acquire(struct record *record)
{
    if (cushim_heap_allocator)
        return cushim_heap_allocator->acquire(&record->allocation);
    const struct cushim_allocation *allocation = &record->allocation;
    enum cushim_zone zone = is_on_device(allocation) ? CUSHIM_ZONE_DEVICE : CUSHIM_ZONE_SHARED_WITH_HOST;
    return cushim_storage_acquire(&record->storage, allocation->device, zone, allocation->bytes)
               ? record->storage.address
               : NULL;
}

static void release(const struct record *record)
{
    if (cushim_heap_allocator)
        cushim_heap_allocator->release(&record->allocation);
    else
        cushim_storage_release(&record->storage);
}

static bool place(struct record *record)
{
    struct cushim_allocation *allocation = &record->allocation;
    bool is_ours = cushim_heap_owns(allocation);
    if (is_ours) {
        allocation->address = has_room(allocation) ? acquire(record) : NULL;
        if (!allocation->address)
            return false;
    }
    if (!cushim_ranges_add(&heap.records, &record->range, allocation->address, allocation->bytes)) {
        if (is_ours)
            release(record);
        return false;
    }
    heap.used_bytes[allocation->device] += charge(allocation);
    allocation->serial = ++heap.count;
    return true;
}

void *cushim_heap_allocate(const struct cushim_allocation *request)
{
    struct cushim_allocation allocation = *request;
    struct record *record = malloc(sizeof *record);
    if (!record)
        return NULL;
    record->allocation = allocation;
    lock_heap();
    bool is_placed = place(record);
    allocation = record->allocation;
    unlock_heap();
    if (!is_placed) {
        free(record);
        return NULL;
    }
    if (on_allocated)
        on_allocated(&allocation);
    return allocation.address;
}

bool cushim_heap_free(void *address)
{
    struct cushim_allocation observed;
    if (on_freeing && cushim_heap_find(address, &observed) && observed.address == address)
        on_freeing(&observed);
    lock_heap();
    struct record *record = cushim_ranges_find(&heap.records, address);
    bool is_found = record && record->allocation.address == address;
    if (is_found) {
        cushim_ranges_remove(&heap.records, &record->range);
        heap.used_bytes[record->allocation.device] -= charge(&record->allocation);
        if (cushim_heap_owns(&record->allocation))
            release(record);
        free(record);
    }
    unlock_heap();
    return is_found;
}

void cushim_heap_reuse(void *address, size_t bytes)
{
    lock_heap();
    struct record *record = cushim_ranges_find(&heap.records, address);
    struct cushim_allocation *allocation = &record->allocation;
    cushim_ranges_remove(&heap.records, &record->range);
    cushim_ranges_add(&heap.records, &record->range, address, bytes);
    heap.used_bytes[allocation->device] -= charge(allocation);
    allocation->bytes = bytes;
    heap.used_bytes[allocation->device] += charge(allocation);
    unlock_heap();
}

void cushim_heap_mark(const void *address, bool is_marked)
{
    lock_heap();
    struct record *record = cushim_ranges_find(&heap.records, address);
    if (record)
        record->allocation.is_marked = is_marked;
    unlock_heap();
}

static bool copy_record(void *(*search)(const struct cushim_ranges *, const void *), const void *address,
                        struct cushim_allocation *found)
{
    lock_heap();
    const struct record *record = search(&heap.records, address);
    if (record)
        *found = record->allocation;
    unlock_heap();
    return record;
}

bool cushim_heap_find(const void *address, struct cushim_allocation *found)
{
    return copy_record(cushim_ranges_find, address, found);
}

bool cushim_heap_next(const void *address, struct cushim_allocation *found)
{
    return copy_record(cushim_ranges_next, address, found);
}

bool cushim_heap_charge(int device, size_t bytes)
{
    lock_heap();
    bool fits = bytes <= cushim_settings()->memory_bytes - heap.used_bytes[device];
    if (fits)
        heap.used_bytes[device] += bytes;
    unlock_heap();
    return fits;
}

void cushim_heap_refund(int device, size_t bytes)
{
    lock_heap();
    heap.used_bytes[device] -= bytes;
    unlock_heap();
}

size_t cushim_heap_used_bytes(int device)
{
    lock_heap();
    size_t bytes = heap.used_bytes[device];
    unlock_heap();
    return bytes;
}

void cushim_heap_reset(int device)
{
    for (struct cushim_allocation each = {.address = NULL}; cushim_heap_next(each.address, &each);)
        if (each.device == device && !each.is_virtual)
            cushim_heap_free(each.address);
}
