/* parameters.h: the buffer from which a kernel's entries read its parameters. */
#ifndef CUSHIM_LOWER_PARAMETERS_H
#define CUSHIM_LOWER_PARAMETERS_H

#include "emu/lower/ir/unit.h"

/* Tells the optimiser what abi.h promises of an entry's first argument. With that, a struct that the kernel only reads
 * is read in place rather than copied for each thread. */
void describe_parameter_buffer(LLVMValueRef entry, const struct kernel *kernel);
/* Only says that its first parameter is the buffer. */
void mark_parameter_buffer(LLVMValueRef function);

/* Whether a pointer is that argument, or what stands for it in the simd engine. */
bool is_parameter_buffer(LLVMValueRef pointer);

#endif
