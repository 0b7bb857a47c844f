/* control.c: walk a region's tree, and turn its branches into masks.
 *
 *     if (c) x = f();           m = mask & c;   if (m) x = f() under m;
 *     else   x = g();           m = mask & ~c;  if (m) x = blend(m, g() under m, x);
 *     use(x);                   use(x) under mask;
 *
 * A block runs under the mask of the lanes that reached it, and is skipped when there are none. A uniform branch stays
 * a branch. Each edge stores into variables for its target's mask and phis, which LLVM's sroa turns back into values;
 * so a loop blends nothing until lanes leave it. Where a mask is often full, the subtree gets a second copy for that
 * case, in which no access is masked.
 *
 * Needs: shapes, and no switches.  Leaves: the region unchanged, and the builder after its wide code. */
#include "emu/lower/simd/access.h"
#include "emu/lower/simd/block.h"

#include <stdlib.h>

/* The lanes that are on their way to a block. */
struct arrivals {
    LLVMValueRef mask, reached; /* variables */
    LLVMValueRef parent_mask;
    bool any, all_bring_parent_mask; /* of the edges that were emitted so far */
    LLVMBasicBlockRef head;          /* of a loop */
    LLVMBasicBlockRef latch;         /* where its rounds end */
};

struct walk {
    struct widener *w;
    const struct tree *tree;
    struct arrivals *arrivals;
    struct map phi_variables;
};

typedef void emitter(struct walk *walk, const struct node *node, LLVMValueRef mask);
static emitter emit_subtree;

static LLVMValueRef variable_of(struct walk *walk, LLVMValueRef phi)
{
    const struct widener *w = walk->w;
    if (!map_get(&walk->phi_variables, phi))
        map_put(&walk->phi_variables, phi,
                build_variable(w->ir, storage_type(w, LLVMTypeOf(phi), shape_of(w->region, phi))));
    return map_get(&walk->phi_variables, phi);
}

static void pass_phis(struct walk *walk, const struct node *from, const struct node *to, LLVMValueRef blend_mask)
{
    FOR_EACH_PHI (phi, to)
        store_wide(walk->w, variable_of(walk, phi), incoming_from(phi, from->block), shape_of(walk->w->region, phi),
                   blend_mask);
}

/* A block with one way in is emitted on that edge; any other waits for all of them. */
static bool runs_on_edge(const struct walk *walk, const struct node *node)
{
    return node->predecessors.count == (node->loop == node ? 2 : 1) && !place_of(walk->tree, node)->follows_loop;
}

static void expect(struct walk *walk, const node_list *nodes, LLVMValueRef parent_mask)
{
    const struct ir *ir = walk->w->ir;
    FOR_EACH (node, *nodes) {
        if (runs_on_edge(walk, node))
            continue;
        struct arrivals *arrivals = &walk->arrivals[node->index];
        *arrivals = (struct arrivals){build_variable(ir, ir->i32), build_variable(ir, ir->i1), parent_mask,
                                      .all_bring_parent_mask = true};
        build_store(ir, constant(ir->i32, 0), arrivals->mask);
        build_store(ir, constant(ir->i1, false), arrivals->reached);
        /* Or the values of an earlier round would seem to be live. */
        FOR_EACH_PHI (phi, node)
            build_store(ir, LLVMGetUndef(LLVMGetAllocatedType(variable_of(walk, phi))), variable_of(walk, phi));
    }
}

static void arrive(struct walk *walk, const struct node *from, const struct node *to, LLVMValueRef mask)
{
    const struct ir *ir = walk->w->ir;
    const struct place *place = place_of(walk->tree, to);
    struct arrivals *arrivals = &walk->arrivals[to->index];
    bool may_find_others = place->join == VARYING && (arrivals->any || place->follows_loop);
    pass_phis(walk, from, to, may_find_others ? mask : NULL);
    build_store(ir, build_binary(ir, LLVMOr, build_load(ir, ir->i32, arrivals->mask), mask), arrivals->mask);
    build_store(ir, constant(ir->i1, true), arrivals->reached);
    arrivals->any = true;
    arrivals->all_bring_parent_mask &= mask == arrivals->parent_mask;
}

