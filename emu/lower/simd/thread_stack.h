/* thread_stack.h: a stack for each thread, in a version's scalar body. It grows upwards, by multiples of 16 bytes. */
#ifndef CUSHIM_LOWER_SIMD_THREAD_STACK_H
#define CUSHIM_LOWER_SIMD_THREAD_STACK_H

#include "emu/lower/simd/version.h"

enum { STACK_ALIGNMENT = 16 };

struct thread_stack {
    const struct ir *ir;
    LLVMValueRef top;     /* a variable: the distance from the start of the block's stacks, an i64 */
    LLVMValueRef counted; /* a variable: as a struct cushim_thread's stack_bytes */
};

LLVMValueRef build_stack_address(const struct thread_stack *stack, LLVMValueRef distance);
/* Returns the address of so many new bytes. Ends the launch if there is no room, for which it splits the block. */
LLVMValueRef build_push(const struct thread_stack *stack, LLVMValueRef before, LLVMValueRef bytes, uint64_t alignment);

/* flatten.c */
void flatten_calls(const struct unit *unit, const struct thread_stack *stack, LLVMValueRef body);

#endif
