/* indices.h: threadIdx, blockIdx, blockDim and gridDim. */
#ifndef CUSHIM_LOWER_INDICES_H
#define CUSHIM_LOWER_INDICES_H

#include "emu/lower/ir/unit.h"

extern const struct index_variable {
    const char *name;
    enum cushim_register first;
} index_variables[4];

/* A stack variable, filled at the builder's position. */
LLVMValueRef build_index_copy(const struct ir *ir, const struct index_variable *variable);

#endif
