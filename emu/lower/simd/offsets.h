/* offsets.h: a getelementptr as a sum of bytes. */
#ifndef CUSHIM_LOWER_SIMD_OFFSETS_H
#define CUSHIM_LOWER_SIMD_OFFSETS_H

#include "emu/lower/ir.h"

/* The bytes that operand `index` (from 1) adds: `value`, sign-extended, times `scale`. */
struct term {
    LLVMValueRef value;
    int64_t scale;
};

struct term term_of(const struct ir *ir, LLVMValueRef gep, unsigned index);

#endif
