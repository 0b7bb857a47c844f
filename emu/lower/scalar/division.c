/* division.c: divide integers as a GPU does, which never traps.
 *
 * Needs: the code optimised, which could no longer turn a guarded division into shifts and multiplications. */
#include "emu/lower/scalar/division.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/passes.h"

bool may_trap_on_division(LLVMValueRef instruction)
{
    if (!HAS_OPCODE(instruction, LLVMUDiv, LLVMSDiv, LLVMURem, LLVMSRem))
        return false;
    LLVMValueRef divisor = operand(instruction, 1);
    return !LLVMIsAConstantInt(divisor) || LLVMIsNull(divisor) || divisor == LLVMConstAllOnes(LLVMTypeOf(divisor));
}

/* CPUs have no vector division of integers, but a double holds any quotient of 32-bit ones exactly enough. */
static LLVMValueRef divide_as_reals(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor)
{
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMTypeRef type = LLVMTypeOf(dividend), reals = LLVMVectorType(ir->f64, LLVMGetVectorSize(type));
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef ratio =
        build_binary(ir, LLVMFDiv, build_cast(ir, to_real, dividend, reals), build_cast(ir, to_real, divisor, reals));
    LLVMValueRef quotient = build_cast(ir, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, type);
    if (opcode == LLVMUDiv || opcode == LLVMSDiv)
        return quotient;
    return build_binary(ir, LLVMSub, dividend, build_binary(ir, LLVMMul, quotient, divisor));
}

LLVMValueRef build_safe_division(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef zero = LLVMConstNull(type), all_ones = LLVMConstAllOnes(type);
    LLVMValueRef by_zero = build_compare(ir, LLVMIntEQ, divisor, zero), awkward = by_zero;
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        LLVMValueRef by_minus_one = build_compare(ir, LLVMIntEQ, divisor, all_ones);
        awkward = build_binary(ir, LLVMOr, by_zero, by_minus_one);
        dividend = build_select(ir, by_minus_one, build_binary(ir, LLVMSub, zero, dividend), dividend);
    }
    divisor = build_select(ir, awkward, constant(type, 1), divisor);
    bool as_reals = has_kind(type, LLVMVectorTypeKind) && integer_bits(LLVMGetElementType(type)) <= 32;
    LLVMValueRef result =
        as_reals ? divide_as_reals(ir, opcode, dividend, divisor) : build_binary(ir, opcode, dividend, divisor);
    return build_select(ir, by_zero, all_ones, result);
}

static LLVMValueRef guard_division(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (!may_trap_on_division(instruction))
        return NULL;
    return build_safe_division(ir, opcode_of(instruction), operand(instruction, 0), operand(instruction, 1));
}

void guard_divisions(struct unit *unit)
{
    FOR_EACH_OF (function, thread_functions(unit))
        rewrite_function(&unit->device, function, guard_division, NULL);
}
