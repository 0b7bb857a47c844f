/* kernels.h: a module's kernels, and the buffer from which their entries read parameters. */
#ifndef CUSHIM_LOWER_KERNELS_H
#define CUSHIM_LOWER_KERNELS_H

#include "emu/lower/unit.h"

/* In a module as clang made it. */
value_list find_kernels(const struct ir *ir);

/* Tells the optimiser what abi.h promises of an entry's first argument. With that, a struct that the kernel only reads
 * is read in place rather than copied for each thread. */
void describe_parameter_buffer(LLVMValueRef entry, const struct kernel *kernel);

/* Whether a pointer is that argument, or what stands for it in the simd engine. */
bool is_parameter_buffer(LLVMValueRef pointer);

#endif
