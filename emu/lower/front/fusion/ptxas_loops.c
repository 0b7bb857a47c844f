/* ptxas_loops.c: unroll a short loop as ptxas does, if that changes what is fused.
 *
 *     for (; i < n; i++) body;      becomes      while (four more fit) { body; body; body; body; } ... and so for two
 *
 * ptxas runs four iterations at a time while it can, then two, then one, and fuses only within such a group. It takes
 * a loop of one block with a counter, even one that NVVM has unrolled already. One that may end early, and has few
 * iterations at most, it unrolls whole.
 *
 * Needs: loops in LCSSA form, with preheaders. */
#include "emu/lower/front/fusion/fusion.h"

#include "emu/lower/ir/clone.h"
#include "emu/lower/ir/loop_hints.h"

enum { LONGEST_BODY = 18, LARGEST_GROUP = 4, MOST_FIXED_TRIPS = 8 };

struct short_loop {
    LLVMBasicBlockRef before, body, after;
    LLVMValueRef branch;
    bool exits_if_true;
};

/* Whether a value follows from counters with constant steps, and so can be known for iterations to come. */
static bool is_counted(const struct short_loop *loop, LLVMValueRef value)
{
    if (!share_block(value, loop->branch))
        return true;
    if (opcode_of(value) == LLVMPHI) {
        LLVMValueRef next = incoming_from(value, loop->body);
        return opcode_of(next) == LLVMAdd && operand(next, 0) == value && !share_block(operand(next, 1), next);
    }
    return (opcode_of(value) == LLVMAdd || opcode_of(value) == LLVMICmp) && is_counted(loop, operand(value, 0)) &&
           is_counted(loop, operand(value, 1));
}

/* Into the loop, round it or out of it. Other loops fuse as they would have. */
static bool passes_product(const struct node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef term = without_sign(operand(instruction, i));
            if (is_plain(term, LLVMFMul) &&
                (opcode_of(instruction) == LLVMPHI || (is_sum(instruction) && !share_block(term, instruction))))
                return true;
        }
        for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
            if (is_plain(instruction, LLVMFMul) && !share_block(instruction, LLVMGetUser(use)))
                return true;
    }
    return false;
}

/* Such as a minimum or a conversion, which is one instruction of PTX. */
static bool is_library_arithmetic(LLVMValueRef call)
{
    return is_call_to(call, "cushim_") && is_real(call) && !has_kind(LLVMTypeOf(operand(call, 0)), LLVMPointerTypeKind);
}

static bool is_short(const struct node *node)
{
    int length = 0;
    FOR_EACH_INSTRUCTION (instruction, node->block) {
        LLVMOpcode opcode = opcode_of(instruction);
        if (branches_in_ptxas(instruction) ||
            (opcode == LLVMCall && !is_pure(instruction) && !is_library_arithmetic(instruction)))
            return false;
        length += opcode == LLVMFCmp || opcode == LLVMStore || (opcode != LLVMPHI && is_real(instruction));
    }
    return length <= LONGEST_BODY;
}

static bool find_short_loop(const struct node *node, struct short_loop *loop)
{
    if (node->loop != node || node->predecessors.count != 2 || !LLVMIsABranchInst(terminator_of(node)) ||
        node->successors.count != 2)
        return false;
    bool exits_if_true = node->successors.items[1] == node;
    *loop = (struct short_loop){.before = node->dominator->block,
                                .body = node->block,
                                .after = node->successors.items[!exits_if_true]->block,
                                .branch = terminator_of(node),
                                .exits_if_true = exits_if_true};
    return node->successors.items[exits_if_true] == node && is_short(node) &&
           !has_loop_hint(loop->branch, UNROLL_HINT "disable");
}

