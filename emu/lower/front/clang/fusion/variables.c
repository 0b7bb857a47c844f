/* variables.c: turn variables into phis in the order that NVVM does.
 *
 * That order ranks them, and so decides what a * x + b * y fuses. mem2reg derives it from the list of all variables,
 * which is nvcc's but for those in which clang remembers where a scope's clean-up leads. */
#include "emu/lower/front/fusion/fusion.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

static bool is_cleanup_destination(const struct ir *ir, LLVMValueRef variable)
{
    if (opcode_of(variable) != LLVMAlloca || LLVMGetAllocatedType(variable) != ir->i32)
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool sets = opcode_of(user) == LLVMStore && LLVMIsAConstantInt(operand(user, 0));
        LLVMValueRef reader = opcode_of(user) == LLVMLoad ? only_user(user) : NULL;
        if (!sets && !LLVMIsASwitchInst(reader))
            return false;
    }
    return LLVMGetFirstUse(variable);
}

void promote_variables(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    value_list functions = defined_functions(ir->module), pins = {0};
    FOR_EACH (function, functions)
        FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
            if (is_cleanup_destination(ir, instruction)) {
                position_before(ir, LLVMGetNextInstruction(instruction));
                APPEND(&pins, LLVMBuildPtrToInt(ir->builder, instruction, ir->i64, ""));
            }
    run_passes(NULL, ir->module, "mem2reg");
    FOR_EACH (pin, pins)
        LLVMInstructionEraseFromParent(pin);
}
