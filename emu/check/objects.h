/* objects.h: the global memory that kernels may touch, and its shadow.
 *
 * Allocations come from one reserved range, with a gap after each, and an address is not given out again until the
 * whole range has been used. So any address leads in one step to the object that it is or was part of. */
#ifndef CUSHIM_CHECK_OBJECTS_H
#define CUSHIM_CHECK_OBJECTS_H

#include "emu/abi/events.h"
#include "emu/core/memory/heap.h"
#include "emu/support/ranges.h"

enum { CUSHIM_WORD_BYTES = 4, CUSHIM_CELLS_PER_WORD = 3, CUSHIM_GRANULE_BITS = 14 };

/* For each word of some memory: three recent accesses (see race.h), and a bit for each byte that has been written. */
struct cushim_shadow {
    uint64_t *cells;  /* null where races are not looked for */
    uint8_t *written; /* null where the host may write unseen, so that all counts as written */
};

enum cushim_object_kind {
    CUSHIM_OBJECT_ALLOCATION,
    CUSHIM_OBJECT_KERNEL_ALLOCATION,
    CUSHIM_OBJECT_VARIABLE,
    CUSHIM_OBJECT_CONSTANT,
};

struct cushim_object {
    struct cushim_range range; /* only outside the arena */
    char *start;
    uint64_t bytes;
    struct cushim_shadow shadow;
    enum cushim_object_kind kind;
    _Atomic bool is_freed;
    const struct cushim_place *allocated_at, *freed_at;
    const char *name; /* of a variable, mangled */
    void *token;      /* of a kernel's allocation: what it takes of the device heap */
};

extern struct cushim_arena {
    char *start; /* device memory is in the lower half, and what the host may touch in the upper */
    uint64_t bytes;
    struct cushim_object **granules;
} cushim_arena;

/* The allocation, live or freed, in or just around which an address lies; null outside the range. */
static inline struct cushim_object *cushim_arena_find(const void *address)
{
    uint64_t offset = (uintptr_t)address - (uintptr_t)cushim_arena.start;
    return offset < cushim_arena.bytes ? cushim_arena.granules[offset >> CUSHIM_GRANULE_BITS] : NULL;
}

/* The same, or else the variable, constant or registered memory that holds the address. */
struct cushim_object *cushim_object_find(const void *address);

void cushim_objects_start(void);
void cushim_objects_add_constants(const struct cushim_span *constants, uint64_t count);
/* Returns null if the range is full. */
struct cushim_object *cushim_object_create(uint64_t bytes, bool is_device_only, bool starts_unwritten);
void cushim_object_free(struct cushim_object *object, const struct cushim_place *freed_at);
/* As a library's last module is unloaded, forgets its variables and constants. */
void cushim_objects_forget_library(const struct cushim_module *module);
/* Forgets every access that the shadows hold. */
void cushim_objects_forget_accesses(void);

#endif
