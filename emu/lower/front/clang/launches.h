/* launches.h: the block sizes with which the host code launches a kernel. */
#ifndef CUSHIM_LOWER_LAUNCHES_H
#define CUSHIM_LOWER_LAUNCHES_H

#include "emu/lower/unit.h"

typedef LIST(struct cushim_xyz) launch_sizes;

/* Each size once, and at least one; 0 stands for what is not a constant. Only a hint: other files may launch it too. */
launch_sizes find_launch_sizes(const struct unit *unit, const struct kernel *kernel);

#endif
