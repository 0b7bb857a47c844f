/* holds.c: find the regions in which a warp can wait as a whole, which is called a hold.
 *
 *     if (lane == 0) while (!*flag) spin();            if (lane == 0) while (!*flag) spin();
 *     __syncwarp();                                    else *flag = 1;
 *
 * On the left the other lanes could do nothing meanwhile, so the warp stays in lockstep while other warps run, and its
 * values keep their shapes. On the right they must go on, so lane 0 yields alone (yields.c). A barrier waits for all
 * lanes that have not exited, so there those that go another way must do nothing but exit.
 *
 * Needs: shapes.  Leaves: everything unchanged. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

enum wait { NO_WAIT, AT_SPIN, AT_BARRIER };

struct search {
    const struct region *region;
    struct map apart; /* the nodes that some lanes of a branch run without the others */
};

static enum wait wait_in(const struct node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block)
        if (has_trait(instruction, IS_NAMED_BARRIER))
            return AT_BARRIER;
    return spins(node) ? AT_SPIN : NO_WAIT;
}

static void note_node(void *data, const struct node *node, bool is_join, const path_list *others)
{
    (void)is_join;
    if (others->count)
        set_add(&((struct search *)data)->apart, node);
}

static void note_loop(void *data, const struct node *header, const path_list *others)
{
    struct search *search = data;
    (void)others;
    FOR_EACH (node, search->region->tree.order)
        if (is_in_loop(node, header))
            set_add(&search->apart, node);
}

/* The strictest that lanes may come to from this node, before they have reconverged. */
static enum wait wait_ahead(const struct search *search, const struct node *node, struct map *seen)
{
    if (!map_get(&search->apart, node) || !set_add(seen, node))
        return NO_WAIT;
    enum wait wait = wait_in(node);
    FOR_EACH (next, node->successors) {
        enum wait later = wait_ahead(search, next, seen);
        wait = MAX(wait, later);
    }
    return wait;
}

static bool waits_for_whole_warp(LLVMValueRef instruction)
{
    return primitive_of(instruction) == PRIMITIVE_SUSPEND ||
           (has_trait(instruction, IS_COLLECTIVE) &&
            operand(instruction, 0) == LLVMConstAllOnes(LLVMTypeOf(operand(instruction, 0))));
}

static bool may_affect_others(LLVMValueRef instruction)
{
    if (opcode_of(instruction) != LLVMCall)
        return address_of(instruction) && opcode_of(instruction) != LLVMLoad;
    enum primitive primitive = primitive_of(instruction);
    return !is_pure_call(instruction) && primitive != PRIMITIVE_SLOT_LOAD && primitive != PRIMITIVE_SLOT_STORE &&
           primitive != PRIMITIVE_EVENT && primitive != PRIMITIVE_SPIN;
}

/* Whether lanes that go on from this node are of no help to the rest of their warp, which waits. */
static bool is_idle(const struct node *node, enum wait wait, struct map *seen)
{
    if (!set_add(seen, node))
        return true;
    FOR_EACH_INSTRUCTION (instruction, node->block) {
        if (wait == AT_SPIN && waits_for_whole_warp(instruction))
            return true;
        if (may_affect_others(instruction) || (wait == AT_BARRIER && primitive_of(instruction) == PRIMITIVE_SPIN))
            return false;
    }
    FOR_EACH (next, node->successors)
        if (!is_idle(next, wait, seen))
            return false;
    return true;
}

static bool strands_lanes(const struct region *region, const struct node *branch)
{
    struct search search = {.region = region};
    follow_divergence(&region->tree, branch,
                      &(struct divergence_visitor){.visit = note_node, .divergent_loop = note_loop, .data = &search});
    bool strands = false;
    FOR_EACH (side, branch->successors) {
        SCOPED struct map ahead = {0}, elsewhere = {0};
        enum wait wait = wait_ahead(&search, side, &ahead);
        strands = strands || (wait != NO_WAIT && !is_idle(branch->successors.items[!side_index], wait, &elsewhere));
    }
    map_clear(&search.apart);
    return strands && !has_one_lane(region, branch);
}

/* Once lanes of a warp may suspend at different barriers, they may be in different regions. */
static bool may_be_split_among_regions(const struct version *version)
{
    bool any_yields = false;
    FOR_EACH (region, version->regions)
        any_yields |= region->lanes_yield;
    return version->barrier_divergence == VARYING || (version->barrier_divergence > PER_BLOCK && any_yields);
}

bool can_hold_warps(const struct version *version, const struct region *region)
{
    bool waits = false;
    FOR_EACH (node, region->tree.order)
        waits |= wait_in(node) != NO_WAIT;
    if (!waits)
        return true;
    if (region != version->regions.items[0] && may_be_split_among_regions(version))
        return false;
    FOR_EACH (node, region->tree.order)
        if (place_of(&region->tree, node)->branch == VARYING && strands_lanes(region, node))
            return false;
    return true;
}