static void copy_iteration(const struct ir *ir, const struct short_loop *loop, struct map *copies, bool counters_only)
{
    for (LLVMValueRef original = first_after_phis(loop->body); original != loop->branch;
         original = LLVMGetNextInstruction(original)) {
        if (counters_only && !is_counted(loop, original))
            continue;
        LLVMValueRef copy = build_copy(ir, original);
        for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, i, copy_or_self(copies, operand(copy, i)));
        map_put(copies, original, copy);
    }
}

/* Gives the phis their values for the next iteration, all at once. */
static void advance(const struct node *node, struct map *copies)
{
    value_list next = {0};
    FOR_EACH_PHI (phi, node)
        APPEND(&next, copy_or_self(copies, incoming_from(phi, node->block)));
    size_t index = 0;
    FOR_EACH_PHI (phi, node)
        map_put(copies, phi, next.items[index++]);
    CLEAR(&next);
}

static struct map copies_at(const struct node *node, LLVMBasicBlockRef start)
{
    struct map copies = {0};
    FOR_EACH_PHI (phi, node)
        map_put(&copies, phi, incoming_from(phi, start));
    return copies;
}

static LLVMValueRef build_goes_on(const struct ir *ir, const struct short_loop *loop, const struct map *copies)
{
    LLVMValueRef condition = copy_or_self(copies, LLVMGetCondition(loop->branch));
    return loop->exits_if_true ? LLVMBuildNot(ir->builder, condition, "") : condition;
}

static LLVMValueRef build_has_room(const struct ir *ir, const struct node *node, const struct short_loop *loop,
                                   int size)
{
    struct map copies = copies_at(node, loop->before);
    LLVMValueRef has_room = constant(ir->i1, true);
    for (int i = 1; i < size; i++) {
        copy_iteration(ir, loop, &copies, true);
        /* Unlike `and`, this hides a counter that overflows after the last iteration. */
        has_room = build_select(ir, has_room, build_goes_on(ir, loop, &copies), constant(ir->i1, false));
        advance(node, &copies);
    }
    map_clear(&copies);
    return has_room;
}

/* They end by leaving the loop or going on to `next`. Returns the last copy of each value. */
static struct map build_iterations(const struct ir *ir, const struct node *node, const struct short_loop *loop,
                                   int size, LLVMBasicBlockRef next)
{
    LLVMBasicBlockRef group = LLVMGetInsertBlock(ir->builder);
    struct map copies = copies_at(node, loop->before);
    for (int i = 0; i < size; i++) {
        if (i)
            advance(node, &copies);
        copy_iteration(ir, loop, &copies, false);
    }
    LLVMBuildCondBr(ir->builder, build_goes_on(ir, loop, &copies), next, loop->after);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->after); opcode_of(phi) == LLVMPHI;
         phi = LLVMGetNextInstruction(phi))
        add_incoming(phi, copy_or_self(&copies, incoming_from(phi, loop->body)), group);
    return copies;
}

/* Puts a loop over groups of this size in front of the original, which is left with the remainder. */
static void add_groups(const struct ir *ir, const struct node *node, struct short_loop *loop, int size)
{
    LLVMBasicBlockRef entry = loop->before;
    loop->before = split_edge(ir, entry, loop->body);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop->before));
    position_at_end(ir, loop->before);
    FOR_EACH_PHI (phi, node) {
        LLVMValueRef carried = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), "");
        add_incoming(carried, incoming_from(phi, loop->before), entry);
        LLVMSetOperand(phi, incoming_index(phi, loop->before), carried);
    }
    LLVMBasicBlockRef group = new_block(ir, "group");
    LLVMBuildCondBr(ir->builder, build_has_room(ir, node, loop, size), group, loop->body);
    position_at_end(ir, group);
    struct map copies = build_iterations(ir, node, loop, size, loop->before);
    FOR_EACH_PHI (phi, node)
        add_incoming(incoming_from(phi, loop->before), copy_or_self(&copies, incoming_from(phi, loop->body)), group);
    map_clear(&copies);
}

