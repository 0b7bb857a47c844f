/* simplify.c: NVVM's peephole rules for floating point. Each keeps the value, but changes what can be fused.
 *
 *     a + -b * c      becomes      a - b * c           c ? x * y : x * z      becomes      x * (c ? y : z)
 *
 * They stand in for LLVM's instcombine, whose rules have changed since the version that NVVM grew from: it now moves
 * negations the other way, and turns more selects inside out. */
#include "emu/lower/front/fusion/fusion.h"

#include <math.h>
#include <stdlib.h>

static bool is_arithmetic(LLVMValueRef value)
{
    return is_sum(value) || is_plain(value, LLVMFMul) || is_plain(value, LLVMFDiv);
}

static bool commutes(LLVMValueRef value)
{
    return is_plain(value, LLVMFAdd) || is_plain(value, LLVMFMul);
}

/* The more complex operand goes on the left. */
static int complexity(LLVMValueRef value)
{
    if (is_parameter(value) || LLVMIsAArgument(value))
        return 1;
    if (!LLVMIsAInstruction(value))
        return 0;
    return is_negation(value) || LLVMIsACastInst(value) ? 2 : 3;
}

/* Signs */

static bool sheds_sign(LLVMValueRef value)
{
    return is_negation(value) || LLVMIsAConstantFP(value);
}

static bool is_never_minus_zero(LLVMValueRef value)
{
    if (LLVMIsAConstantFP(value))
        return !is_constant(value, -0.0);
    return opcode_of(value) == LLVMSIToFP || opcode_of(value) == LLVMUIToFP ||
           (is_plain(value, LLVMFAdd) && is_constant(operand(value, 1), 0));
}

/* To NVVM, -x is -0 - x. */
static bool is_difference(LLVMValueRef value)
{
    return is_plain(value, LLVMFSub) || is_negation(value);
}

static LLVMValueRef build_reversed(const struct ir *ir, LLVMValueRef difference)
{
    if (is_negation(difference))
        return build_plain(ir, LLVMFAdd, operand(difference, 0), LLVMConstNull(LLVMTypeOf(difference)));
    return build_plain(ir, LLVMFSub, operand(difference, 1), operand(difference, 0));
}

static LLVMValueRef simplify_sum(const struct ir *ir, LLVMValueRef sum)
{
    LLVMValueRef left = operand(sum, 0), right = operand(sum, 1);
    if (opcode_of(sum) == LLVMFSub && is_difference(right) && only_user(right) && is_never_minus_zero(left))
        return build_plain(ir, LLVMFAdd, left, build_reversed(ir, right));
    if (opcode_of(sum) == LLVMFSub)
        return sheds_sign(right) ? build_plain(ir, LLVMFAdd, left, build_negation(ir, right)) : NULL;
    if (is_constant(right, -0.0) || (is_constant(right, 0) && is_never_minus_zero(left)))
        return left;
    if (is_negation(left))
        return build_plain(ir, LLVMFSub, right, operand(left, 0));
    return is_negation(right) ? build_plain(ir, LLVMFSub, left, operand(right, 0)) : NULL;
}

static bool has_exact_inverse(LLVMValueRef value)
{
    int exponent;
    return LLVMIsAConstantFP(value) && fabs(frexp(number_in(value), &exponent)) == 0.5 && abs(exponent) < 126;
}

static LLVMValueRef simplify_product_or_quotient(const struct ir *ir, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    LLVMValueRef left = operand(instruction, 0), right = operand(instruction, 1);
    if (sheds_sign(left) && sheds_sign(right) && (is_negation(left) || is_negation(right)))
        return build_plain(ir, opcode, build_negation(ir, left), build_negation(ir, right));
    if (opcode == LLVMFDiv)
        return has_exact_inverse(right)
                   ? build_plain(ir, LLVMFMul, left, LLVMConstReal(LLVMTypeOf(right), 1 / number_in(right)))
                   : NULL;
    if (is_constant(right, 1))
        return left;
    if (is_constant(right, -1))
        return build_negation(ir, left);
    if (is_negation(left) && only_user(left))
        return build_negation(ir, build_plain(ir, LLVMFMul, operand(left, 0), right));
    if (is_negation(right) && only_user(right))
        return build_negation(ir, build_plain(ir, LLVMFMul, operand(right, 0), left));
    return NULL;
}

