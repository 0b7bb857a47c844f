/* meetings.c: find the regions in which lanes could come to one warp primitive from different places in the code.
 *
 * Since Volta, a lane at one __shfl_sync waits for lanes that reach another with the same mask. Plain lockstep would
 * run the two apart, so it is kept only where no such pair can exist. Lanes that will only exit are waited for by
 * nobody, and do not count.
 *
 * Leaves: shapes, and region->meets_apart. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

#include <stdlib.h>

/* Each becomes a piece with slots of its own, which takes long to compile and fills the block's stack. */
enum { MOST_SCATTERED_MEETINGS = 200 };

struct search {
    const struct region *region;
    const struct node *branch; /* whose lanes are being followed */
    struct map leads_to_meeting;
    bool found;
};

static void add_reachable(const struct node *node, bool backwards, struct map *seen)
{
    if (set_add(seen, node))
        FOR_EACH (next, backwards ? node->predecessors : node->successors)
            add_reachable(next, backwards, seen);
}

bool has_meeting(const struct node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block)
        if (has_trait(instruction, MEETS_LANES))
            return true;
    return false;
}

bool spins(const struct node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block)
        if (primitive_of(instruction) == PRIMITIVE_SPIN)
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

static bool may_meet(LLVMValueRef here, LLVMValueRef there)
{
    if (primitive_of(here) != primitive_of(there))
        return false;
    LLVMValueRef mask = operand(here, 0), other = operand(there, 0);
    return mask == other || !LLVMIsAConstantInt(mask) || !LLVMIsAConstantInt(other);
}

static bool may_meet_in(LLVMValueRef here, const struct node *node)
{
    FOR_EACH_INSTRUCTION (there, node->block)
        if (may_meet(here, there))
            return true;
    return false;
}

/* Whether a mask was voted since lanes parted: at the branch, or else in an earlier round of the loop. */
static bool omits_the_absent(const struct search *search, LLVMValueRef mask, const struct node *loop)
{
    const struct node *vote = is_vote(mask) ? node_of(&search->region->tree.cfg, mask) : NULL;
    if (!vote)
        return false;
    return loop ? is_in_loop(vote, loop) : vote != search->branch && dominates(search->branch, vote);
}

static void check_meetings(struct search *search, const struct node *node, const struct node *loop,
                           const front_list *elsewhere)
{
    if (search->found || !elsewhere->count || !has_meeting(node))
        return;
    struct map theirs = {0};
    FOR_EACH (front, *elsewhere)
        add_reachable(front.target, false, &theirs);
    FOR_EACH_INSTRUCTION (here, node->block)
        if (has_trait(here, MEETS_LANES) && !omits_the_absent(search, operand(here, 0), loop))
            FOR_EACH (other, search->region->tree.order)
                search->found = search->found || (map_get(&theirs, other) && may_meet_in(here, other));
    map_clear(&theirs);
}

static void check_node(void *data, const struct node *node, bool is_join, const front_list *elsewhere)
{
    (void)is_join;
    check_meetings(data, node, NULL, elsewhere);
}

static void check_loop(void *data, const struct node *header, const front_list *elsewhere)
{
    struct search *search = data;
    FOR_EACH (node, search->region->tree.order)
        if (is_in_loop(node, header))
            check_meetings(search, node, header, elsewhere);
}

static bool leads_to_meeting(void *data, const struct node *node)
{
    return map_get(&((struct search *)data)->leads_to_meeting, node);
}

static bool may_part_before_meeting(const struct region *region)
{
    struct search search = {.region = region};
    FOR_EACH (node, region->tree.order)
        if (has_meeting(node))
            add_reachable(node, true, &search.leads_to_meeting);

    struct spread_visitor visitor = {leads_to_meeting, check_node, check_loop, &search};
    FOR_EACH (node, region->tree.order)
        if (!search.found && place_of(&region->tree, node)->departure == VARYING && leads_to_meeting(&search, node)) {
            search.branch = node;
            spread_from(&region->tree, node, &visitor);
        }
    map_clear(&search.leads_to_meeting);
    return search.found;
}

/* Even with no branch, a lane may name others that first have a meeting of their own at the same call. */
static bool may_overlap(const struct region *region, const value_list *meetings)
{
    FOR_EACH (here, *meetings) {
        LLVMValueRef mask = operand(here, 0);
        if (is_partition(region, mask) || is_vote(mask))
            continue;
        FOR_EACH (there, *meetings)
            if (here == there ? node_of(&region->tree.cfg, here)->loop != NULL : may_meet(here, there))
                return true;
    }
    return false;
}

static value_list meetings_in(const struct region *region)
{
    value_list meetings = {0};
    FOR_EACH (node, region->tree.order)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            if (has_trait(instruction, MEETS_LANES))
                APPEND(&meetings, instruction);
    return meetings;
}

/* Lanes of a warp that parked at different barriers go on in different regions. */
static bool may_meet_elsewhere(const struct version *version, const struct region *region, const value_list *meetings)
{
    if (version->scatter != VARYING || region == version->regions.items[0])
        return false;
    FOR_EACH (other, version->regions)
        if (other_index && other != region)
            FOR_EACH (node, other->tree.order)
                FOR_EACH (here, *meetings)
                    if (may_meet_in(here, node))
                        return true;
    return false;
}

static bool examine(struct version *version, struct region *region)
{
    value_list meetings = meetings_in(region);
    region->meets_apart = may_overlap(region, &meetings) || may_meet_elsewhere(version, region, &meetings) ||
                          may_part_before_meeting(region);
    if (region->meets_apart && meetings.count > MOST_SCATTERED_MEETINGS)
        version->obstacle = format_string("lanes may meet from different branches at over %d warp functions (%s)",
                                          MOST_SCATTERED_MEETINGS, site_of(meetings.items[0]));
    free(meetings.items);
    return region->meets_apart;
}

/* Lanes that meet apart fall out of step, which may part them in later regions too. */
void find_scattered_meetings(const struct ir *ir, struct version *version)
{
    for (;;) {
        find_shapes(ir, version);
        bool any = false;
        FOR_EACH (region, version->regions)
            any |= !region->meets_apart && examine(version, region);
        if (!any)
            return;
        forget_shapes(version);
    }
}
