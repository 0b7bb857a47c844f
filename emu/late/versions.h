/* versions.h: the lowerings that a kernel has had, and which of them runs a launch. */
#ifndef CUSHIM_LATE_VERSIONS_H
#define CUSHIM_LATE_VERSIONS_H

#include "emu/late/state.h"

/* As in struct cushim_late_kernel. */
const struct cushim_kernel *cushim_late_lower(const struct cushim_kernel *listed, struct cushim_xyz block,
                                              uint32_t grid_x);
void cushim_late_free_versions(struct late_kernel *kernel);

#endif
