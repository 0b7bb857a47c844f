/* device_link.h: simd code for the kernels that call other files, once all files are known. */
#ifndef CUSHIM_LOWER_DEVICE_LINK_H
#define CUSHIM_LOWER_DEVICE_LINK_H

#include "emu/lower/ir/unit.h"

/* Makes the unit's module of all the code that its input, an object, has kept; and takes the target from there. */
void load_kept_code(struct unit *link, LLVMContextRef context);

void find_kept_kernels(struct unit *link);
void refer_to_objects(struct unit *link);
void hand_over_simd_code(struct unit *link);

#endif
