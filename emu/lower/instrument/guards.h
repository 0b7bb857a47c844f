/* guards.h: what must be tested before an access, so that it faults where it would on a GPU. */
#ifndef CUSHIM_LOWER_GUARDS_H
#define CUSHIM_LOWER_GUARDS_H

#include "emu/lower/instrument/accesses.h"
#include "emu/lower/ir/cfg.h"

struct guard {
    LLVMValueRef address;
    LLVMValueRef length; /* of a copy or fill, which touches nothing if it is 0; or null */
    uint32_t demands;    /* as cushim_guard_access takes them */

    /* The access needs a second look if any of these that is not null fails its test. */
    LLVMValueRef root;     /* what `address` is an offset from; it must lie in the block's reach or in its window */
    LLVMValueRef variable; /* `address` must lie within it, or in its margin */
    LLVMValueRef probe;    /* it has the low bits of `address`, which must be 0 */
    bool is_parameter;     /* the root comes from the host, so it cannot lie in the window */
};

/* Returns how many guards an instruction needs. With a `cfg`, a guard uses no value from a loop that has ended. */
size_t plan_guards(const struct ir *ir, const struct cfg *cfg, LLVMValueRef instruction,
                   struct guard guards[MOST_ACCESSES]);

/* Says that a parameter, from 0, points to the block's shared memory or to the thread's own arrays. */
void mark_private(LLVMValueRef function, unsigned index);
bool is_private_parameter(LLVMValueRef value);
/* Says that the function's callers make this access's tests. */
void mark_guarded(LLVMValueRef access);

/* Values of type i64. */
struct bounds {
    LLVMValueRef start, bytes;
};

struct bounds build_block_reach(const struct ir *ir, LLVMValueRef block);
struct bounds build_window_bounds(const struct ir *ir, LLVMValueRef window);
struct bounds build_variable_bounds(const struct ir *ir, LLVMValueRef variable);

/* These take a pointer, or a vector of them with bounds that are vectors too. */
LLVMValueRef build_is_outside(const struct ir *ir, LLVMValueRef pointer, struct bounds bounds);
LLVMValueRef build_is_misaligned(const struct ir *ir, LLVMValueRef pointer, const struct guard *guard);

/* Calls cushim_guard_access or one of its kin. */
void build_slow_path_call(const struct ir *ir, const char *name, LLVMValueRef *arguments, size_t count);

#endif
