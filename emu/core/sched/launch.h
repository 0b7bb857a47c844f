/* launch.h: a launch as a command, whose parts are its blocks. */
#ifndef CUSHIM_CORE_LAUNCH_H
#define CUSHIM_CORE_LAUNCH_H

#include "emu/core/sched/command.h"

enum { CUSHIM_GRID_WORKSPACE_BYTES = 8 };

struct cushim_launch_command {
    struct cushim_command command;
    struct cushim_grid grid; /* its parameters lie behind this struct */
    bool is_timed;

    uint64_t most_resident; /* blocks */

    /* The grid's barriers. */
    atomic_uint arrived, sleepers;
    atomic_uint_fast64_t last_barrier; /* how many of them a block had passed when it exited; all ones until one has */
    /* For kernels that keep a barrier of their own. It starts as zeros. */
    atomic_uint workspace[CUSHIM_GRID_WORKSPACE_BYTES / sizeof(atomic_uint)];
};

/* Returns null if the host is out of memory, or the kernel cannot be lowered: callers find that out beforehand. */
struct cushim_launch_command *cushim_launch_command_create(const struct cushim_grid *grid);

#endif
