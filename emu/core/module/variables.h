/* variables.h: the contents of __device__ variables on each device.
 *
 * Compiled code knows a variable by one address. So one device's contents are resident there at a time, and the others'
 * are kept aside; turn.h sees to it that work which needs different devices' contents does not overlap. */
#ifndef CUSHIM_CORE_VARIABLES_H
#define CUSHIM_CORE_VARIABLES_H

#include "emu/abi/abi.h"

#include <stdbool.h>

/* Remembers the initial values. Fails if the host is out of memory. */
bool cushim_variables_add(const struct cushim_module *module);
void cushim_variables_remove(const struct cushim_module *module);

/* Whether there are several devices, and variables that may differ between them. */
bool cushim_variables_differ(void);

/* Fails if the host is out of memory. */
bool cushim_variables_make_resident(int device);

void cushim_variables_reset(int device);

#endif
