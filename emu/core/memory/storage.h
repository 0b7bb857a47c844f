/* storage.h: the bytes behind allocations, placed in a device's arena as a GPU's driver places them. */
#ifndef CUSHIM_CORE_STORAGE_H
#define CUSHIM_CORE_STORAGE_H

#include "emu/core/memory/arena.h"

/* What is mapped at a time. Storage of this size or more is always newly mapped. */
enum { CUSHIM_GRANULE_BYTES = 2 * 1024 * 1024 };

struct cushim_storage {
    char *address;
    size_t bytes;
    struct cushim_mapping *mapping;
};

/* Memory is zeros when it is first mapped, and then holds what its last user left. Fails if the host has none. */
bool cushim_storage_acquire(struct cushim_storage *storage, int device, enum cushim_zone zone, size_t bytes);
void cushim_storage_release(const struct cushim_storage *storage);

/* Addresses alone, which stay inaccessible: at `hint` if those are free. All three are multiples of a granule. Returns
 * null if there are none. */
char *cushim_storage_reserve(size_t bytes, size_t alignment, char *hint);
void cushim_storage_unreserve(char *start, size_t bytes);

/* What is mapped around an address, whether or not that very byte is allocated. */
struct cushim_mapped {
    struct cushim_reach reach;
    int device;
    enum cushim_zone zone;
};

bool cushim_storage_find(const void *address, struct cushim_mapped *found);

#endif