static void emit_edge(struct walk *walk, const struct node *from, const struct node *to, LLVMValueRef mask)
{
    const struct ir *ir = walk->w->ir;
    if (is_back_edge(from, to)) {
        pass_phis(walk, from, to, NULL);
        build_store(ir, mask, walk->arrivals[to->index].mask);
        LLVMBuildBr(ir->builder, walk->arrivals[to->index].latch);
        position_at_end(ir, new_block(ir, "unreached"));
    } else if (runs_on_edge(walk, to)) {
        pass_phis(walk, from, to, NULL);
        emit_subtree(walk, to, mask);
    } else {
        arrive(walk, from, to, mask);
    }
}

static void emit_waiting(struct walk *walk, const node_list *nodes)
{
    const struct ir *ir = walk->w->ir;
    FOR_EACH (node, *nodes) {
        const struct arrivals arrivals = walk->arrivals[node->index];
        if (runs_on_edge(walk, node))
            continue;
        if (place_of(walk->tree, node)->follows_parent) {
            emit_subtree(walk, node, arrivals.parent_mask);
            continue;
        }
        struct choice choice = begin_if(ir, build_load(ir, ir->i1, arrivals.reached), EITHER);
        emit_subtree(walk, node,
                     arrivals.all_bring_parent_mask ? arrivals.parent_mask : build_load(ir, ir->i32, arrivals.mask));
        end_if(ir, &choice, NULL);
    }
}

static bool has_collective_under(const struct walk *walk, const struct node *node)
{
    if (has_collective(node))
        return true;
    FOR_EACH (child, place_of(walk->tree, node)->children)
        if (has_collective_under(walk, child))
            return true;
    return false;
}

/* Edges that only leave a note go first, and any that may repeat the loop last: it does not come back. Lanes at a
 * collective wait for those that are about to exit, so these go before them. */
static int turn_of(const struct walk *walk, const struct node *from, const struct node *to)
{
    if (is_back_edge(from, to))
        return 3;
    if (!runs_on_edge(walk, to))
        return 0;
    FOR_EACH (latch, from->loop ? from->loop->predecessors : (node_list){0})
        if (is_back_edge(latch, from->loop) && dominates(to, latch))
            return 3;
    return 1 + has_collective_under(walk, to);
}

/* threadIdx.x == 0 and its like are true in one lane at most. */
static bool selects_one_lane(const struct widener *w, LLVMValueRef condition, unsigned side)
{
    return opcode_of(condition) == LLVMICmp && LLVMGetICmpPredicate(condition) == (side ? LLVMIntNE : LLVMIntEQ) &&
           shape_of(w->region, operand(condition, 0)).offsets && is_uniform(shape_of(w->region, operand(condition, 1)));
}

static void emit_divergent_branch(struct walk *walk, const struct node *node, LLVMValueRef mask)
{
    struct widener *w = walk->w;
    const struct ir *ir = w->ir;
    struct node *const *targets = node->successors.items;
    LLVMValueRef taken = bits_of(w, condition_of(node));
    if (!LLVMIsAConstant(taken))
        taken = LLVMBuildFreeze(ir->builder, taken, "");
    LLVMValueRef masks[] = {build_binary(ir, LLVMAnd, mask, taken),
                            build_binary(ir, LLVMAnd, mask, LLVMBuildNot(ir->builder, taken, ""))};

    unsigned first = turn_of(walk, node, targets[1]) < turn_of(walk, node, targets[0]);
    bool may_be_full = w->may_be_full;
    for (unsigned turn = 0; turn < 2; turn++) {
        unsigned side = turn ^ first;
        w->may_be_full = may_be_full && !selects_one_lane(w, condition_of(node), side);
        struct choice choice = begin_if(ir, build_is_nonzero(ir, masks[side]), EITHER);
        emit_edge(walk, node, targets[side], masks[side]);
        end_if(ir, &choice, NULL);
    }
    w->may_be_full = may_be_full;
}