/* Widths: float code with a double constant, such as x * 0.5, stays float if that rounds alike. */

static LLVMValueRef as_float(const struct ir *ir, LLVMValueRef value)
{
    if (LLVMIsAConstantFP(value) && (float)number_in(value) == number_in(value))
        return LLVMConstReal(ir->f32, number_in(value));
    return opcode_of(value) == LLVMFPExt && LLVMTypeOf(operand(value, 0)) == ir->f32 ? operand(value, 0) : NULL;
}

static LLVMValueRef narrow(const struct ir *ir, LLVMValueRef truncation)
{
    LLVMValueRef wide = operand(truncation, 0);
    if (LLVMTypeOf(truncation) != ir->f32)
        return NULL;
    if (!only_user(wide))
        return as_float(ir, wide);
    if (is_negation(wide))
        return build_negation(ir, build_cast(ir, LLVMFPTrunc, operand(wide, 0), ir->f32));
    if (!is_arithmetic(wide))
        return as_float(ir, wide);
    LLVMValueRef left = as_float(ir, operand(wide, 0)), right = as_float(ir, operand(wide, 1));
    return left && right ? build_plain(ir, opcode_of(wide), left, right) : NULL;
}

/* Choices */

static LLVMValueRef build_with_operand(const struct ir *ir, LLVMValueRef model, unsigned side, LLVMValueRef value)
{
    if (is_negation(model))
        return build_negation(ir, value);
    return build_plain(ir, opcode_of(model), side ? operand(model, 0) : value, side ? value : operand(model, 1));
}

/* (c ? 2 : x) * 3 becomes c ? 6 : x * 3. */
static LLVMValueRef push_into_select(const struct ir *ir, LLVMValueRef instruction, unsigned side)
{
    LLVMValueRef select = operand(instruction, side), yes = operand(select, 1), no = operand(select, 2);
    if (!LLVMIsAConstantFP(yes) && !LLVMIsAConstantFP(no))
        return NULL;
    yes = build_with_operand(ir, instruction, side, yes);
    return build_select(ir, operand(select, 0), yes, build_with_operand(ir, instruction, side, no));
}

static LLVMValueRef push_into_choice(const struct ir *ir, LLVMValueRef instruction)
{
    unsigned side = !is_negation(instruction) && LLVMIsAConstantFP(operand(instruction, 0));
    LLVMValueRef choice = operand(instruction, side);
    if (!only_user(choice) || (!is_negation(instruction) && !LLVMIsAConstantFP(operand(instruction, !side))))
        return NULL;
    return opcode_of(choice) == LLVMSelect ? push_into_select(ir, instruction, side) : NULL;
}

/* c ? x + y : x - z becomes x + (c ? y : -z). */
static LLVMValueRef merge_add_and_subtract(const struct ir *ir, LLVMValueRef select, unsigned adding_arm)
{
    LLVMValueRef add = operand(select, adding_arm), subtract = operand(select, 3 - adding_arm);
    if (!is_plain(add, LLVMFAdd) || !is_plain(subtract, LLVMFSub))
        return NULL;
    LLVMValueRef common = operand(subtract, 0), arms[3];
    if (operand(add, 0) != common && operand(add, 1) != common)
        return NULL;
    arms[adding_arm] = operand(add, operand(add, 0) == common);
    arms[3 - adding_arm] = build_negation(ir, operand(subtract, 1));
    return build_plain(ir, LLVMFAdd, common, build_select(ir, operand(select, 0), arms[1], arms[2]));
}

/* c ? x * y : x * z becomes x * (c ? y : z). */
static LLVMValueRef merge_like_operations(const struct ir *ir, LLVMValueRef select)
{
    LLVMValueRef condition = operand(select, 0), yes = operand(select, 1), no = operand(select, 2);
    if (is_negation(yes) && is_negation(no))
        return build_negation(ir, build_select(ir, condition, operand(yes, 0), operand(no, 0)));
    if (!is_arithmetic(yes) || !is_plain(no, opcode_of(yes)))
        return NULL;
    for (unsigned crossed = 0; crossed <= commutes(yes); crossed++)
        for (unsigned side = 0; side < 2; side++)
            if (operand(yes, side) == operand(no, side ^ crossed)) {
                LLVMValueRef choice = build_select(ir, condition, operand(yes, !side), operand(no, !side ^ crossed));
                return crossed ? build_plain(ir, opcode_of(yes), operand(yes, side), choice)
                               : build_with_operand(ir, yes, !side, choice);
            }
    return NULL;
}

