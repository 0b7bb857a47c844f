/* shared.h: __shared__ variables, and their places in a block's window. */
#ifndef CUSHIM_LOWER_SHARED_H
#define CUSHIM_LOWER_SHARED_H

#include "emu/lower/ir/unit.h"

/* The declaration that stands for a variable in the shared address space until it is given its address. */
LLVMValueRef declare_shared(struct unit *unit, LLVMValueRef variable);
bool is_shared_variable(LLVMValueRef value);
/* As the source has it, mangled; null for the dynamic buffer. */
const char *shared_variable_name(LLVMValueRef variable);

/* Where the core notes its place in the window's common part, for the kernels that have left the file's module. */
LLVMValueRef define_common_offset(struct unit *file, const char *name);

/* Whether a pointer is certain to point into the window. */
bool points_to_shared(LLVMValueRef pointer);

/* Replaces the shared variables in a function by their addresses. `kernel` is null outside a kernel's own body. */
void address_shared_variables(const struct ir *ir, LLVMValueRef function, const struct kernel *kernel);

#endif
