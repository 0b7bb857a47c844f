/* branches.c: turn short branches into selects where NVVM does, since only what shares a block is fused.
 *
 *     p = a * b; if (c) p = p + d;      becomes      p = a * b; p = c ? p + d : p;
 *
 * The limits are measured from nvcc's PTX.
 *
 * Leaves: the emptied arms for simplifycfg to delete. */
#include "emu/lower/front/fusion/fusion.h"

enum { MOST_PHIS = 3, LONGEST_CHAIN = 5, MOST_ACCEPTED_BEFORE = 3 };

/* A branch whose sides join at once. A side without an arm is the head itself. */
struct diamond {
    const struct node *head, *sides[2], *join;
    struct map accepted; /* the instructions that may run on both sides */
};

static bool is_cheap(LLVMValueRef instruction)
{
    return is_operator(instruction) && opcode_of(instruction) != LLVMFDiv;
}

static bool is_in_arm(const struct diamond *diamond, LLVMValueRef value)
{
    LLVMBasicBlockRef block = LLVMIsAInstruction(value) ? LLVMGetInstructionParent(value) : NULL;
    return block != diamond->head->block && (block == diamond->sides[0]->block || block == diamond->sides[1]->block);
}

/* NVVM counts an instruction only when it has accepted the operands, so the last chain that it follows is free. */
static bool accept(struct diamond *diamond, LLVMValueRef value, int depth)
{
    if (!is_in_arm(diamond, value) || map_get(&diamond->accepted, value))
        return true;
    if (!is_cheap(value) || depth == LONGEST_CHAIN || diamond->accepted.count > MOST_ACCEPTED_BEFORE)
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!accept(diamond, operand(value, i), depth + 1))
            return false;
    return set_add(&diamond->accepted, value);
}

static bool comes_before(const struct node *first, const struct node *second)
{
    LLVMBasicBlockRef block = first->block;
    while (block && block != second->block)
        block = LLVMGetNextBasicBlock(block);
    return block;
}

static bool are_identical(LLVMValueRef first, LLVMValueRef second)
{
    LLVMOpcode opcode = opcode_of(first);
    if (!opcode || opcode_of(second) != opcode || LLVMTypeOf(first) != LLVMTypeOf(second) ||
        LLVMGetNumOperands(first) != LLVMGetNumOperands(second) || is_plain(first, opcode) != is_plain(second, opcode))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(first); i++)
        if (operand(first, i) != operand(second, i))
            return false;
    return is_plain(first, opcode) || is_negation(first);
}

/* As when GVN has copied into one arm what the other and the code after them compute. */
static bool starts_with_redundancy(const struct diamond *diamond)
{
    LLVMValueRef phi = LLVMGetFirstInstruction(diamond->join->block);
    return opcode_of(phi) == LLVMPHI &&
           are_identical(incoming_from(phi, diamond->sides[0]->block), incoming_from(phi, diamond->sides[1]->block));
}

/* Phi by phi, and for each the arms in the source's order, unless a phi of GVN's has reversed that. */
static bool is_short(struct diamond *diamond)
{
    bool is_reversed = comes_before(diamond->sides[0], diamond->sides[1]) == starts_with_redundancy(diamond);
    int phis = 0;
    FOR_EACH_PHI (phi, diamond->join) {
        LLVMValueRef first = incoming_from(phi, diamond->sides[is_reversed]->block);
        LLVMValueRef last = incoming_from(phi, diamond->sides[!is_reversed]->block);
        phis += first != last;
        if (phis > MOST_PHIS || !accept(diamond, first, 0) || !accept(diamond, last, 0))
            return false;
    }
    for (unsigned side = 0; side < 2; side++)
        FOR_EACH_INSTRUCTION (instruction, diamond->sides[side]->block)
            if (is_in_arm(diamond, instruction) && !LLVMIsATerminatorInst(instruction) &&
                !map_get(&diamond->accepted, instruction))
                return false;
    /* Where other ways join too, only one instruction may be skipped. */
    return diamond->join->predecessors.count == 2 ||
           (diamond->accepted.count == 1 && (diamond->sides[0] == diamond->head || diamond->sides[1] == diamond->head));
}

static bool find_diamond(const struct node *head, struct diamond *diamond)
{
    if (!LLVMIsABranchInst(terminator_of(head)) || head->successors.count != 2)
        return false;
    const struct node *ends[2];
    for (unsigned side = 0; side < 2; side++) {
        const struct node *next = head->successors.items[side];
        bool is_arm = next->predecessors.count == 1 && next->successors.count == 1;
        diamond->sides[side] = is_arm ? next : head;
        ends[side] = is_arm ? next->successors.items[0] : next;
    }
    diamond->head = head;
    diamond->join = ends[0];
    return ends[0] == ends[1] && diamond->sides[0] != diamond->sides[1] && !is_back_edge(head, ends[0]);
}

static void convert(const struct ir *ir, const struct diamond *diamond)
{
    LLVMValueRef branch = terminator_of(diamond->head);
    for (unsigned side = 0; side < 2; side++) {
        const struct node *arm = diamond->sides[side];
        while (arm != diamond->head && LLVMGetFirstInstruction(arm->block) != terminator_of(arm))
            move_before(ir, LLVMGetFirstInstruction(arm->block), branch);
    }
    position_before(ir, branch);
    FOR_EACH_PHI (phi, diamond->join) {
        unsigned yes = incoming_index(phi, diamond->sides[0]->block),
                 no = incoming_index(phi, diamond->sides[1]->block);
        if (operand(phi, yes) == operand(phi, no))
            continue;
        LLVMValueRef select = build_select(ir, LLVMGetCondition(branch), operand(phi, yes), operand(phi, no));
        LLVMSetOperand(phi, yes, select);
        LLVMSetOperand(phi, no, select);
    }
    LLVMSetCondition(branch, constant(ir->i1, true));
}

void convert_branches(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes) {
        struct diamond diamond = {0};
        if (find_diamond(node, &diamond) && is_short(&diamond))
            convert(ir, &diamond);
        map_clear(&diamond.accepted);
    }
    free_cfg(&cfg);
}

static bool join_in_phi(LLVMValueRef first, LLVMValueRef second)
{
    for (LLVMUseRef use = LLVMGetFirstUse(first); use; use = LLVMGetNextUse(use))
        for (int i = 0; opcode_of(LLVMGetUser(use)) == LLVMPHI && i < LLVMGetNumOperands(LLVMGetUser(use)); i++)
            if (operand(LLVMGetUser(use), i) == second)
                return true;
    return false;
}

static void hoist(const struct ir *ir, LLVMValueRef function, bool must_join)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes) {
        struct node **arms = node->successors.items;
        if (node->successors.count != 2 || arms[0]->predecessors.count != 1 || arms[1]->predecessors.count != 1)
            continue;
        for (;;) {
            LLVMValueRef first = LLVMGetFirstInstruction(arms[0]->block),
                         second = LLVMGetFirstInstruction(arms[1]->block);
            if (!are_identical(first, second) || (must_join && !join_in_phi(first, second)))
                break;
            move_before(ir, first, terminator_of(node));
            replace_instruction(second, first);
        }
    }
    free_cfg(&cfg);
}

void hoist_common_starts(const struct ir *ir, LLVMValueRef function)
{
    hoist(ir, function, false);
}

void hoist_redundant_starts(const struct ir *ir, LLVMValueRef function)
{
    hoist(ir, function, true);
}