/* What an arm is made of, with the select's condition known. */
static LLVMValueRef given_condition(LLVMValueRef value, LLVMValueRef select, unsigned arm)
{
    return opcode_of(value) == LLVMSelect && operand(value, 0) == operand(select, 0) ? operand(value, arm) : value;
}

static LLVMValueRef resolve_arm(const struct ir *ir, LLVMValueRef select, unsigned arm)
{
    LLVMValueRef value = operand(select, arm);
    if (!is_arithmetic(value) || !only_user(value))
        return given_condition(value, select, arm);
    LLVMValueRef left = given_condition(operand(value, 0), select, arm);
    LLVMValueRef right = given_condition(operand(value, 1), select, arm);
    bool is_same = left == operand(value, 0) && right == operand(value, 1);
    return is_same ? value : build_plain(ir, opcode_of(value), left, right);
}

static LLVMValueRef simplify_select(const struct ir *ir, LLVMValueRef select)
{
    LLVMValueRef yes = resolve_arm(ir, select, 1), no = resolve_arm(ir, select, 2);
    if (yes != operand(select, 1) || no != operand(select, 2))
        return build_select(ir, operand(select, 0), yes, no);
    if (!only_user(operand(select, 1)) || !only_user(operand(select, 2)))
        return NULL;
    LLVMValueRef merged = merge_add_and_subtract(ir, select, 1);
    if (!merged)
        merged = merge_add_and_subtract(ir, select, 2);
    return merged ? merged : merge_like_operations(ir, select);
}

/* The same operation on every way into a block is done once, after they join, if only one operand differs. */
static LLVMValueRef simplify_phi(const struct ir *ir, LLVMValueRef phi)
{
    LLVMValueRef first = operand(phi, 0);
    if (!is_arithmetic(first) && !is_negation(first))
        return NULL;
    bool differs[2] = {false, false};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef incoming = operand(phi, i);
        if (!only_user(incoming) || opcode_of(incoming) != opcode_of(first) ||
            is_arithmetic(incoming) != is_arithmetic(first))
            return NULL;
        for (int side = 0; side < LLVMGetNumOperands(first); side++)
            differs[side] |= operand(incoming, side) != operand(first, side);
    }
    if (differs[0] && differs[1])
        return NULL;

    unsigned side = differs[1];
    LLVMValueRef merged = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        add_incoming(merged, operand(operand(phi, i), side), LLVMGetIncomingBlock(phi, i));
    position_before(ir, first_after_phis(LLVMGetInstructionParent(phi)));
    return build_with_operand(ir, first, side, merged);
}

static LLVMValueRef simplified(const struct ir *ir, LLVMValueRef instruction)
{
    position_before(ir, instruction);
    if (opcode_of(instruction) == LLVMFPTrunc)
        return narrow(ir, instruction);
    if (opcode_of(instruction) == LLVMSelect)
        return simplify_select(ir, instruction);
    if (opcode_of(instruction) == LLVMPHI)
        return simplify_phi(ir, instruction);
    if (is_negation(instruction) && sheds_sign(operand(instruction, 0)))
        return build_negation(ir, operand(instruction, 0));
    if (!is_arithmetic(instruction) && !is_negation(instruction))
        return NULL;

    if (commutes(instruction) && complexity(operand(instruction, 0)) < complexity(operand(instruction, 1)))
        swap_operands(instruction);
    LLVMValueRef pushed = push_into_choice(ir, instruction);
    if (pushed || is_negation(instruction))
        return pushed;
    return is_sum(instruction) ? simplify_sum(ir, instruction) : simplify_product_or_quotient(ir, instruction);
}

void simplify_reals(const struct ir *ir, LLVMValueRef function)
{
    enum { MOST_ROUNDS = 16 };
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        value_list instructions = instructions_of(function);
        FOR_EACH (instruction, instructions) {
            /* A replacement is simplified before its users are. */
            for (LLVMValueRef old = instruction, new;
                 is_real(old) && LLVMIsAInstruction(old) && LLVMGetFirstUse(old) && (new = simplified(ir, old));
                 old = new) {
                supersede(old, new);
                changed = true;
            }
        }
        CLEAR(&instructions);
        sweep_unused(function);
    }
}
