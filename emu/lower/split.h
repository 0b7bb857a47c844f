/* split.h: taking kernels out of their file's module. */
#ifndef CUSHIM_LOWER_SPLIT_H
#define CUSHIM_LOWER_SPLIT_H

#include "emu/lower/ir/part.h"

/* Moves each kernel that can stand alone from file->kernels to file->parts. */
instruction_rewriter drop_unread_address;
void split_kernels(struct unit *file);

/* A module, in any context, of one of those kernels and all that it uses. Any thread may call this. */
LLVMModuleRef extract_kernel(const struct unit *file, const struct part *part, LLVMContextRef context);

#endif