/* The i of a test of ++i, or null. */
static LLVMValueRef counter_in(const struct short_loop *loop, LLVMValueRef test)
{
    LLVMValueRef next = operand(test, 0);
    LLVMValueRef counter = opcode_of(next) == LLVMAdd ? LLVMIsAPHINode(operand(next, 0)) : NULL;
    return counter && share_block(counter, loop->branch) && incoming_from(counter, loop->body) == next &&
                   operand(next, 1) == constant(LLVMTypeOf(next), 1)
               ? counter
               : NULL;
}

/* nvcc counts from -1 where a loop runs to n + 1, and ptxas takes that for one that runs once and then n times. */
static bool has_extra_trip(const struct short_loop *loop)
{
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(loop->branch)), counter = test ? counter_in(loop, test) : NULL;
    return counter && incoming_from(counter, loop->before) == LLVMConstAllOnes(LLVMTypeOf(counter));
}

/* Puts an iteration in front of the loop, at the end of the block before it. */
static void peel_trip(const struct ir *ir, const struct node *node, struct short_loop *loop)
{
    LLVMBasicBlockRef peeled = loop->before;
    loop->before = split_edge(ir, peeled, loop->body);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(peeled));
    position_at_end(ir, peeled);
    SCOPED struct map copies = build_iterations(ir, node, loop, 1, loop->before);
    FOR_EACH_PHI (phi, node)
        LLVMSetOperand(phi, incoming_index(phi, loop->before), copy_or_self(&copies, incoming_from(phi, loop->body)));
}

/* N, for a loop that goes on while `test && ++i < N` from i = 0; otherwise 0. nvcc leaves those to ptxas. */
static uint64_t most_trips(const struct short_loop *loop)
{
    LLVMValueRef both = LLVMGetCondition(loop->branch);
    for (unsigned side = 0; side < 2 && !loop->exits_if_true && opcode_of(both) == LLVMAnd; side++) {
        LLVMValueRef test = LLVMIsAICmpInst(operand(both, side)), counter = test ? counter_in(loop, test) : NULL;
        if (counter && LLVMIsNull(incoming_from(counter, loop->before)) && LLVMIsAConstantInt(operand(test, 1)) &&
            (LLVMGetICmpPredicate(test) == LLVMIntULT || LLVMGetICmpPredicate(test) == LLVMIntSLT))
            return LLVMConstIntGetZExtValue(operand(test, 1));
    }
    return 0;
}

/* That first trip is a block of its own, and still takes its values from the loop's variables. */
static void hide_first_products(const struct ir *ir, const struct node *node, struct short_loop *loop)
{
    loop->before = split_edge(ir, loop->before, loop->body);
    position_before(ir, LLVMGetBasicBlockTerminator(loop->before));
    FOR_EACH_PHI (phi, node)
        if (is_real(phi))
            LLVMSetOperand(phi, incoming_index(phi, loop->before),
                           LLVMBuildFreeze(ir->builder, incoming_from(phi, loop->before), ""));
}

static void unroll_in_groups(const struct ir *ir, const struct node *node, struct short_loop *loop)
{
    if (has_extra_trip(loop)) {
        hide_first_products(ir, node, loop);
        peel_trip(ir, node, loop);
    }
    for (int size = LARGEST_GROUP; size > 1; size /= 2)
        add_groups(ir, node, loop, size);
}

void unroll_as_ptxas(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes) {
        struct short_loop loop;
        if (!find_short_loop(node, &loop))
            continue;
        uint64_t trips = most_trips(&loop);
        if (trips && trips <= MOST_FIXED_TRIPS)
            while (trips--)
                peel_trip(ir, node, &loop);
        else if (passes_product(node) && is_counted(&loop, LLVMGetCondition(loop.branch)))
            unroll_in_groups(ir, node, &loop);
    }
    free_cfg(&cfg);
    sweep_unused(function);
}
