/* variables.h: the contents of __device__ variables that each tenant sees.
 *
 * Compiled code knows a variable by one address. So one tenant's contents are resident there at a time, and the others'
 * are kept aside; turn.h sees to it that work which needs different tenants' contents does not overlap. */
#ifndef CUSHIM_CORE_VARIABLES_H
#define CUSHIM_CORE_VARIABLES_H

#include "emu/abi/abi.h"

#include <stdbool.h>

/* Remembers the initial values. Fails if the host is out of memory. */
bool cushim_variables_add(const struct cushim_module *module);
void cushim_variables_remove(const struct cushim_module *module);

/* Lets a device's tenants share the contents of a module's variables, since each has a module of its own. */
void cushim_variables_keep_by_device(const struct cushim_module *module);

/* Whether there are variables that may differ between tenants, counting those who may yet come. */
bool cushim_variables_differ(void);

/* Fails if the host is out of memory. */
bool cushim_variables_make_resident(int tenant);

/* Restores those that are the tenant's own; and those of a device whose tenants have all gone. */
void cushim_variables_reset_tenant(int tenant);
void cushim_variables_reset(int device);

#endif
