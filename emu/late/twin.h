/* twin.h: a kernel of PTX with code that reports its accesses, for a cross-check. */
#ifndef CUSHIM_LATE_TWIN_H
#define CUSHIM_LATE_TWIN_H

#include "emu/core/exec/grid.h"

/* The twin uses the kernel's own variables, but calls into the copy of the core that asks for it. It is never unloaded,
 * and takes no lock of the module's, so it suits a forked child. */
bool cushim_late_make_twin(const struct cushim_grid *grid, bool prefers_simd, struct cushim_kernel *twin);

#endif
