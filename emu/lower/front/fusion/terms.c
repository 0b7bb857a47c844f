/* terms.c: recognising and building the sums, products and negations that the stages of fusion work on. */
#include "emu/lower/front/fusion/fusion.h"

#include "emu/lower/ir/parameters.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/scalar/division.h"

bool is_real(LLVMValueRef value)
{
    return has_kind(LLVMTypeOf(value), LLVMFloatTypeKind) || has_kind(LLVMTypeOf(value), LLVMDoubleTypeKind);
}

bool is_plain(LLVMValueRef value, LLVMOpcode opcode)
{
    return opcode_of(value) == opcode && LLVMCanValueUseFastMathFlags(value) &&
           (LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract);
}

bool is_sum(LLVMValueRef value)
{
    return is_plain(value, LLVMFAdd) || is_plain(value, LLVMFSub);
}

bool is_negation(LLVMValueRef value)
{
    return opcode_of(value) == LLVMFNeg;
}

bool is_constant(LLVMValueRef value, double number)
{
    return LLVMIsAConstantFP(value) && value == LLVMConstReal(LLVMTypeOf(value), number);
}

LLVMValueRef without_sign(LLVMValueRef value)
{
    while (is_negation(value))
        value = operand(value, 0);
    return value;
}

value_list last_first(LLVMBasicBlockRef block)
{
    value_list instructions = {0};
    for (LLVMValueRef each = LLVMGetLastInstruction(block); each && opcode_of(each) != LLVMPHI;
         each = LLVMGetPreviousInstruction(each))
        APPEND(&instructions, each);
    return instructions;
}

bool is_parameter(LLVMValueRef value)
{
    if (opcode_of(value) != LLVMLoad)
        return false;
    LLVMValueRef base = operand(value, 0);
    while (opcode_of(base) == LLVMGetElementPtr && LLVMIsAConstant(operand(base, LLVMGetNumOperands(base) - 1)))
        base = operand(base, 0);
    return LLVMIsAArgument(base) && is_parameter_buffer(base);
}

bool is_pure(LLVMValueRef value)
{
    if (LLVMIsABinaryOperator(value))
        return !may_trap_on_division(value);
    if (callee_of(value))
        return has_trait(value, IS_PURE) ||
               find_attribute(callee_of(value), LLVMAttributeFunctionIndex, "speculatable");
    return HAS_OPCODE(value, LLVMFNeg, LLVMSelect, LLVMGetElementPtr, LLVMExtractValue, LLVMInsertValue) ||
           LLVMIsACastInst(value) || LLVMIsACmpInst(value);
}

bool branches_in_ptxas(LLVMValueRef instruction)
{
    return opcode_of(instruction) == LLVMFDiv || is_call_to(instruction, "llvm.sqrt.");
}

bool share_block(LLVMValueRef first, LLVMValueRef second)
{
    return LLVMIsAInstruction(first) && LLVMIsAInstruction(second) &&
           LLVMGetInstructionParent(first) == LLVMGetInstructionParent(second);
}

LLVMValueRef build_plain(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right)
{
    LLVMValueRef result = build_binary(ir, opcode, left, right);
    if (LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    return result;
}

LLVMValueRef build_negation(const struct ir *ir, LLVMValueRef value)
{
    return is_negation(value) ? operand(value, 0) : LLVMBuildFNeg(ir->builder, value, "");
}

LLVMValueRef build_fused(const struct ir *ir, LLVMValueRef sum, unsigned side)
{
    position_before(ir, sum);
    LLVMValueRef product = operand(sum, side), addend = operand(sum, !side);
    bool subtracts = opcode_of(sum) == LLVMFSub, is_negated = subtracts && side == 1;
    for (; is_negation(product); product = operand(product, 0))
        is_negated = !is_negated;
    LLVMValueRef factor = operand(product, 0);
    if (is_negated)
        factor = build_negation(ir, factor);
    if (subtracts && side == 0)
        addend = build_negation(ir, addend);
    return build_intrinsic(ir, "llvm.fma", VALUES(factor, operand(product, 1), addend));
}

static bool is_unused_arithmetic(LLVMValueRef value)
{
    return (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
            HAS_OPCODE(value, LLVMFNeg, LLVMSelect, LLVMPHI)) &&
           !LLVMGetFirstUse(value);
}

static void release_operands(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef old = operand(instruction, i);
        LLVMSetOperand(instruction, i, LLVMGetPoison(LLVMTypeOf(old)));
        if (is_unused_arithmetic(old))
            release_operands(old);
    }
}

void supersede(LLVMValueRef instruction, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(instruction, replacement);
    release_operands(instruction);
}

void sweep_unused(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    for (size_t i = instructions.count; i-- > 0;)
        if (is_unused_arithmetic(instructions.items[i]))
            LLVMInstructionEraseFromParent(instructions.items[i]);
    CLEAR(&instructions);
}
