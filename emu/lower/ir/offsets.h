/* offsets.h: a getelementptr as a sum of bytes. */
#ifndef CUSHIM_LOWER_OFFSETS_H
#define CUSHIM_LOWER_OFFSETS_H

#include "emu/lower/ir/ir.h"

/* As an instruction or as a constant. */
bool is_offset(LLVMValueRef pointer);

/* The bytes that operand `index` (from 1) adds: `value`, sign-extended, times `scale`. */
struct term {
    LLVMValueRef value;
    int64_t scale;
};

struct term term_of(const struct ir *ir, LLVMValueRef gep, unsigned index);

/* Whether a pointer lies a constant number of bytes from `root`, which is no getelementptr. */
bool find_constant_offset(const struct ir *ir, LLVMValueRef pointer, LLVMValueRef *root, int64_t *offset);

#endif
