/* lane_loops.c: call an outlined loop for each lane, with its pointers guarded once for the whole warp.
 *
 *     cushim.loop(x, column, first, end)      becomes      if (x or column is suspect) for each lane: cushim.loop(...)
 *                                                          else for each lane: cushim.loop.trusting(...)
 *
 * The second function is a copy of the first, in which the accesses that start from those pointers get no guards. */
#include "emu/lower/ir/clone.h"
#include "emu/lower/scalar/alignment.h"
#include "emu/lower/simd/widen.h"

/* Whether one test before the loop can stand for an access's guard in every round. */
static bool find_steady_guard(const struct ir *ir, LLVMValueRef instruction, struct guard *guard)
{
    struct guard guards[MOST_ACCESSES];
    if (!address_of(instruction) || !plan_guards(ir, NULL, instruction, guards))
        return false;
    *guard = guards[0];
    return !guard->variable && (!guard->root || LLVMIsAArgument(guard->root)) &&
           (!guard->probe || LLVMIsAArgument(guard->probe));
}

static LLVMValueRef argument_for(LLVMValueRef call, LLVMValueRef parameter)
{
    unsigned index = 0;
    while (LLVMGetParam(callee_of(call), index) != parameter)
        index++;
    return operand(call, index);
}

/* In the caller's terms, where a lane's own pointer is often an offset from a common one. */
static struct guard guard_at_call(const struct widener *w, LLVMValueRef call, struct guard inner)
{
    const struct cfg *cfg = &w->region->tree.cfg;
    struct guard guard = {.demands = inner.demands};
    if (inner.root)
        guard.root = find_aligned_base(w->ir, cfg, call, argument_for(call, inner.root), 1);
    if (inner.probe)
        guard.probe = find_aligned_base(w->ir, cfg, call, argument_for(call, inner.probe),
                                        (inner.demands & CUSHIM_GUARD_ALIGNMENT_BITS) + 1);
    return guard;
}

static LLVMValueRef trusting_copy(const struct ir *ir, LLVMValueRef function, const value_list *trusted)
{
    const char *name = format_string("%s.trusting", name_of(function));
    LLVMValueRef copy = LLVMGetNamedFunction(ir->module, name);
    if (copy)
        return copy;
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(ir->builder);
    SCOPED LIST(LLVMTypeRef) types = {0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        APPEND(&types, LLVMTypeOf(LLVMGetParam(function, i)));
    copy = begin_function(ir, name, LLVMGetReturnType(LLVMGlobalGetValueType(function)), types.items, types.count);
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(ir->builder);

    SCOPED_CFG cfg = build_cfg(function);
    SCOPED struct map copies = {0};
    for (unsigned i = 0; i < types.count; i++) {
        map_put(&copies, LLVMGetParam(function, i), LLVMGetParam(copy, i));
        if (is_private_parameter(LLVMGetParam(function, i)))
            mark_private(copy, i);
    }
    clone_blocks(ir, &cfg.nodes, &copies);
    LLVMDeleteBasicBlock(entry);
    FOR_EACH (access, *trusted)
        mark_guarded(map_get(&copies, access));
    position_at_end(ir, caller);
    return copy;
}

static LLVMValueRef call_copy_in_lane(struct lane_loop *loop, LLVMValueRef call)
{
    LLVMValueRef built = repeat_in_lane(loop, call);
    set_callee(built, (LLVMValueRef)loop->data);
    return built;
}

static LLVMValueRef call_for_each_lane(struct widener *w, LLVMValueRef call, LLVMValueRef function)
{
    return for_each_lane_with(w, call, call_copy_in_lane, false, function);
}

LLVMValueRef widen_outlined_loop(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    LLVMValueRef function = callee_of(call), suspect = constant(ir->i1, false);
    SCOPED value_list trusted = {0};
    FOR_EACH_IN_FUNCTION (instruction, function) {
        struct guard guard;
        if (!find_steady_guard(ir, instruction, &guard))
            continue;
        guard = guard_at_call(w, call, guard);
        suspect = build_binary(ir, LLVMOr, suspect, build_warp_is_suspect(w, &guard));
        APPEND(&trusted, instruction);
    }
    if (!trusted.count)
        return call_for_each_lane(w, call, function);

    LLVMValueRef trusting = trusting_copy(ir, function, &trusted);
    take_line_of(ir, call);
    struct choice choice = begin_if(ir, suspect, UNLIKELY);
    begin_else(ir, &choice, call_for_each_lane(w, call, function));
    return end_if(ir, &choice, call_for_each_lane(w, call, trusting));
}
