/* division.h: integer division as the GPU does it, for scalars and vectors alike. */
#ifndef CUSHIM_LOWER_DIVISION_H
#define CUSHIM_LOWER_DIVISION_H

#include "emu/lower/ir/ir.h"

/* Whether this is an integer division or remainder that could trap on a CPU. */
bool may_trap_on_division(LLVMValueRef instruction);

/* Never traps: dividing by zero gives all ones, and the most negative number over -1 wraps. */
LLVMValueRef build_safe_division(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor);

#endif
