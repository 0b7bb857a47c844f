/* thread_stack.c: give each thread a stack of its own, where its kernel calls alloca or waits within a call.
 *
 *     p = alloca(n)      to      if (n > end - top) overflow();  p = stacks + top;  top += n;
 *
 * A warp's lanes may be at different depths, so their frames are not interleaved as their arrays are.
 *
 * Needs: the versions' bodies.  Leaves: no call that may wait, and only allocas of a fixed size, some of which LLVM's
 * sroa is to turn into values. */
#include "emu/lower/simd/thread_stack.h"

#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

static LLVMValueRef build_stacks(const struct ir *ir)
{
    return build_primitive(ir, PRIMITIVE_THREAD_STACKS, ir->pointer, NULL, 0);
}

/* Where the stack of the thread so many ranks after this one starts. */
static LLVMValueRef build_start(const struct ir *ir, unsigned later)
{
    LLVMValueRef rank = build_with_constant(ir, LLVMAdd, build_read_register(ir, CUSHIM_THREAD_RANK), later);
    return build_binary(ir, LLVMMul, build_resize(ir, rank, ir->i64),
                        build_primitive(ir, PRIMITIVE_THREAD_STACK_BYTES, ir->i64, NULL, 0));
}

LLVMValueRef build_stack_address(const struct thread_stack *stack, LLVMValueRef distance)
{
    return build_element(stack->ir, stack->ir->i8, build_stacks(stack->ir), distance);
}

/* The comparison must be the last thing built, and `next` follow it. */
static void overflow_if(const struct ir *ir, LLVMValueRef comparison, LLVMValueRef next)
{
    end_block_at(ir, comparison);
    LLVMInstructionEraseFromParent(LLVMGetNextInstruction(comparison));
    LLVMBasicBlockRef overflow = new_block(ir, "overflow");
    position_at_end(ir, LLVMGetInstructionParent(comparison));
    LLVMBuildCondBr(ir->builder, comparison, overflow, LLVMGetInstructionParent(next));
    position_at_end(ir, overflow);
    take_line_of(ir, next);
    build_call(ir, "cushim_stack_overflow", ir->void_type, NULL, 0);
    LLVMBuildUnreachable(ir->builder);
    position_before(ir, next);
}

static LLVMValueRef build_round_up(const struct ir *ir, LLVMValueRef number, uint64_t multiple)
{
    return build_with_constant(ir, LLVMAnd, build_with_constant(ir, LLVMAdd, number, multiple - 1), -multiple);
}

LLVMValueRef build_push(const struct thread_stack *stack, LLVMValueRef before, LLVMValueRef bytes, uint64_t alignment)
{
    const struct ir *ir = stack->ir;
    position_before(ir, before);
    LLVMValueRef start = build_round_up(ir, build_load(ir, ir->i64, stack->top), larger(alignment, STACK_ALIGNMENT));
    LLVMValueRef room = build_intrinsic(ir, "llvm.usub.sat", VALUES(build_start(ir, 1), start));
    overflow_if(ir, build_compare(ir, LLVMIntUGT, bytes, room), before);
    build_store(ir, build_binary(ir, LLVMAdd, start, build_round_up(ir, bytes, STACK_ALIGNMENT)), stack->top);
    return build_stack_address(stack, start);
}

static bool is_dynamic_alloca(LLVMValueRef instruction)
{
    return LLVMIsAAllocaInst(instruction) &&
           (operand(instruction, 0) != constant(LLVMTypeOf(operand(instruction, 0)), 1) ||
            LLVMGetInstructionParent(instruction) != LLVMGetEntryBasicBlock(function_of(instruction)));
}

bool moves_stack(LLVMValueRef instruction)
{
    return is_dynamic_alloca(instruction) || CALLS_ANY(instruction, "llvm.stacksave", "llvm.stackrestore");
}