static void emit_terminator(struct walk *walk, const struct node *node, LLVMValueRef mask)
{
    const struct ir *ir = walk->w->ir;
    struct node *const *targets = node->successors.items;
    assert(node->successors.count <= 2);
    if (!node->successors.count)
        return;
    if (!condition_of(node) || targets[0] == targets[1]) {
        emit_edge(walk, node, targets[0], mask);
    } else if (place_of(walk->tree, node)->branch == VARYING) {
        emit_divergent_branch(walk, node, mask);
    } else {
        struct choice choice = begin_if(ir, base_of(walk->w, condition_of(node), 0), EITHER);
        emit_edge(walk, node, targets[0], mask);
        begin_else(ir, &choice, NULL);
        emit_edge(walk, node, targets[1], mask);
        end_if(ir, &choice, NULL);
    }
}

static struct wide widen_instruction(struct walk *walk, LLVMValueRef instruction)
{
    struct widener *w = walk->w;
    switch (opcode_of(instruction)) {
    case LLVMPHI:
        return load_wide(w, variable_of(walk, instruction), LLVMTypeOf(instruction), shape_of(w->region, instruction));
    case LLVMLoad:
        return widen_load(w, instruction);
    case LLVMStore:
        widen_store(w, instruction);
        return (struct wide){0};
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        if (is_uniform(shape_of(w->region, instruction)))
            return uniform_wide(widen_lone_atomic(w, instruction));
        return (struct wide){.vector = widen_atomic(w, instruction)};
    case LLVMCall:
        if (is_call_to(instruction, OUTLINED_LOOP))
            return (struct wide){.vector = widen_outlined_loop(w, instruction)};
        return widen_call(w, instruction);
    case LLVMFence:
        widen_fence(w, instruction);
        return (struct wide){0};
    default:
        return widen_operation(w, instruction);
    }
}

static void emit_block(struct walk *walk, const struct node *node, LLVMValueRef mask)
{
    const node_list *children = &place_of(walk->tree, node)->children;
    assert(LLVMTypeOf(mask) == walk->w->ir->i32);
    walk->w->mask = mask;
    FOR_EACH_INSTRUCTION (instruction, node->block) {
        take_line_of(walk->w->ir, instruction);
        guard_warp(walk->w, instruction);
        if (instruction != terminator_of(node))
            define_wide(walk->w, instruction, widen_instruction(walk, instruction));
    }
    expect(walk, children, mask);
    emit_terminator(walk, node, mask);
    emit_waiting(walk, children);
}

struct weight {
    size_t instructions;
    bool gains; /* from knowing that the mask is full */
};

static void weigh(const struct walk *walk, const struct node *node, bool with_after_loop, struct weight *weight)
{
    FOR_EACH_INSTRUCTION (instruction, node->block) {
        LLVMValueRef address = address_of(instruction);
        weight->instructions++;
        weight->gains |= (address && !is_uniform(shape_of(walk->w->region, address))) ||
                         primitive_of(instruction) == PRIMITIVE_WARP_SHUFFLE;
    }
    const struct place *place = place_of(walk->tree, node);
    FOR_EACH (child, place->children)
        weigh(walk, child, true, weight);
    if (with_after_loop)
        FOR_EACH (child, place->after_loop)
            weigh(walk, child, true, weight);
}

static void emit_for_full_and_partial(struct walk *walk, const struct node *node, LLVMValueRef mask, emitter *emit)
{
    struct widener *w = walk->w;
    struct weight weight = {0};
    if (w->may_be_full && !LLVMIsAConstant(mask))
        weigh(walk, node, emit != emit_block, &weight);
    if (!weight.gains || weight.instructions > w->copy_budget) {
        emit(walk, node, mask);
        return;
    }
    w->copy_budget -= weight.instructions;
    LLVMValueRef full = constant(w->ir->i32, fullest_mask(&w->version->geometry));
    struct choice choice = begin_if(w->ir, build_compare(w->ir, LLVMIntEQ, mask, full), LIKELY);
    emit(walk, node, full);
    begin_else(w->ir, &choice, NULL);
    w->may_be_full = false;
    emit(walk, node, mask);
    w->may_be_full = true;
    end_if(w->ir, &choice, NULL);
}

