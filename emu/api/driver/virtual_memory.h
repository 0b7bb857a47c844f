/* virtual_memory.h: a mapping in the driver's terms. */
#ifndef CUSHIM_API_DRIVER_VIRTUAL_MEMORY_H
#define CUSHIM_API_DRIVER_VIRTUAL_MEMORY_H

#include "emu/core/memory/virtual.h"

#include <cuda.h>

/* Those that it was created with. */
const CUmemAllocationProp *cushim_driver_backing_properties(struct cushim_backing *backing);

/* `bit` is a device, or CUSHIM_HOST_RIGHTS_BIT. */
CUmemAccess_flags cushim_driver_access_flags(struct cushim_rights rights, int bit);

#endif
