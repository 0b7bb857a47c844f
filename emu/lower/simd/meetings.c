/* meetings.c: find warp primitives at which lanes could meet from different places in the code.
 *
 * Since Volta, a lane at one __shfl_sync waits for lanes that reach another with the same mask. Lockstep would run the
 * two apart, so such a kernel needs fibers. Lanes that will only exit are waited for by nobody, and do not count.
 *
 * Needs: shapes. */
#include "emu/lower/diagnostic.h"
#include "emu/lower/primitives.h"
#include "emu/lower/simd/version.h"

struct search {
    const struct tree *tree;
    struct map leads_to_meeting;
    LLVMValueRef found;
};

static void add_reachable(const struct node *node, bool backwards, struct map *seen)
{
    if (set_add(seen, node))
        FOR_EACH (next, backwards ? node->predecessors : node->successors)
            add_reachable(next, backwards, seen);
}

/* A mask that a vote computed names lanes which took the same way. */
static bool is_voted(LLVMValueRef mask, unsigned depth)
{
    if (has_trait(mask, WAITS))
        return primitive_of(mask) != PRIMITIVE_WARP_SHUFFLE;
    if (depth && LLVMIsAInstruction(mask))
        for (int i = 0; i < LLVMGetNumOperands(mask); i++)
            if (is_voted(operand(mask, i), depth - 1))
                return true;
    return false;
}

static bool may_meet(LLVMValueRef here, LLVMValueRef there, bool is_ahead)
{
    enum { DEEPEST_MASK = 4 };
    LLVMValueRef mask = operand(here, 0), other = operand(there, 0);
    if (primitive_of(mask) == PRIMITIVE_WARP_ACTIVE)
        return false;
    if (LLVMIsAConstant(mask) && LLVMIsAConstant(other))
        return mask == other;
    return !is_ahead || (mask == other && !is_voted(mask, DEEPEST_MASK));
}

bool has_meeting(const struct node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block)
        if (has_trait(instruction, MEETS_LANES))
            return true;
    return false;
}

static void check_pair(struct search *search, const struct node *node, const struct node *other, bool is_ahead)
{
    FOR_EACH_INSTRUCTION (here, node->block)
        if (has_trait(here, MEETS_LANES))
            FOR_EACH_INSTRUCTION (there, other->block)
                if (!search->found && primitive_of(here) == primitive_of(there) && may_meet(here, there, is_ahead))
                    search->found = here;
}

static void check_node(void *data, const struct node *node, bool is_join, const front_list *elsewhere)
{
    struct search *search = data;
    (void)is_join;
    if (search->found || !elsewhere->count || !has_meeting(node))
        return;
    struct map theirs = {0}, ours = {0};
    FOR_EACH (front, *elsewhere)
        add_reachable(front.target, false, &theirs);
    add_reachable(node, false, &ours);
    FOR_EACH (other, search->tree->order)
        if (map_get(&theirs, other))
            check_pair(search, node, other, map_get(&ours, other));
    map_clear(&theirs);
    map_clear(&ours);
}

static void check_loop(void *data, const struct node *header, const front_list *elsewhere)
{
    struct search *search = data;
    FOR_EACH (node, search->tree->order)
        if (is_in_loop(node, header))
            check_node(data, node, false, elsewhere);
}

static bool leads_to_meeting(void *data, const struct node *node)
{
    return map_get(&((struct search *)data)->leads_to_meeting, node);
}

const char *find_scattered_meeting(const struct region *region)
{
    struct search search = {.tree = &region->tree};
    FOR_EACH (node, region->tree.order)
        if (has_meeting(node))
            add_reachable(node, true, &search.leads_to_meeting);

    struct spread_visitor visitor = {leads_to_meeting, check_node, check_loop, &search};
    FOR_EACH (node, region->tree.order)
        if (place_of(&region->tree, node)->departure == VARYING && leads_to_meeting(&search, node))
            spread_from(&region->tree, node, &visitor);
    map_clear(&search.leads_to_meeting);
    if (!search.found)
        return NULL;
    return format_string("lanes may meet at a warp function from different branches (%s)", site_of(search.found));
}
