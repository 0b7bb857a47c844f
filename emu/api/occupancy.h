/* occupancy.h: how many blocks an H100's multiprocessor would hold. */
#ifndef CUSHIM_API_OCCUPANCY_H
#define CUSHIM_API_OCCUPANCY_H

#include "emu/core/module/module.h"

/* `threads` is at least 1. */
int cushim_api_resident_blocks(const struct cushim_function *found, int device, size_t threads, size_t dynamic_bytes);

#endif
