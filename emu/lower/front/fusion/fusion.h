/* fusion.h: the stages by which NVIDIA's compilers arrive at their fused multiply-adds, and what they share. */
#ifndef CUSHIM_LOWER_FUSION_H
#define CUSHIM_LOWER_FUSION_H

#include "emu/lower/ir/cfg.h"

typedef void stage(const struct ir *ir, LLVMValueRef function);

/* The first is for clang's code, and does what nvcc would have done in making PTX. */
stage contract_as_nvvm, unroll_as_ptxas, contract_as_ptxas, forbid_fusion;

/* terms.c */

bool is_real(LLVMValueRef value);
/* An operation of this kind that may be contracted; __fadd_rn and its like are not. */
bool is_plain(LLVMValueRef value, LLVMOpcode opcode);
bool is_sum(LLVMValueRef value);
bool is_negation(LLVMValueRef value);
bool is_constant(LLVMValueRef value, double number);
/* A kernel's parameter, which its entry loads from a buffer. */
bool is_parameter(LLVMValueRef value);
/* An instruction that depends on its operands alone, and cannot trap. */
bool is_pure(LLVMValueRef value);
/* ptxas expands it into code with branches. */
bool branches_in_ptxas(LLVMValueRef instruction);
bool share_block(LLVMValueRef first, LLVMValueRef second);

LLVMValueRef without_sign(LLVMValueRef value);
/* A block's instructions but its phis. */
value_list last_first(LLVMBasicBlockRef block);

LLVMValueRef build_plain(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef build_negation(const struct ir *ir, LLVMValueRef value);
/* A sum as a multiply-add, from the product, perhaps negated, on one side of it. */
LLVMValueRef build_fused(const struct ir *ir, LLVMValueRef sum, unsigned side);

/* Uses decide much here, so what a replacement leaves unused must stop counting at once. It is only emptied, which
 * keeps lists of instructions valid, until sweep_unused deletes it. */
void supersede(LLVMValueRef instruction, LLVMValueRef replacement);
void sweep_unused(LLVMValueRef function);

#endif
