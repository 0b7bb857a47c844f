/* fusion.c: fuse multiplications into additions where nvcc and ptxas do.
 *
 * An addition or subtraction takes a product from its own block, with no barrier between, whose every user is an
 * addition or subtraction. Of two such it takes the one with fewer users, then the left.
 *
 * Needs: operands ranked by LLVM's reassociate, as nvcc's are.  Leaves: no permission to fuse anything else, so that
 * every engine and every CPU gives the same bits. */
#include "emu/lower/passes.h"
#include "emu/lower/primitives.h"

#include <stdlib.h>

static bool may_contract(LLVMValueRef instruction)
{
    return LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowContract;
}

static bool is_sum(LLVMValueRef value)
{
    return (opcode_of(value) == LLVMFAdd || opcode_of(value) == LLVMFSub) && may_contract(value);
}

/* How many sums use a product, perhaps through a negation; 0 if anything else does. */
static unsigned count_sums(LLVMValueRef product)
{
    unsigned count = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(product); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned sums = opcode_of(user) == LLVMFNeg ? count_sums(user) : is_sum(user);
        if (!sums)
            return 0;
        count += sums;
    }
    return count;
}

static bool follows_without_barrier(LLVMValueRef product, LLVMValueRef sum)
{
    if (LLVMGetInstructionParent(product) != LLVMGetInstructionParent(sum))
        return false;
    for (LLVMValueRef between = product; between != sum; between = LLVMGetNextInstruction(between))
        if (has_trait(between, IS_BARRIER))
            return false;
    return true;
}

struct fusion {
    LLVMValueRef sum, product;
    unsigned side, product_uses;
    bool negated;
};

static struct fusion consider_operand(LLVMValueRef sum, unsigned side)
{
    struct fusion fusion = {.sum = sum, .product = operand(sum, side), .side = side};
    fusion.negated = side == 1 && opcode_of(sum) == LLVMFSub;
    for (; opcode_of(fusion.product) == LLVMFNeg; fusion.product = operand(fusion.product, 0))
        fusion.negated = !fusion.negated;
    if (opcode_of(fusion.product) == LLVMFMul && may_contract(fusion.product) &&
        follows_without_barrier(fusion.product, sum))
        fusion.product_uses = count_sums(fusion.product);
    return fusion;
}

static void fuse(const struct ir *ir, const struct fusion *fusion)
{
    position_before(ir, fusion->sum);
    LLVMValueRef factor = operand(fusion->product, 0), addend = operand(fusion->sum, !fusion->side);
    if (fusion->negated)
        factor = LLVMBuildFNeg(ir->builder, factor, "");
    if (fusion->side == 0 && opcode_of(fusion->sum) == LLVMFSub)
        addend = LLVMBuildFNeg(ir->builder, addend, "");
    replace_instruction(fusion->sum,
                        build_intrinsic(ir, "llvm.fma", VALUES(factor, operand(fusion->product, 1), addend)));
}

/* All choices are made before any is carried out, since fusing changes who uses a product. */
static void fuse_in(const struct ir *ir, LLVMValueRef function)
{
    LIST(struct fusion) fusions = {0};
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        if (!is_sum(instruction))
            continue;
        struct fusion left = consider_operand(instruction, 0), right = consider_operand(instruction, 1);
        if (right.product_uses && (!left.product_uses || right.product_uses < left.product_uses))
            APPEND(&fusions, right);
        else if (left.product_uses)
            APPEND(&fusions, left);
    }
    FOR_EACH (fusion, fusions)
        fuse(ir, &fusion);
    free(fusions.items);
    free(instructions.items);
}

static LLVMValueRef forbid_contraction(const struct ir *ir, LLVMValueRef instruction)
{
    if (is_call_to(instruction, "llvm.fmuladd."))
        return build_intrinsic(ir, "llvm.fma",
                               VALUES(operand(instruction, 0), operand(instruction, 1), operand(instruction, 2)));
    /* LLVM-C can add flags but not clear them, so the operation is built anew. */
    if (LLVMIsABinaryOperator(instruction) && LLVMCanValueUseFastMathFlags(instruction))
        return build_binary(ir, opcode_of(instruction), operand(instruction, 0), operand(instruction, 1));
    return NULL;
}

void fuse_multiply_add(struct unit *unit)
{
    value_list functions = defined_functions(unit->device.module);
    if (unit->options.fuse)
        FOR_EACH (function, functions)
            fuse_in(&unit->device, function);
    rewrite_module(&unit->device, forbid_contraction);
}
