/* fusion.h: the stages by which NVIDIA's compilers arrive at their fused multiply-adds, and what they share. */
#ifndef CUSHIM_LOWER_FUSION_H
#define CUSHIM_LOWER_FUSION_H

#include "emu/lower/ir/cfg.h"

typedef void stage(const struct ir *ir, LLVMValueRef function);

/* NVVM's optimiser; pipeline.c gives the order */
stage simplify_reals, rank_operands;
stage convert_branches, hoist_common_starts, hoist_redundant_starts, hide_divergent_conditions;
stage request_full_unrolling, request_partial_unrolling;
stage sink_into_arms, sink_past_loops, sink_to_save_registers, sink_within_blocks;

/* NVVM's code generator, then ptxas */
stage contract_as_nvvm, unroll_as_ptxas, contract_as_ptxas, forbid_fusion;

/* loops.c */

bool forbids_unrolling(LLVMValueRef back_branch);
/* 0 unless that is a constant. */
unsigned trips_of(const struct ir *ir, const struct cfg *cfg, const struct node *header);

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
/* A pure instruction that is no call to NVVM either, as fabs and __fadd_rn are. */
bool is_operator(LLVMValueRef value);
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
void swap_operands(LLVMValueRef instruction);
void move_before(const struct ir *ir, LLVMValueRef instruction, LLVMValueRef place);

/* Uses decide much here, so what a replacement leaves unused must stop counting at once. It is only emptied, which
 * keeps lists of instructions valid, until sweep_unused deletes it. */
void supersede(LLVMValueRef instruction, LLVMValueRef replacement);
void sweep_unused(LLVMValueRef function);

#endif
