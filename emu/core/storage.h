/* storage.h: zeroed blocks of memory from the system, for the heap, which does the locking. */
#ifndef CUSHIM_CORE_STORAGE_H
#define CUSHIM_CORE_STORAGE_H

#include <stdbool.h>
#include <stddef.h>

struct cushim_storage {
    char *address;
    struct cushim_slab *slab; /* that a small block is part of; null for a large one, which has its own mapping */
    void *mapping;
    size_t mapping_bytes;
};

/* The block is aligned to CUSHIM_HEAP_ALIGNMENT, and to 4096 if it is at least that large. */
bool cushim_storage_acquire(struct cushim_storage *storage, size_t bytes);
void cushim_storage_release(const struct cushim_storage *storage);

#endif
