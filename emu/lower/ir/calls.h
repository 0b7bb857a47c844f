/* calls.h: which functions a call can reach, and what they may do. */
#ifndef CUSHIM_LOWER_CALLS_H
#define CUSHIM_LOWER_CALLS_H

#include "emu/lower/ir/unit.h"

/* Marks on calls: of a target in place of a pointer; through a pointer that is known to lead to no target of the call's
 * type; and of the function that finds a late unit's own copy for a pointer. */
#define PROMOTED "cushim-promoted"
#define STRAY "cushim-stray"
#define RESOLVES "cushim-resolves"

struct reach {
    value_list functions; /* those with bodies here */
    bool leaves_module;   /* it may also run another translation unit's device code */
};

/* What running a function can reach, itself included. */
struct reach reach_of(const struct unit *unit, LLVMValueRef function);

/* Whether a call runs device code that was not inlined, rather than an intrinsic or the runtime. */
bool calls_device_code(LLVMValueRef instruction);

/* Whether it is a direct call, of the right type, of one of the user's functions that has a body here. */
bool calls_users_function(LLVMValueRef instruction);

/* Whether its caller's frame may be gone before it is made. */
bool is_tail_call(LLVMValueRef call);

bool is_address_taken(LLVMValueRef function);
/* Whether a function may be entered again before it returns, by way of this unit's code. */
bool may_recur(const struct unit *unit, LLVMValueRef function);

/* Whether a call is of an intrinsic or a routine of the runtime that only computes. */
bool is_pure_call(LLVMValueRef call);

/* Whether some instruction that such a call can reach passes a test. Code in other units is assumed to. */
bool call_may_reach(const struct unit *unit, LLVMValueRef call, bool (*test)(LLVMValueRef instruction));

/* Whether a call may lead to this function, by way of this unit's code. */
bool call_may_enter(const struct unit *unit, LLVMValueRef call, LLVMValueRef function);

/* The kernel whose run_thread this is, or null. */
struct kernel *kernel_of(const struct unit *unit, LLVMValueRef function);

/* The functions that run as one thread: all but the simd engine's. */
value_list thread_functions(const struct unit *unit);

#endif
