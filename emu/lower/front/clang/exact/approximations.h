/* approximations.h: the approximate instructions, while they are opaque. */
#ifndef CUSHIM_LOWER_EXACT_APPROXIMATIONS_H
#define CUSHIM_LOWER_EXACT_APPROXIMATIONS_H

#include "emu/lower/ir/ir.h"

bool is_opaque_approximation(LLVMValueRef instruction);

#endif
