/* callees.h: the functions that simd code calls for a whole warp at once. */
#ifndef CUSHIM_LOWER_SIMD_CALLEES_H
#define CUSHIM_LOWER_SIMD_CALLEES_H

#include "emu/lower/simd/widen.h"

/* A function's wide code for arguments of these shapes. */
struct vector_function {
    struct callee *callee;
    struct shape *shapes;
    LLVMValueRef code;
    LLVMValueRef result, room; /* variables */
};

/* Its version is one region for any block, with calls of these primitives:
 *   T argument(index), or own_argument(index) for memory that the caller has set aside; result(T);
 *   and is_better_by_lane(), which chooses between the region's own code and a call of the scalar function. */
struct callee {
    LLVMValueRef function;
    struct version version;
    LIST(struct vector_function *) variants;
};

/* Of a unit. */
struct callees {
    struct map by_function;
    LIST(struct callee *) all;
    LIST(struct vector_function *) called;
};

/* The mark on that call. */
#define BY_LANE "cushim-by-lane"

/* vector_functions.c. The first returns null unless the call is of a function that has wide code. */
struct callee *callee_to_widen(const struct widener *w, LLVMValueRef call);
struct wide call_vector_function(struct widener *w, LLVMValueRef call);
/* Around a call that lanes make in turn, since scalar code counts its frames in the thread's record. */
void share_stack_count(const struct widener *w, LLVMValueRef call, bool is_before);
struct wide widen_callee_primitive(struct widener *w, LLVMValueRef call);

#endif
