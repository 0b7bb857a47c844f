/* launch.h: a launch as a command, whose parts are its blocks. */
#ifndef CUSHIM_CORE_LAUNCH_H
#define CUSHIM_CORE_LAUNCH_H

#include "emu/core/sched/command.h"

struct cushim_launch_command {
    struct cushim_command command;
    struct cushim_grid grid; /* its parameters lie behind this struct */
    uint32_t block_threads;
    bool may_use_simd;
    uint64_t seed; /* shuffles the order of blocks and warps, unless 0 */

    /* The grid barrier. */
    atomic_uint arrived, generation, exited;
};

/* Returns null if the host is out of memory. */
struct cushim_launch_command *cushim_launch_command_create(const struct cushim_grid *grid);

/* Runs blocks of runner->launch until there are no more for it. */
void cushim_launch_run_blocks(struct cushim_runner *runner);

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
