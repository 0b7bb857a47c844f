/* common_shared.h: the places, in every block's window, of the __shared__ variables of functions that are not inlined.
 * Modules that were linked together may each list the same one. The caller does the locking. */
#ifndef CUSHIM_CORE_COMMON_SHARED_H
#define CUSHIM_CORE_COMMON_SHARED_H

#include "emu/core/module/module.h"

/* Assigns the offsets of all the module's variables, or of none. */
enum cushim_load_status cushim_common_shared_place(const struct cushim_module *module);
void cushim_common_shared_release(const struct cushim_module *module);

#endif
