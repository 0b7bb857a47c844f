/* variables.h: the storage and the initial values of a module's variables. */
#ifndef CUSHIM_LATE_VARIABLES_H
#define CUSHIM_LATE_VARIABLES_H

#include "emu/late/state.h"

/* Fills in their rows, for which there is room. The kernels have theirs already. */
bool cushim_late_create_variables(struct late_module *module, struct ptx_error *error);
void cushim_late_free_variables(struct late_module *module);

#endif
