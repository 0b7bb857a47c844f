/* registers.h: how many registers a kernel takes on the GPU, which only ptxas knows. */
#ifndef CUSHIM_LATE_REGISTERS_H
#define CUSHIM_LATE_REGISTERS_H

#include "emu/late/state.h"

/* As in struct cushim_late_kernel. */
uint32_t cushim_late_count_registers(const struct cushim_kernel *listed, uint32_t harmless);

#endif
