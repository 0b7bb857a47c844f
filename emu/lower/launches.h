/* launches.h: the block sizes with which the host code launches a kernel. */
#ifndef CUSHIM_LOWER_LAUNCHES_H
#define CUSHIM_LOWER_LAUNCHES_H

#include "emu/lower/unit.h"

struct launch_sizes {
    LIST(struct cushim_xyz) sizes; /* each once */
    bool all_known;                /* there are launches here, and each has a constant size */
};

/* Only a hint: other files may launch the kernel too. */
struct launch_sizes find_launch_sizes(const struct unit *unit, const struct kernel *kernel);

#endif
