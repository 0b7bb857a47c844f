/* unswitching.c: keep LLVM from unswitching a loop on a condition that differs between threads, as NVVM never does.
 *
 * Leaves: a needless operation on each such condition inside its loop, for instsimplify to remove. */
#include "emu/lower/front/fusion/fusion.h"

#include "emu/lower/ir/primitives.h"

enum { DEEPEST_CONDITION = 4 };

static bool is_uniform(LLVMValueRef value, int depth)
{
    if (LLVMIsAConstant(value) || is_parameter(value))
        return true;
    if (primitive_of(value) == PRIMITIVE_READ_REGISTER)
        return constant_argument(value, 0) >= CUSHIM_BLOCK_X && constant_argument(value, 0) <= CUSHIM_GRID_SIZE_Z;
    if (depth == DEEPEST_CONDITION || !is_pure(value) || callee_of(value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_uniform(operand(value, i), depth + 1))
            return false;
    return true;
}

void hide_divergent_conditions(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (user, node->block) {
            bool chooses = opcode_of(user) == LLVMSelect || (user == terminator_of(node) && condition_of(node));
            if (!node->loop || !chooses || is_uniform(operand(user, 0), 0))
                continue;
            position_before(ir, user);
            LLVMSetOperand(user, 0, build_with_constant(ir, LLVMXor, operand(user, 0), 0));
        }
    free_cfg(&cfg);
}
