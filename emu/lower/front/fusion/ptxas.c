/* ptxas.c: the multiply-adds that ptxas forms from the products and sums that are left in PTX.
 *
 *     p = a * b; x = p - c; y = d - p;      becomes      x = fma(a, b, -c); y = fma(-a, b, d);
 *
 * A sum takes a product that only sums use, and of two the one with fewer uses, or else the left. First come products
 * with one use, then shared ones. All must be in one block, unless a factor is a constant or a parameter.
 *
 * Needs: what NVVM fuses done.  Leaves: nothing more to fuse. */
#include "emu/lower/front/fusion/fusion.h"

#include "emu/lower/ir/primitives.h"

enum round { SINGLE_USES, SHARED_USES, ROUND_COUNT };

/* Maps each instruction to the first of its block, as ptxas sees them. */
static struct map find_leaders(const value_list *instructions)
{
    struct map leaders = {0};
    LLVMValueRef leader = NULL;
    FOR_EACH (instruction, *instructions) {
        if (!LLVMGetPreviousInstruction(instruction) || branches_in_ptxas(instruction) ||
            has_trait(instruction, IS_BARRIER))
            leader = instruction;
        map_put(&leaders, instruction, leader);
    }
    return leaders;
}

static bool needs_no_register(LLVMValueRef factor)
{
    return LLVMIsAConstant(factor) || is_parameter(without_sign(factor));
}

/* How many sums use a value, perhaps through a negation; 0 if anything else does. A null leader allows any block. */
static unsigned count_sums(const struct map *leaders, LLVMValueRef leader, LLVMValueRef value)
{
    unsigned count = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned sums = is_negation(user) ? count_sums(leaders, leader, user)
                                          : is_sum(user) && (!leader || map_get(leaders, user) == leader) &&
                                                without_sign(operand(user, 0)) != without_sign(operand(user, 1));
        if (!sums)
            return 0;
        count += sums;
    }
    return count;
}

/* Between the rounds ptxas makes a > b of a - b > 0 in floats, which gives a and b a use that is no sum. */
static bool is_compared(LLVMValueRef product)
{
    if (!has_kind(LLVMTypeOf(product), LLVMFloatTypeKind))
        return false;
    FOR_EACH_OF (sum, users_of(product))
        for (LLVMUseRef use = LLVMGetFirstUse(sum); use && opcode_of(sum) == LLVMFSub; use = LLVMGetNextUse(use))
            if (opcode_of(LLVMGetUser(use)) == LLVMFCmp && is_constant(operand(LLVMGetUser(use), 1), 0))
                return true;
    return false;
}

/* 0 if the operand cannot be fused in this round. */
static unsigned uses_of_operand(const struct map *leaders, LLVMValueRef sum, unsigned side, enum round round)
{
    LLVMValueRef product = without_sign(operand(sum, side));
    if (!is_plain(product, LLVMFMul) || (round == SHARED_USES && is_compared(product)))
        return 0;
    bool travels = needs_no_register(operand(product, 0)) || needs_no_register(operand(product, 1));
    unsigned uses = count_sums(leaders, travels ? NULL : map_get(leaders, product), product);
    return round == SINGLE_USES && uses > 1 ? 0 : uses;
}

/* Uses are counted as the round begins, but a product that has since become an addend is passed over. */
static void run_round(const struct ir *ir, const value_list *instructions, const struct map *leaders, enum round round)
{
    struct candidate {
        LLVMValueRef sum;
        unsigned uses[2];
    };
    LIST(struct candidate) candidates = {0};
    FOR_EACH (sum, *instructions)
        if (is_sum(sum))
            APPEND(&candidates,
                   {sum, {uses_of_operand(leaders, sum, 0, round), uses_of_operand(leaders, sum, 1, round)}});
    FOR_EACH (each, candidates) {
        unsigned left = uses_of_operand(leaders, each.sum, 0, round) ? each.uses[0] : 0;
        unsigned right = uses_of_operand(leaders, each.sum, 1, round) ? each.uses[1] : 0;
        if (left || right)
            supersede(each.sum, build_fused(ir, each.sum, !left || (right && right < left)));
    }
    CLEAR(&candidates);
}

/* A square has no sign to take off. */
static LLVMValueRef drop_magnitude(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)ir, (void)data;
    LLVMValueRef square = is_call_to(call, "llvm.fabs.") ? operand(call, 0) : NULL;
    return square && is_plain(square, LLVMFMul) && operand(square, 0) == operand(square, 1) ? square : NULL;
}

void contract_as_ptxas(const struct ir *ir, LLVMValueRef function)
{
    rewrite_function(ir, function, drop_magnitude, NULL);
    value_list instructions = instructions_of(function);
    struct map leaders = find_leaders(&instructions);
    for (enum round round = SINGLE_USES; round < ROUND_COUNT; round++)
        run_round(ir, &instructions, &leaders, round);
    map_clear(&leaders);
    CLEAR(&instructions);
    sweep_unused(function);
}
