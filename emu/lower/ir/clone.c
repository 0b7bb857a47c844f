/* clone.c: copying blocks into another function. */
#include "emu/lower/ir/clone.h"

LLVMBasicBlockRef copy_of_block(const struct map *copies, LLVMBasicBlockRef block)
{
    LLVMValueRef copy = map_get(copies, LLVMBasicBlockAsValue(block));
    return copy ? LLVMValueAsBasicBlock(copy) : NULL;
}

LLVMValueRef copy_or_self(const struct map *copies, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(copies, value);
    return copy ? copy : value;
}

static void connect(const struct map *copies, LLVMValueRef original)
{
    LLVMValueRef copy = map_get(copies, original);
    if (opcode_of(original) != LLVMPHI) {
        for (int i = 0; i < LLVMGetNumOperands(original); i++)
            LLVMSetOperand(copy, i, copy_or_self(copies, operand(original, i)));
        return;
    }
    for (unsigned i = 0; i < LLVMCountIncoming(original); i++) {
        LLVMValueRef value = copy_or_self(copies, LLVMGetIncomingValue(original, i));
        LLVMBasicBlockRef from = copy_of_block(copies, LLVMGetIncomingBlock(original, i));
        if (from)
            add_incoming(copy, value, from);
    }
}

void clone_blocks(const struct ir *ir, const node_list *nodes, struct map *copies)
{
    FOR_EACH (node, *nodes) {
        LLVMBasicBlockRef block = new_block(ir, LLVMGetBasicBlockName(node->block));
        map_put(copies, LLVMBasicBlockAsValue(node->block), LLVMBasicBlockAsValue(block));
        position_at_end(ir, block);
        FOR_EACH_INSTRUCTION (instruction, node->block)
            if (!map_get(copies, instruction))
                map_put(copies, instruction,
                        opcode_of(instruction) == LLVMPHI ? LLVMBuildPhi(ir->builder, LLVMTypeOf(instruction), "")
                                                          : build_copy(ir, instruction));
    }
    FOR_EACH (node, *nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            connect(copies, instruction);
}

void clone_phi(const struct ir *ir, LLVMValueRef phi, struct map *copies)
{
    map_put(copies, phi, LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), ""));
    connect(copies, phi);
}
