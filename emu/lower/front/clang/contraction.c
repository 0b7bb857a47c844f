/* contraction.c: the multiply-adds that NVVM's code generator forms, which appear in PTX as fma.rn.
 *
 *     a * b + c * d      becomes      fma(a, b, c * d)           a - b * 3      becomes      fma(b, -3, a)
 *
 * It works on a block at a time, from the last instruction to the first. An addition takes a product that at most four
 * additions, and nothing else, use: the left operand's if it can. Subtractions are left to ptxas, unless their sign can
 * cancel or move into a constant that the block uses once.
 *
 * Leaves: other sums and products for fusion/ptxas.c. */
#include "emu/lower/front/fusion/fusion.h"

enum { MOST_USES = 4, DEEPEST_SIGN = 6 };
enum negation { COSTS, IS_FREE, SAVES };

struct generator {
    const struct ir *ir;
    LLVMBasicBlockRef block;
    struct map shared_constants;
};

static bool is_local(const struct generator *g, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == g->block;
}

static enum negation cost_of_negating(const struct generator *g, LLVMValueRef value, int depth)
{
    if (LLVMIsAConstantFP(value))
        return map_get(&g->shared_constants, value) ? COSTS : IS_FREE;
    if (!is_local(g, value))
        return COSTS;
    if (is_negation(value))
        return SAVES;
    if (!only_user(value) || depth > DEEPEST_SIGN || !(is_plain(value, LLVMFMul) || is_plain(value, LLVMFDiv)))
        return COSTS;
    enum negation left = cost_of_negating(g, operand(value, 0), depth + 1);
    return left != COSTS ? left : cost_of_negating(g, operand(value, 1), depth + 1);
}

static enum negation cost_at(const struct generator *g, LLVMValueRef user, unsigned side)
{
    return cost_of_negating(g, operand(user, side), 0);
}

/* The negation of an operand, which must cost nothing. It stands where the operand does. */
static LLVMValueRef build_negated(const struct generator *g, LLVMValueRef user, unsigned side)
{
    LLVMValueRef value = operand(user, side);
    if (LLVMIsAConstantFP(value) || is_negation(value))
        return build_negation(g->ir, value);
    LLVMValueRef operands[] = {operand(value, 0), operand(value, 1)};
    unsigned inner_side = cost_at(g, value, 0) == COSTS;
    operands[inner_side] = build_negated(g, value, inner_side);
    position_before(g->ir, value);
    LLVMValueRef negated = build_plain(g->ir, opcode_of(value), operands[0], operands[1]);
    position_before(g->ir, user);
    return negated;
}

static bool is_fusible(const struct generator *g, LLVMValueRef product)
{
    if (!is_plain(product, LLVMFMul) || !is_local(g, product))
        return false;
    unsigned uses = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(product); use; use = LLVMGetNextUse(use))
        if (++uses > MOST_USES || !is_plain(LLVMGetUser(use), LLVMFAdd) || !is_local(g, LLVMGetUser(use)))
            return false;
    return true;
}

static LLVMValueRef build_doubled(const struct generator *g, LLVMValueRef product)
{
    return build_plain(g->ir, LLVMFAdd, operand(product, 0), operand(product, 0));
}

static LLVMValueRef combine_addition(const struct generator *g, LLVMValueRef sum)
{
    for (unsigned side = 2; side-- > 0;)
        if (cost_at(g, sum, side) == SAVES)
            return build_plain(g->ir, LLVMFSub, operand(sum, !side), build_negated(g, sum, side));
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef term = operand(sum, side);
        if (is_plain(term, LLVMFMul) && is_local(g, term) && only_user(term) && is_constant(operand(term, 1), -2))
            return build_plain(g->ir, LLVMFSub, operand(sum, !side), build_doubled(g, term));
    }
    for (unsigned side = 0; side < 2; side++)
        if (is_fusible(g, operand(sum, side)))
            return build_fused(g->ir, sum, side);
    return NULL;
}

static LLVMValueRef combine_product(const struct generator *g, LLVMValueRef product)
{
    if (is_constant(operand(product, 1), 2))
        return build_doubled(g, product);
    enum negation left = cost_at(g, product, 0), right = cost_at(g, product, 1);
    if (left == COSTS || right == COSTS || (left != SAVES && right != SAVES))
        return NULL;
    LLVMValueRef first = build_negated(g, product, 0);
    return build_plain(g->ir, LLVMFMul, first, build_negated(g, product, 1));
}

static LLVMValueRef combined(const struct generator *g, LLVMValueRef value)
{
    if (!is_local(g, value) || !LLVMGetFirstUse(value) || !is_real(value) || opcode_of(value) == LLVMPHI)
        return NULL;
    position_before(g->ir, value);
    if (is_plain(value, LLVMFAdd))
        return combine_addition(g, value);
    if (is_plain(value, LLVMFSub) && cost_at(g, value, 1) != COSTS)
        return build_plain(g->ir, LLVMFAdd, operand(value, 0), build_negated(g, value, 1));
    if (is_negation(value) && cost_at(g, value, 0) != COSTS)
        return build_negated(g, value, 0);
    return is_plain(value, LLVMFMul) ? combine_product(g, value) : NULL;
}

static struct map find_shared_constants(const value_list *instructions)
{
    struct map seen = {0}, shared = {0};
    FOR_EACH (instruction, *instructions)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            if (LLVMIsAConstantFP(operand(instruction, i)) && !set_add(&seen, operand(instruction, i)))
                set_add(&shared, operand(instruction, i));
    map_clear(&seen);
    return shared;
}

static void combine_block(const struct ir *ir, LLVMBasicBlockRef block)
{
    value_list instructions = last_first(block);
    struct generator generator = {ir, block, find_shared_constants(&instructions)};
    FOR_EACH (instruction, instructions)
        for (LLVMValueRef old = instruction, next; (next = combined(&generator, old)); old = next)
            supersede(old, next);
    map_clear(&generator.shared_constants);
    CLEAR(&instructions);
}

void contract_as_nvvm(const struct ir *ir, LLVMValueRef function)
{
    /* The generator goes over the code again after legalising it. */
    for (int round = 0; round < 2; round++) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
            combine_block(ir, block);
        sweep_unused(function);
    }
}
