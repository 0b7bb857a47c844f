/* window.h: a runner's shared memory, placed anew for each launch so that it ends where the launch's share does.
 *
 *     | spare | the kernel's variables and dynamic bytes | guard | common variables and scratch |
 *             ^ the window's start                       ^ fixed
 */
#ifndef CUSHIM_CORE_WINDOW_H
#define CUSHIM_CORE_WINDOW_H

#include "emu/core/exec/grid.h"

struct cushim_window {
    char *guard; /* null until it is mapped */
};

/* Fails if the host is out of memory or of mappings. Unmap it even then. */
bool cushim_window_map(struct cushim_window *window);
void cushim_window_unmap(struct cushim_window *window);

char *cushim_window_start(const struct cushim_window *window, const struct cushim_grid *grid);

/* Whether a fault at this address means that a kernel has gone past its shared memory. */
bool cushim_window_is_overrun(const struct cushim_window *window, const void *address);

#endif
