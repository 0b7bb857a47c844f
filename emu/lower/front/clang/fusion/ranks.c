/* ranks.c: order the operands of sums and products as NVVM's reassociation does.
 *
 *     x = load; y = load; y * y + x * x      becomes      x * x + y * y
 *
 * A load, call or phi ranks by its place in the function, and arithmetic one above its highest operand. The lower rank
 * goes on the left, which decides the product that a * b + c * d fuses. */
#include "emu/lower/front/fusion/fusion.h"

enum { BLOCK_SHIFT = 16 };

static uintptr_t rank_of(struct map *ranks, LLVMValueRef value)
{
    uintptr_t rank = value ? (uintptr_t)map_get(ranks, value) : 0;
    if (rank || !LLVMIsAInstruction(value))
        return rank;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        uintptr_t below = rank_of(ranks, operand(value, i));
        rank = below > rank ? below : rank;
    }
    rank += !is_negation(value) || !rank;
    map_put(ranks, value, (void *)rank);
    return rank;
}

static void rank_fixed_values(LLVMValueRef function, const struct cfg *cfg, struct map *ranks)
{
    uintptr_t parameter_rank = 2;
    for (LLVMValueRef argument = LLVMGetFirstParam(function); argument; argument = LLVMGetNextParam(argument))
        map_put(ranks, argument, (void *)++parameter_rank);
    FOR_EACH (node, cfg->nodes) {
        uintptr_t rank = (node->index + 1) << BLOCK_SHIFT;
        FOR_EACH_INSTRUCTION (instruction, node->block)
            if (is_parameter(instruction))
                map_put(ranks, instruction, (void *)++parameter_rank);
            else if (!is_operator(instruction))
                map_put(ranks, instruction, (void *)++rank);
    }
}

/* x + y * -2 becomes x - y * 2, and x - y * -2 becomes x + y * 2. */
static void make_constant_positive(const struct ir *ir, LLVMValueRef product)
{
    LLVMValueRef sum = only_user(product), factor = operand(product, 1);
    if (!sum || !is_sum(sum) || !LLVMIsAConstantFP(factor) || !(number_in(factor) < 0))
        return;
    bool subtracts = opcode_of(sum) == LLVMFSub;
    if (subtracts && operand(sum, 1) != product)
        return;
    position_before(ir, sum);
    LLVMSetOperand(product, 1, build_negation(ir, factor));
    supersede(sum, build_plain(ir, subtracts ? LLVMFAdd : LLVMFSub, operand(sum, operand(sum, 0) == product), product));
}

void rank_operands(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    struct map ranks = {0};
    rank_fixed_values(function, &cfg, &ranks);
    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block) {
            rank_of(&ranks, instruction); /* in order, which keeps the recursion shallow */
            if (is_plain(instruction, LLVMFMul))
                make_constant_positive(ir, instruction);
            if ((is_plain(instruction, LLVMFAdd) || is_plain(instruction, LLVMFMul)) &&
                !LLVMIsAConstant(operand(instruction, 1)) &&
                rank_of(&ranks, operand(instruction, 1)) < rank_of(&ranks, operand(instruction, 0)))
                swap_operands(instruction);
        }
    map_clear(&ranks);
    free_cfg(&cfg);
    sweep_unused(function);
}