/* Returns the block that rounds end at. Turns of so many rounds, if any, are a loop of their own, so that the one
 * within keeps its single entry and its registers. */
static LLVMBasicBlockRef enter_loop(struct widener *w, LLVMBasicBlockRef head, unsigned rounds)
{
    const struct ir *ir = w->ir;
    if (!rounds) {
        LLVMBuildBr(ir->builder, head);
        return head;
    }
    LLVMBasicBlockRef turn = new_block(ir, "rounds"), latch = new_block(ir, "latch"), pause = new_block(ir, "pause");
    LLVMValueRef left = build_variable(ir, ir->i32);
    LLVMBuildBr(ir->builder, turn);
    position_at_end(ir, turn);
    build_store(ir, constant(ir->i32, rounds), left);
    LLVMBuildBr(ir->builder, head);

    position_at_end(ir, latch);
    add_to(ir, LLVMSub, left, constant(ir->i32, 1));
    LLVMBuildCondBr(ir->builder, build_is_nonzero(ir, build_load(ir, ir->i32, left)), head, pause);
    position_at_end(ir, pause);
    hold_warp(w);
    LLVMBuildBr(ir->builder, turn);
    return latch;
}

static void emit_loop(struct walk *walk, const struct node *header, LLVMValueRef mask)
{
    const struct ir *ir = walk->w->ir;
    const struct place *place = place_of(walk->tree, header);
    struct arrivals *arrivals = &walk->arrivals[header->index];
    expect(walk, &place->after_loop, mask);
    *arrivals = (struct arrivals){.mask = build_variable(ir, ir->i32), .head = new_block(ir, "loop")};
    build_store(ir, mask, arrivals->mask);
    arrivals->latch = enter_loop(walk->w, arrivals->head, place->rounds_in_turn);

    position_at_end(ir, arrivals->head);
    if (place->trips == VARYING)
        emit_for_full_and_partial(walk, header, build_load(ir, ir->i32, arrivals->mask), emit_block);
    else
        emit_block(walk, header, mask);
    emit_waiting(walk, &place->after_loop);
}

static void emit_subtree(struct walk *walk, const struct node *node, LLVMValueRef mask)
{
    if (node->loop != node)
        emit_for_full_and_partial(walk, node, mask, emit_block);
    else if (place_of(walk->tree, node)->trips == VARYING)
        emit_loop(walk, node, mask);
    else
        emit_for_full_and_partial(walk, node, mask, emit_loop);
}

/* Lanes that resume at one have come by different ways, and so are seldom a full warp. */
static bool is_at_rendezvous(const struct region *region)
{
    FOR_EACH_IN_TREE (instruction, region->tree)
        if (primitive_of(instruction) == PRIMITIVE_STILL_WAITS)
            return true;
    return false;
}

void widen_region(struct widener *w, const struct region *region, LLVMValueRef mask)
{
    const struct tree *tree = &region->tree;
    struct walk walk = {.w = w, .tree = tree, .arrivals = allocate(tree->order.count, sizeof *walk.arrivals)};
    struct weight weight = {0};
    w->region = region;
    weigh(&walk, tree->order.items[0], true, &weight);
    w->copy_budget = MIN(FULL_WARP_COPIES * weight.instructions, MOST_COPIED_INSTRUCTIONS);
    w->may_be_full = !w->version->geometry.is_compact && !is_at_rendezvous(region);

    FOR_EACH (node, tree->order)
        find_neighbours(w->ir, node->block, &w->neighbours);

    emit_subtree(&walk, tree->order.items[0], mask);
    map_clear(&w->neighbours);
    CLEAR(&w->claims);
    free(walk.arrivals);
    map_clear(&walk.phi_variables);
    map_clear(&w->values);
}
