/* recursion.c: count the stack that a recursion would take on a GPU, where a thread has 1 KB unless it asks for more.
 *
 * The count is the least that nvcc's frames could be: the return address and the arrays. Calls that do not recur are
 * not counted, since the GPU's driver makes room for those by itself. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

enum { RETURN_ADDRESS_BYTES = 8 };

static uint64_t array_bytes(const struct ir *ir, const value_list *instructions)
{
    uint64_t bytes = 0;
    FOR_EACH (instruction, *instructions)
        if (LLVMIsAAllocaInst(instruction) && has_kind(LLVMGetAllocatedType(instruction), LLVMArrayTypeKind))
            bytes += size_of(ir, LLVMGetAllocatedType(instruction));
    return bytes;
}

/* By direct calls alone. */
static bool leads_to(LLVMValueRef from, LLVMValueRef to, struct map *seen)
{
    if (from == to)
        return true;
    if (!set_add(seen, to))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(to); use; use = LLVMGetNextUse(use))
        if (callee_of(LLVMGetUser(use)) == to && !has_mark(LLVMGetUser(use), PROMOTED) &&
            leads_to(from, function_of(LLVMGetUser(use)), seen))
            return true;
    return false;
}

/* A call through a pointer or into another file may recur, but only the depth can tell. */
static uint64_t frame_bytes(LLVMValueRef call, uint64_t arrays)
{
    LLVMValueRef callee = callee_of(call);
    if (!callee || LLVMIsDeclaration(callee) || has_mark(call, PROMOTED))
        return RETURN_ADDRESS_BYTES;
    SCOPED struct map seen = {0};
    bool recurs = leads_to(callee, function_of(call), &seen);
    return recurs ? RETURN_ADDRESS_BYTES + arrays : 0;
}

static void count_calls(const struct ir *ir, LLVMValueRef function)
{
    SCOPED value_list instructions = instructions_of(function);
    uint64_t arrays = array_bytes(ir, &instructions);
    FOR_EACH (call, instructions) {
        uint64_t bytes = calls_device_code(call) && !is_tail_call(call) ? frame_bytes(call, arrays) : 0;
        if (!bytes)
            continue;
        position_before(ir, call);
        build_primitive(ir, PRIMITIVE_COUNT_STACK, ir->void_type, VALUES(constant(ir->i32, bytes)));
        position_before(ir, LLVMGetNextInstruction(call));
        take_line_of(ir, call);
        build_primitive(ir, PRIMITIVE_COUNT_STACK, ir->void_type, VALUES(constant(ir->i32, -bytes)));
    }
}

void count_recursion(struct unit *unit)
{
    FOR_EACH_OF (function, thread_functions(unit))
        if (!kernel_of(unit, function))
            count_calls(&unit->device, function);
}
