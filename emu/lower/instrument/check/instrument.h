/* instrument.h: the parts of the pass that adds the calls of abi_check.h to device code. */
#ifndef CUSHIM_LOWER_CHECK_INSTRUMENT_H
#define CUSHIM_LOWER_CHECK_INSTRUMENT_H

#include "emu/abi/check.h"
#include "emu/lower/ir/cfg.h"
#include "emu/lower/ir/unit.h"

/* sites.c: what an instruction does at its place. */
struct access_facts {
    const char *object;
    uint32_t bytes, alignment, flags;
};

/* An array of struct cushim_site, all at the user's line of one instruction. */
LLVMValueRef build_sites(const struct ir *ir, LLVMValueRef instruction, const struct access_facts *facts, size_t count);
LLVMValueRef build_plain_site(const struct ir *ir, LLVMValueRef instruction, uint32_t flags);

/* A function of the module that calls `hook` with its arguments only if `condition`, the first, holds. Once it is
 * inlined, that is a branch, which LLVM-C could not have put in the middle of a block. */
void build_call_if(const struct ir *ir, const char *hook, LLVMValueRef *condition_and_arguments, size_t count);
void inline_conditional_calls(const struct target *target, LLVMModuleRef module);

/* roots.c: the object that a pointer came from. */
struct origin {
    LLVMValueRef root, extent;
};

struct origins {
    const struct ir *ir;
    struct map by_pointer;
};

/* May move the builder. */
struct origin origin_of(struct origins *origins, LLVMValueRef pointer);
/* How a report calls a variable or local array; null for any other root. */
const char *describe_root(LLVMValueRef root);

/* taints.c: which values nobody computed. */
struct taints {
    const struct ir *ir;
    struct map by_value;
    value_list phis;
};

LLVMValueRef taint_of(const struct taints *taints, LLVMValueRef value);
void set_taint(struct taints *taints, LLVMValueRef value, LLVMValueRef taint);
/* With the builder before the instruction: passes taints on if it only moves values, else checks those that it uses. */
void follow_taints(struct taints *taints, LLVMValueRef instruction);
void check_use(const struct taints *taints, LLVMValueRef instruction, LLVMValueRef value);
/* Once the whole function has been followed. */
void connect_taint_phis(struct taints *taints);

#endif