static void count_frame(const struct thread_stack *stack, LLVMValueRef call)
{
    const struct ir *ir = stack->ir;
    LLVMValueRef counted = build_binary(ir, LLVMAdd, build_load(ir, ir->i32, stack->counted), operand(call, 0));
    build_store(ir, counted, stack->counted);
    if (LLVMConstIntGetSExtValue(operand(call, 0)) > 0)
        overflow_if(
            ir, build_compare(ir, LLVMIntUGT, counted, build_primitive(ir, PRIMITIVE_STACK_LIMIT, ir->i32, NULL, 0)),
            call);
}

static void lower(const struct thread_stack *stack, LLVMValueRef instruction)
{
    const struct ir *ir = stack->ir;
    LLVMValueRef result = NULL;
    position_before(ir, instruction);
    if (LLVMIsAAllocaInst(instruction)) {
        LLVMValueRef bytes = build_with_constant(ir, LLVMMul, build_resize(ir, operand(instruction, 0), ir->i64),
                                                 size_of(ir, LLVMGetAllocatedType(instruction)));
        result = build_push(stack, instruction, bytes, LLVMGetAlignment(instruction));
    } else if (is_call_to(instruction, "llvm.stacksave")) {
        result = build_stack_address(stack, build_load(ir, ir->i64, stack->top));
    } else if (is_call_to(instruction, "llvm.stackrestore")) {
        LLVMValueRef top = build_cast(ir, LLVMPtrToInt, operand(instruction, 0), ir->i64);
        build_store(ir, build_binary(ir, LLVMSub, top, build_cast(ir, LLVMPtrToInt, build_stacks(ir), ir->i64)),
                    stack->top);
    } else {
        count_frame(stack, instruction);
    }
    replace_instruction(instruction, result);
}

/* Lowering splits blocks, and the arrays of a fixed size must stay in the first. */
static LLVMValueRef gather_fixed_arrays(const struct ir *ir, LLVMValueRef body)
{
    FOR_EACH_OF (instruction, instructions_of(body))
        if (LLVMIsAAllocaInst(instruction) && !is_dynamic_alloca(instruction)) {
            LLVMInstructionRemoveFromParent(instruction);
            position_at_entry(ir, body);
            LLVMInsertIntoBuilder(ir->builder, instruction);
        }
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(body));
    while (LLVMIsAAllocaInst(first) && !is_dynamic_alloca(first))
        first = LLVMGetNextInstruction(first);
    return first;
}

static void add_stack(const struct unit *unit, LLVMValueRef body)
{
    const struct ir *ir = &unit->device;
    position_before(ir, gather_fixed_arrays(ir, body));
    struct thread_stack stack = {ir, build_variable(ir, ir->i64), build_variable(ir, ir->i32)};
    build_store(ir, build_start(ir, 0), stack.top);
    end_block_at(ir, build_store(ir, constant(ir->i32, 0), stack.counted));
    flatten_calls(unit, &stack, body);
    FOR_EACH_OF (instruction, instructions_of(body))
        if (is_call_to(instruction, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(instruction);
        else if (moves_stack(instruction) || primitive_of(instruction) == PRIMITIVE_COUNT_STACK)
            lower(&stack, instruction);
}

static bool needs_stack(const struct unit *unit, LLVMValueRef body)
{
    FOR_EACH_IN_FUNCTION (instruction, body)
        if (moves_stack(instruction))
            return true;
    return waits_in_call(unit, body);
}

void add_thread_stacks(struct unit *unit)
{
    FOR_EACH (version, unit->versions)
        if (needs_stack(unit, version->body)) {
            version->kernel->needs.flags |= CUSHIM_KERNEL_THREAD_STACKS;
            add_stack(unit, version->body);
        }
}

value_list bodies_with_stacks(const struct unit *unit)
{
    value_list bodies = {0};
    FOR_EACH (version, unit->versions)
        if (version->kernel->needs.flags & CUSHIM_KERNEL_THREAD_STACKS)
            APPEND(&bodies, version->body);
    return bodies;
}
