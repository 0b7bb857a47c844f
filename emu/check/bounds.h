/* bounds.h: where an access lands, judged by the object that its pointer came from. */
#ifndef CUSHIM_CHECK_BOUNDS_H
#define CUSHIM_CHECK_BOUNDS_H

#include "emu/check/block.h"

struct cushim_pointer {
    char *address;
    const char *root;
    uint64_t extent;
};

struct cushim_target {
    struct cushim_shadow shadow; /* both parts null for memory that is the thread's own, or read-only */
    uint64_t offset;             /* of the address in that */
    bool is_valid, is_shared;
};

/* Reports the access if it is not valid. */
struct cushim_target cushim_locate(struct cushim_site *site, struct cushim_pointer pointer, uint64_t bytes);

static inline bool cushim_lies_within(const char *address, uint64_t bytes, const char *start, uint64_t size)
{
    uint64_t offset = (uintptr_t)address - (uintptr_t)start;
    return offset <= size && bytes <= size - offset;
}

/* Finds only a valid access to a __shared__ array or a live allocation. */
static inline __attribute__((always_inline)) struct cushim_target cushim_locate_quickly(struct cushim_pointer pointer,
                                                                                        uint64_t bytes)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    if (pointer.extent == CUSHIM_EXTENT_UNKNOWN) {
        const struct cushim_object *object = cushim_arena_find(pointer.root);
        if (object && !object->is_freed && cushim_lies_within(pointer.address, bytes, object->start, object->bytes))
            return (struct cushim_target){object->shadow, (uint64_t)(pointer.address - object->start), true, false};
    } else if (cushim_lies_within(pointer.address, bytes, pointer.root, pointer.extent) &&
               pointer.address >= pointer.root &&
               cushim_lies_within(pointer.address, bytes, block->window, block->own_bytes)) {
        return (struct cushim_target){block->shadow, (uint64_t)(pointer.address - block->window), true, true};
    }
    return (struct cushim_target){.is_valid = false};
}

#endif
