/* collectives.c: find the regions in which lanes could reach matching collectives from different places in the code.
 *
 *     if (lane & 1) a = __shfl_sync(~0, x, 0);
 *     else          b = __shfl_sync(~0, y, 1);
 *
 * Since Volta these two are one exchange among all 32 lanes. Plain lockstep would run them in turn, so it is kept only
 * where no such pair can exist. Without the `else` there is none: nobody waits for lanes that will only exit.
 *
 * Needs: regions.  Leaves: shapes, region->has_divergent_collectives and region->lanes_yield. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

struct search {
    const struct region *region;
    const struct node *branch; /* whose lanes are being followed */
    struct map reaches_collective;
    bool found;
};

static void add_reachable(const struct node *node, bool backwards, struct map *seen)
{
    if (set_add(seen, node))
        FOR_EACH (next, backwards ? node->predecessors : node->successors)
            add_reachable(next, backwards, seen);
}

bool has_collective(const struct node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block)
        if (has_trait(instruction, IS_COLLECTIVE))
            return true;
    return false;
}

bool may_yield_at(LLVMValueRef instruction)
{
    return primitive_of(instruction) == PRIMITIVE_SPIN && !get_metadata(instruction, HOLDS_WARP);
}

bool spins(const struct node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block)
        if (may_yield_at(instruction))
            return true;
    return false;
}

/* Its result names only lanes that called it together. */
static bool is_vote(LLVMValueRef value)
{
    enum primitive primitive = primitive_of(value);
    return primitive == PRIMITIVE_WARP_ACTIVE || primitive == PRIMITIVE_WARP_BALLOT ||
           primitive == PRIMITIVE_WARP_MATCH;
}

bool is_partition(const struct region *region, LLVMValueRef mask)
{
    struct shape shape = shape_of(region, mask);
    if (is_uniform(shape))
        return true;
    if (shape.known_bits < LANES)
        return false;
    for (unsigned lane = 0; lane < LANES; lane++)
        for (unsigned other = 0; other < LANES; other++)
            if ((shape.residue + (uint64_t)offset_at(shape, lane)) >> other & 1 &&
                offset_at(shape, other) != offset_at(shape, lane))
                return false;
    return true;
}

static bool may_match(LLVMValueRef here, LLVMValueRef there)
{
    if (primitive_of(here) != primitive_of(there))
        return false;
    LLVMValueRef mask = operand(here, 0), other = operand(there, 0);
    return mask == other || !LLVMIsAConstantInt(mask) || !LLVMIsAConstantInt(other);
}

static bool may_match_in(LLVMValueRef here, const struct node *node)
{
    FOR_EACH_INSTRUCTION (there, node->block)
        if (may_match(here, there))
            return true;
    return false;
}

/* Whether a mask was voted since lanes diverged: at the branch, or else in an earlier round of the loop. */
static bool is_voted_after_divergence(const struct search *search, LLVMValueRef mask, const struct node *loop)
{
    const struct node *vote = is_vote(mask) ? node_of(&search->region->tree.cfg, mask) : NULL;
    if (!vote)
        return false;
    return loop ? is_in_loop(vote, loop) : vote != search->branch && dominates(search->branch, vote);
}

static void check_collectives(struct search *search, const struct node *node, const struct node *loop,
                              const path_list *others)
{
    if (search->found || !others->count || !has_collective(node))
        return;
    SCOPED struct map theirs = {0};
    FOR_EACH (path, *others)
        add_reachable(path.target, false, &theirs);
    FOR_EACH_INSTRUCTION (here, node->block)
        if (has_trait(here, IS_COLLECTIVE) && !is_voted_after_divergence(search, operand(here, 0), loop))
            FOR_EACH (other, search->region->tree.order)
                search->found = search->found || (map_get(&theirs, other) && may_match_in(here, other));
}

static void check_node(void *data, const struct node *node, bool is_join, const path_list *others)
{
    (void)is_join;
    check_collectives(data, node, NULL, others);
}

static void check_loop(void *data, const struct node *header, const path_list *others)
{
    struct search *search = data;
    FOR_EACH (node, search->region->tree.order)
        if (is_in_loop(node, header))
            check_collectives(search, node, header, others);
}

static bool reaches_collective(void *data, const struct node *node)
{
    return map_get(&((struct search *)data)->reaches_collective, node);
}

static bool may_diverge_before_collective(const struct region *region)
{
    struct search search = {.region = region};
    FOR_EACH (node, region->tree.order)
        if (has_collective(node))
            add_reachable(node, true, &search.reaches_collective);

    struct divergence_visitor visitor = {reaches_collective, check_node, check_loop, &search};
    FOR_EACH (node, region->tree.order)
        if (!search.found && place_of(&region->tree, node)->branch == VARYING && reaches_collective(&search, node)) {
            search.branch = node;
            follow_divergence(&region->tree, node, &visitor);
        }
    map_clear(&search.reaches_collective);
    return search.found;
}

/* Even with no branch, a lane may name others that first have a collective of their own at the same call. */
static bool may_overlap(const struct region *region, const value_list *collectives)
{
    FOR_EACH (here, *collectives) {
        LLVMValueRef mask = operand(here, 0);
        if (is_partition(region, mask) || is_vote(mask))
            continue;
        FOR_EACH (there, *collectives)
            if (here == there ? node_of(&region->tree.cfg, here)->loop != NULL : may_match(here, there))
                return true;
    }
    return false;
}

static value_list collectives_in(const struct region *region)
{
    value_list collectives = {0};
    FOR_EACH_IN_TREE (instruction, region->tree)
        if (has_trait(instruction, IS_COLLECTIVE))
            APPEND(&collectives, instruction);
    return collectives;
}

/* Lanes of a warp that suspended at different barriers go on in different regions. */
static bool may_match_in_other_region(const struct version *version, const struct region *region,
                                      const value_list *collectives)
{
    if (version->barrier_divergence != VARYING || region == version->regions.items[0])
        return false;
    FOR_EACH (other, version->regions)
        if (other_index && other != region)
            FOR_EACH (node, other->tree.order)
                FOR_EACH (here, *collectives)
                    if (may_match_in(here, node))
                        return true;
    return false;
}

/* Whole warps are likely to wait at these, even where that cannot be proved, so it pays to test. */
static bool uses_barrier_objects(const struct region *region)
{
    FOR_EACH_IN_TREE (instruction, region->tree)
        if (has_trait(instruction, IS_NAMED_BARRIER) || is_call_to(instruction, "cushim_mbarrier_"))
            return true;
    return false;
}

/* Returns whether it has learnt anything. */
static bool examine(const struct version *version, struct region *region)
{
    SCOPED value_list collectives = collectives_in(region);
    bool strands_lanes = !region->lanes_yield && !can_hold_warps(version, region);
    region->has_divergent_collectives =
        (strands_lanes && uses_barrier_objects(region)) || may_overlap(region, &collectives) ||
        may_match_in_other_region(version, region, &collectives) || may_diverge_before_collective(region);
    region->lanes_yield |= strands_lanes || region->has_divergent_collectives;
    return strands_lanes || region->has_divergent_collectives;
}

/* Lanes yield at a divergent collective, which may make those of later regions divergent too. */
void find_divergent_collectives(const struct ir *ir, struct version *version)
{
    for (;;) {
        find_shapes(ir, version);
        bool any = false;
        FOR_EACH (region, version->regions)
            any |= !region->has_divergent_collectives && examine(version, region);
        if (!any)
            return;
        forget_shapes(version);
    }
}
