/* mbarriers.c: let the analyses see which threads agree on an mbarrier, above all by reading its parity with a load.
 *
 * The state that an arrival returns differs from lane to lane, but a wait asks only for its parity. That is the same
 * just before the arrival, since no thread may arrive in a phase before one has seen the last phase end.
 *
 * Needs: events emitted, since the checker knows mbarriers by their calls. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

/* cuda::barrier asks at each step whether it is an mbarrier, and has other code for when it is not. */
LLVMValueRef fold_space_queries(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    bool is_known = is_call_to(call, "cushim_space_of") && points_to_shared(operand(call, 0));
    return is_known ? constant(ir->i32, CUSHIM_SPACE_SHARED) : NULL;
}

value_list mbarrier_users(const struct unit *unit)
{
    value_list functions = {0};
    FOR_EACH_OF (function, defined_functions(unit->device.module)) {
        bool uses_one = false;
        FOR_EACH_IN_FUNCTION (instruction, function)
            uses_one |= is_call_to(instruction, "cushim_mbarrier_");
        if (uses_one)
            APPEND(&functions, function);
    }
    return functions;
}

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
