/* yields.c: cut the regions in which lanes spin apart from their warp into pieces, so that the rest of it runs
 * meanwhile.
 *
 *     while (!*flag) spin();          piece 0:  if (!*flag) yield(1); else use();
 *     use();                          piece 1:  the same, for the lanes that yielded
 *
 * The other lanes of the warp go on, and may be the ones that are waited for. So lanes no longer reach collectives
 * together, and before each that a spin leads to, they wait for those that yielded.
 *
 * Needs: regions.  Leaves: version->pieces, whose only spins hold whole warps. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

/* Lanes that have converged stay together to the end of the block, or to a spin. */
static void add_first_collectives(LLVMBasicBlockRef block, value_list *collectives)
{
    LLVMValueRef converged = NULL;
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (may_yield_at(instruction))
            converged = NULL;
        if (has_trait(instruction, IS_COLLECTIVE) && operand(instruction, 0) != converged) {
            APPEND(collectives, instruction);
            converged = operand(instruction, 0);
        }
    }
}

/* Returns whether there is any spin. */
static bool find_collectives_after_spins(LLVMValueRef function, value_list *collectives)
{
    SCOPED_CFG cfg = build_cfg(function);
    SCOPED struct map reached = {0};
    SCOPED node_list nodes = {0};
    FOR_EACH (node, cfg.nodes)
        if (spins(node) && set_add(&reached, node))
            APPEND(&nodes, node);
    FOR_EACH (node, nodes) {
        FOR_EACH (next, node->successors)
            if (set_add(&reached, next))
                APPEND(&nodes, next);
        add_first_collectives(node->block, collectives);
    }
    bool any = nodes.count;
    return any;
}

static LLVMValueRef build_has_any(const struct ir *ir, LLVMValueRef mask, LLVMValueRef lanes)
{
    return build_is_nonzero(ir, build_binary(ir, LLVMAnd, lanes, mask));
}

static void branch_after(const struct ir *ir, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no)
{
    LLVMInstructionEraseFromParent(LLVMGetNextInstruction(condition));
    position_at_end(ir, LLVMGetInstructionParent(condition));
    LLVMBuildCondBr(ir->builder, condition, yes, no);
}

/* if (mask & ~active_lanes()) do spin(); while (mask & yielded_lanes()); */
static void wait_before(const struct ir *ir, LLVMValueRef collective)
{
    position_before(ir, collective);
    LLVMValueRef mask = operand(collective, 0), active = build_primitive(ir, PRIMITIVE_WARP_ACTIVE, ir->i32, NULL, 0);
    LLVMValueRef lacks_lanes = build_has_any(ir, mask, LLVMBuildNot(ir->builder, active, ""));
    set_metadata(build_primitive(ir, PRIMITIVE_SPIN, ir->void_type, NULL, 0), WITHIN_BLOCK, NULL, 0);
    LLVMValueRef must_wait = build_has_any(ir, mask, build_primitive(ir, PRIMITIVE_YIELDED_LANES, ir->i32, NULL, 0));
    end_block_at(ir, lacks_lanes);
    end_block_at(ir, must_wait);

    LLVMBasicBlockRef waiting = LLVMGetInstructionParent(must_wait), converged = LLVMGetInstructionParent(collective);
    branch_after(ir, lacks_lanes, waiting, converged);
    branch_after(ir, must_wait, waiting, converged);
}

static bool loop_has_spin(const struct cfg *cfg, const struct node *header)
{
    FOR_EACH (node, cfg->nodes)
        if (is_in_loop(node, header) && spins(node))
            return true;
    return false;
}

/* The node at which the one piece that reaches this one starts; null if there are several. */
static struct node *only_start(const struct cfg *cfg, const struct map *starts, struct node *node)
{
    if (node->loop == node && loop_has_spin(cfg, node))
        return NULL;
    struct node *start = node;
    FOR_EACH (predecessor, node->predecessors) {
        /* A cycle with several entries is no loop, and any piece may come round it. */
        if (is_back_edge(predecessor, node) && !dominates(node, predecessor))
            return NULL;
        if (is_back_edge(predecessor, node))
            continue;
        if (start != node && start != map_get(starts, predecessor))
            return NULL;
        start = map_get(starts, predecessor);
    }
    return start;
}

/* A piece copies all that it can reach, which with many spins is too much. So lanes that have yielded once yield
 * where pieces join, too. */
static void yield_at_joins(const struct ir *ir, LLVMValueRef function)
{
    SCOPED_CFG cfg = build_cfg(function);
    size_t count = 0;
    FOR_EACH (node, cfg.nodes)
        count += spins(node);
    SCOPED struct map starts = {0};
    FOR_EACH (node, cfg.nodes) {
        struct node *start = only_start(&cfg, &starts, node);
        LLVMValueRef first = first_after_phis(node->block);
        if (!start && count > FEW_SPINS && !may_yield_at(first) && first != terminator_of(node)) {
            position_before(ir, first);
            set_metadata(build_primitive(ir, PRIMITIVE_SPIN, ir->void_type, NULL, 0), AT_JOIN, NULL, 0);
        }
        map_put(&starts, node, spins(node) ? node : start);
    }
}

static struct region *cut_region(const struct ir *ir, struct version *version, struct region *region)
{
    SCOPED value_list collectives = {0};
    if (!region->lanes_yield || !find_collectives_after_spins(region->function, &collectives))
        return region;
    forget_shapes(version);
    FOR_EACH (collective, collectives)
        wait_before(ir, collective);
    yield_at_joins(ir, region->function);
    /* What lanes of a warp agreed on in lockstep, such as a volatile read, they may now not. */
    if (version->barrier_divergence > PER_BLOCK)
        version->barrier_divergence = VARYING;
    region_list pieces = cut_into_pieces(ir, version, region->function);
    pieces.items[0]->pieces = pieces;
    return pieces.items[0];
}

void cut_at_spins(const struct ir *ir, struct version *version)
{
    region_list all = {0};
    FOR_EACH (region, version->regions) {
        version->regions.items[region_index] = cut_region(ir, version, region);
        FOR_EACH (piece, version->regions.items[region_index]->pieces)
            APPEND(&all, piece);
    }
    version->pieces = all;
}
