/* grid.h: a launch, as the host describes it. */
#ifndef CUSHIM_CORE_GRID_H
#define CUSHIM_CORE_GRID_H

#include "emu/abi/abi.h"

#include <stdbool.h>

enum { CUSHIM_MOST_READERS = 4 };

/* No size is zero, and a block has at most CUSHIM_MAX_BLOCK_THREADS. */
struct cushim_grid {
    const struct cushim_kernel *kernel;
    struct cushim_xyz size, block_size;
    uint32_t dynamic_shared_bytes;
    bool cooperative; /* its blocks may wait at cushim_grid_barrier */
    /* The values, laid out as the kernel's table says; or, if that is null, a pointer to each. Submitting copies them.
     */
    const void *parameters;
    void *const *arguments;
    const void *notes[CUSHIM_MOST_READERS]; /* each reader's own; leave them null */
};

/* Whether its blocks may run in any order, and several at a time. */
static inline bool cushim_grid_is_independent(const struct cushim_grid *grid)
{
    return !grid->cooperative && !(grid->kernel->flags & CUSHIM_KERNEL_POLLS);
}

/* Whether a pthread can hold only one of its blocks at a time. */
static inline bool cushim_grid_needs_pthreads(const struct cushim_grid *grid)
{
    return grid->kernel->flags & CUSHIM_KERNEL_THREAD_LOCAL;
}

static inline uint64_t cushim_xyz_volume(struct cushim_xyz size)
{
    return (uint64_t)size.x * size.y * size.z;
}

/* Steps through a box of threads or blocks, x fastest. */
static inline void cushim_xyz_step(struct cushim_xyz *index, const struct cushim_xyz *size)
{
    if (++index->x < size->x)
        return;
    index->x = 0;
    if (++index->y < size->y)
        return;
    index->y = 0;
    index->z++;
}

#endif
