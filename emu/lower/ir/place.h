/* place.h: the struct cushim_place of an instruction, for the running program to report. */
#ifndef CUSHIM_LOWER_PLACE_H
#define CUSHIM_LOWER_PLACE_H

#include "emu/lower/ir/ir.h"

/* The user's line of an instruction or function, with the calls that it was inlined through. */
LLVMValueRef place_constant(const struct ir *ir, LLVMValueRef where);
/* Takes null for null. */
LLVMValueRef shared_string(const struct ir *ir, const char *text);

#endif
