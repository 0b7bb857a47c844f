/* grid_sync.c: let blocks sleep at the grid barrier of NVIDIA's headers, which is a counter that they poll.
 *
 *     old = atomicAdd(counter, n);                     old = atomicAdd(counter, n); note_arrival(old, n);
 *     while (same_phase(old, *counter)) {}      to     while (rest(), same_phase(old, *counter)) {}
 *
 * The calls change no value, and a rest ends in time. Without them the barrier works too, as any other spin does.
 *
 * Needs: calls inlined and optimised, so that the counter's address is seen to come from %envreg. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

static bool is_in_workspace(LLVMValueRef address)
{
    while (HAS_OPCODE(address, LLVMGetElementPtr, LLVMIntToPtr, LLVMAdd, LLVMOr))
        address = operand(address, 0);
    return primitive_of(address) == PRIMITIVE_GRID_WORKSPACE;
}

static LLVMValueRef add_calls(const struct ir *ir, LLVMValueRef access, void *data)
{
    (void)data;
    LLVMValueRef counter = address_of(access);
    if (!counter || LLVMTypeOf(access) != ir->i32 || !is_in_workspace(counter))
        return NULL;
    if (opcode_of(access) == LLVMLoad && (is_atomic(access) || is_volatile(access)))
        build_call(ir, "cushim_grid_rest", ir->void_type, VALUES(counter));
    if (opcode_of(access) != LLVMAtomicRMW || LLVMGetAtomicRMWBinOp(access) != LLVMAtomicRMWBinOpAdd)
        return NULL;
    LLVMValueRef old = build_copy(ir, access);
    build_call(ir, "cushim_grid_note_arrival", ir->void_type, VALUES(counter, old, operand(access, 1)));
    return old;
}

void rest_at_grid_barriers(struct unit *unit)
{
    rewrite_module(&unit->device, add_calls, NULL);
}
