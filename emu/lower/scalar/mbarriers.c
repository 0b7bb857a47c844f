/* mbarriers.c: read an mbarrier's parity with a load, so that the analyses see which threads agree on it.
 *
 * The state that an arrival returns differs from lane to lane, but a wait asks only for its parity. That is the same
 * just before the arrival, since no thread may arrive in a phase before one has seen the last phase end.
 *
 * Needs: events emitted, since the checker knows mbarriers by their calls. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

static LLVMValueRef build_parity(const struct ir *ir, LLVMValueRef barrier)
{
    LLVMValueRef word = build_load(ir, ir->i64, barrier);
    LLVMSetOrdering(word, LLVMAtomicOrderingAcquire);
    return build_with_constant(ir, LLVMAnd, word, 1);
}

LLVMValueRef expose_parities(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    if (is_call_to(call, "cushim_mbarrier_has_passed")) {
        LLVMValueRef parity = build_resize(ir, build_parity(ir, operand(call, 0)), ir->i32);
        return build_binary(ir, LLVMXor, parity, build_with_constant(ir, LLVMAnd, operand(call, 1), 1));
    }
    if (primitive_of(call) != PRIMITIVE_MBARRIER_ARRIVE || !LLVMGetFirstUse(call))
        return NULL;
    LLVMValueRef parity = build_parity(ir, operand(call, 0));
    return build_binary(ir, LLVMOr, build_with_constant(ir, LLVMAnd, build_copy(ir, call), ~UINT64_C(1)), parity);
}
