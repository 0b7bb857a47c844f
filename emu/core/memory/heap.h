/* heap.h: the memory that the host allocates for devices, and the record of each allocation. */
#ifndef CUSHIM_CORE_HEAP_H
#define CUSHIM_CORE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CUSHIM_HEAP_ALIGNMENT = 512 };

enum cushim_memory_kind {
    CUSHIM_MEMORY_DEVICE,
    CUSHIM_MEMORY_ARRAY, /* device memory that programs reach only through a handle */
    CUSHIM_MEMORY_MANAGED,
    CUSHIM_MEMORY_PINNED,
    CUSHIM_MEMORY_REGISTERED, /* the program's own memory: recorded, but neither allocated nor freed */
};

struct cushim_allocation {
    void *address;
    size_t bytes;
    size_t pitch; /* from one row to the next, or 0 */
    enum cushim_memory_kind kind;
    int device;
    const _Atomic unsigned *sharers; /* a bit for each device that may use it; null if peer access decides */
    bool is_read_only;               /* for devices */
    bool is_virtual;                 /* mapped by virtual.h: recorded, but neither allocated, counted nor freed */
    bool is_marked;                  /* the caller's own, and the only field that it can change */
    void *context;                   /* the caller's own */
    unsigned flags;                  /* the caller's own */
    void *owner;                     /* the caller's own, such as a pool */
    uint64_t serial;                 /* counts allocations from 1 */
};

static inline bool cushim_heap_owns(const struct cushim_allocation *allocation)
{
    return allocation->kind != CUSHIM_MEMORY_REGISTERED && !allocation->is_virtual;
}

/* Memory in place of the heap's own. Whoever supplies it judges each access too, so kernels reach all addresses. */
struct cushim_allocator {
    /* Under the heap's lock. The memory must read as zero. */
    void *(*acquire)(const struct cushim_allocation *allocation);
    void (*release)(const struct cushim_allocation *allocation);
};

/* Null, or set for good before anything is allocated. */
extern const struct cushim_allocator *cushim_heap_allocator;

/* Has these called, with no lock held, after each allocation and before each free. Call it before other threads start.
 */
typedef void cushim_heap_hook(const struct cushim_allocation *allocation);
void cushim_heap_watch(cushim_heap_hook *allocated, cushim_heap_hook *freeing);

/* Allocates request->bytes (at least 1) of memory, and records it with the request's other fields; the heap
 * fills in address and serial. Device and array memory count against CUSHIM_MEMORY. Returns null if there is no room.
 * Registered or virtual memory keeps request->address, and fails if it overlaps another record. */
void *cushim_heap_allocate(const struct cushim_allocation *request);

/* Frees or unregisters at once, without waiting for kernels. Fails unless an allocation starts at `address`. */
bool cushim_heap_free(void *address);

/* Gives an allocation a new purpose, and a size no larger than its first. Observers are not told. */
void cushim_heap_reuse(void *address, size_t bytes);

/* Sets is_marked of the allocation that holds this byte, if there is one. */
void cushim_heap_mark(const void *address, bool is_marked);

/* Copies out the record of the allocation that holds this byte. */
bool cushim_heap_find(const void *address, struct cushim_allocation *found);

/* The same for the lowest allocation that starts above `address`; start from null to visit them all. */
bool cushim_heap_next(const void *address, struct cushim_allocation *found);

/* Counts memory that has no address against CUSHIM_MEMORY, unless there is no room. */
bool cushim_heap_charge(int device, size_t bytes);
void cushim_heap_refund(int device, size_t bytes);

/* How much of CUSHIM_MEMORY is in use. */
size_t cushim_heap_used_bytes(int device);

/* Frees every allocation of a device, but for virtual memory. */
void cushim_heap_reset(int device);

#endif
