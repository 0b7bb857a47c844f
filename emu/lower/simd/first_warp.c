/* first_warp.c: find the regions in which only a block's first thread does anything, so that its warp runs them alone.
 *
 *     __syncthreads();
 *     if (threadIdx.x == 0) meet_other_blocks();     the other warps would only test and suspend
 *     __syncthreads();
 *
 * Every barrier of a grid has this form, and may cost as much as a light block's work otherwise.
 *
 * Needs: regions with shapes.  Leaves: the IR unchanged. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/parameters.h"
#include "emu/lower/simd/block.h"

static bool is_rank(const struct geometry *geometry, LLVMValueRef value)
{
    if (primitive_of(value) != PRIMITIVE_READ_REGISTER)
        return false;
    bool is_one_row = fixed_size(geometry, 1) == 1 && fixed_size(geometry, 2) == 1;
    return constant_argument(value, 0) == CUSHIM_THREAD_RANK ||
           (constant_argument(value, 0) == CUSHIM_THREAD_X && is_one_row);
}

/* Whether the one way into a node is where a rank has been found to be 0. */
static bool admits_only_first(const struct geometry *geometry, const struct node *node)
{
    LLVMValueRef test = node->predecessors.count == 1 ? condition_of(node->predecessors.items[0]) : NULL;
    if (!test || opcode_of(test) != LLVMICmp || !is_rank(geometry, operand(test, 0)) ||
        !LLVMIsAConstantInt(operand(test, 1)) || !LLVMIsNull(operand(test, 1)))
        return false;
    LLVMValueRef branch = terminator_of(node->predecessors.items[0]);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    return opcode_of(branch) == LLVMBr && (predicate == LLVMIntEQ || predicate == LLVMIntNE) &&
           LLVMGetSuccessor(branch, predicate == LLVMIntEQ) != node->block;
}

static bool is_for_first(const struct geometry *geometry, const struct node *node)
{
    while (node && !admits_only_first(geometry, node))
        node = node->dominator;
    return node;
}

/* Whether nothing changes if only the first warp does it. */
static bool needs_one_warp(const struct version *version, LLVMValueRef instruction)
{
    switch (primitive_of(instruction)) {
    case PRIMITIVE_GRID_BARRIER: /* which only the first thread may call */
    case PRIMITIVE_SLOT_LOAD:
    case PRIMITIVE_BARRIER_VOTES:
        return true;
    case PRIMITIVE_SLOT_STORE:
        return is_idle_slot_store(instruction) ||
               version->slots.items[constant_argument(instruction, 0)].shape.level == PER_BLOCK;
    case PRIMITIVE_SUSPEND:
        return LLVMIsAConstantInt(operand(instruction, 1)) && LLVMIsNull(operand(instruction, 1));
    default:
        break;
    }
    if (opcode_of(instruction) == LLVMCall)
        return has_trait(instruction, IS_PURE) || is_pure_call(instruction);
    if (opcode_of(instruction) == LLVMLoad)
        return all_roots_are(address_of(instruction), is_parameter_buffer);
    return !address_of(instruction) && opcode_of(instruction) != LLVMFence;
}

bool needs_only_first_warp(const struct widener *w, const struct region *region)
{
    /* Otherwise each warp must note which of its lanes have suspended, and where. */
    if (w->state->arriving || w->version->regions.count == 1)
        return false;
    SCOPED_CFG cfg = build_cfg(region->function);
    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            if (!needs_one_warp(w->version, instruction) && !is_for_first(&w->version->geometry, node))
                return false;
    return true;
}
