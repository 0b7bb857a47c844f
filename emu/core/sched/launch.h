/* launch.h: a launch as a command, whose parts are its blocks. */
#ifndef CUSHIM_CORE_LAUNCH_H
#define CUSHIM_CORE_LAUNCH_H

#include "emu/core/sched/command.h"

struct cushim_launch_command {
    struct cushim_command command;
    struct cushim_grid grid; /* its parameters lie behind this struct */
    bool is_timed;

    /* The grid barrier. */
    atomic_uint arrived, generation, exited;
};

/* Returns null if the host is out of memory. */
struct cushim_launch_command *cushim_launch_command_create(const struct cushim_grid *grid);

#endif
