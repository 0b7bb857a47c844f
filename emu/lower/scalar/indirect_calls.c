/* indirect_calls.c: turn each call through a pointer into direct calls of the functions that it may reach.
 *
 *     r = p(x)      to      if (p == f) r = f(x); else if (p == g) r = g(x); else r = p(x);
 *
 * A warp then runs each target once, under the mask of the lanes that chose it. The targets are the functions of the
 * call's type whose address is taken. What is left is a stray call, which no correct program makes.
 *
 * Needs: fusion decided, since nvcc sees through no such call; all of the program's device code in the module. */
#include "emu/lower/scalar/indirect_calls.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/tuning.h"
#include "emu/lower/passes.h"

#define ADDRESS_ATTRIBUTE "cushim-address"

value_list calls_of(LLVMValueRef function)
{
    value_list calls = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (is_callee(use))
            APPEND(&calls, LLVMGetUser(use));
    return calls;
}

void set_address(LLVMValueRef function, LLVMValueRef address)
{
    SCOPED value_list calls = calls_of(function);
    LLVMReplaceAllUsesWith(function, address);
    FOR_EACH (call, calls)
        set_callee(call, function);
    add_string_attribute(function, ADDRESS_ATTRIBUTE, name_of(address));
}

/* What a pointer to it holds; null if none can. */
static LLVMValueRef address_of_function(const struct ir *ir, LLVMValueRef function)
{
    const char *name = attribute_text(function, ADDRESS_ATTRIBUTE);
    return name ? LLVMGetNamedGlobal(ir->module, name) : is_address_taken(function) ? function : NULL;
}

static LLVMValueRef build_arm(const struct ir *ir, LLVMValueRef call, LLVMValueRef callee, LLVMValueRef result,
                              LLVMBasicBlockRef next)
{
    LLVMValueRef copy = build_copy(ir, call);
    set_callee(copy, callee);
    if (result)
        add_incoming(result, copy, LLVMGetInsertBlock(ir->builder));
    LLVMBuildBr(ir->builder, next);
    return copy;
}

static void promote(const struct ir *ir, LLVMValueRef call, const value_list *targets)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    bool is_resolved = has_mark(callee, RESOLVES);
    LLVMValueRef pointer = is_resolved ? operand(callee, 0) : callee;
    end_block_at(ir, call);
    LLVMValueRef jump = LLVMGetNextInstruction(call);
    LLVMBasicBlockRef next = LLVMGetSuccessor(jump, 0);
    position_before(ir, LLVMGetFirstInstruction(next));
    LLVMValueRef result = LLVMGetFirstUse(call) ? LLVMBuildPhi(ir->builder, LLVMTypeOf(call), "") : NULL;
    LLVMInstructionEraseFromParent(jump);

    position_at_end(ir, LLVMGetInstructionParent(call));
    FOR_EACH (target, *targets) {
        LLVMBasicBlockRef yes = new_block(ir, "target"), no = new_block(ir, "other");
        take_line_of(ir, call);
        LLVMBuildCondBr(ir->builder, build_compare(ir, LLVMIntEQ, pointer, address_of_function(ir, target)), yes, no);
        position_at_end(ir, yes);
        take_line_of(ir, call);
        mark_call(build_arm(ir, call, target, result, next), PROMOTED);
        position_at_end(ir, no);
    }
    take_line_of(ir, call);
    mark_call(build_arm(ir, call, is_resolved ? build_copy(ir, callee) : callee, result, next), STRAY);
    replace_instruction(call, result);
    if (is_resolved && !LLVMGetFirstUse(callee))
        LLVMInstructionEraseFromParent(callee);
}

void promote_indirect_calls(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    SCOPED value_list addressed = {0}, calls = {0};
    FOR_EACH_OF (function, defined_functions(ir->module)) {
        if (!kernel_of(unit, function) && address_of_function(ir, function))
            APPEND(&addressed, function);
        FOR_EACH_IN_FUNCTION (instruction, function)
            if (calls_device_code(instruction) && !callee_of(instruction))
                APPEND(&calls, instruction);
    }
    FOR_EACH (call, calls) {
        SCOPED value_list targets = {0};
        FOR_EACH (function, addressed)
            if (LLVMGlobalGetValueType(function) == LLVMGetCalledFunctionType(call))
                APPEND(&targets, function);
        if (targets.count <= MOST_PROMOTED_TARGETS)
            promote(ir, call, &targets);
    }
}
