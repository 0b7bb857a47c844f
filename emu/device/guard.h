/* guard.h: for what device code calls, which must not follow a pointer that the device could not. */
#ifndef CUSHIM_DEVICE_GUARD_H
#define CUSHIM_DEVICE_GUARD_H

#include "emu/abi/abi.h"

/* As cushim_guard_access, blaming the call that returns to `caller`. Returns the usable addresses around this one. */
struct cushim_reach cushim_guard(const void *root, const void *address, uint32_t demands, const void *caller);

#endif
