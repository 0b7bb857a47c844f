/* loops.c: reshape the loops that plain widening serves badly, in which lanes each walk memory of their own.
 *
 *     for (j = 0; j < n; j++) sum += a[t * n + j];       unrolled, so that four gathers become one record
 *     for (j = 0; j < n; j++) b[t * n + j] = j;          moved to a function, which lanes call in turn
 *
 * Where all lanes only read, and go equally far, the loop is unrolled until each takes a whole record at a time.
 * Where gathers and scatters would still outweigh the arithmetic, the lanes run it one after another. Where they
 * leave it at different times, the last few do so.
 *
 * Needs: shapes.  Leaves: changed regions marked, for LLVM to unroll and tidy. */
#include "emu/lower/ir/loop_hints.h"
#include "emu/lower/simd/access.h"

static bool is_within_any(const struct node *node, const node_list *headers)
{
    FOR_EACH (header, *headers)
        if (is_in_loop(node, header))
            return true;
    return false;
}

static bool holds_any(const struct node *header, const node_list *nodes)
{
    FOR_EACH (node, *nodes)
        if (is_in_loop(node, header))
            return true;
    return false;
}

/* Returns whether there were any. */
static bool outline_loops(struct widener *w, const node_list *whole)
{
    const struct tree *tree = &w->region->tree;
    SCOPED node_list late = {0};
    SCOPED LIST(unsigned) lanes = { 0 };
    FOR_EACH (node, tree->cfg.nodes) {
        if (node->loop != node || is_within_any(node, whole) || is_within_any(node, &late) || holds_any(node, whole))
            continue;
        unsigned few = can_outline(w->region, node) ? count_few_lanes(w, node) : 0;
        if (few) {
            APPEND(&late, node);
            APPEND(&lanes, few);
        }
    }
    FOR_EACH (header, late)
        outline_loop(w->ir, tree, header, lanes.items[header_index]);
    FOR_EACH (header, *whole)
        outline_loop(w->ir, tree, header, LANES);
    return late.count || whole->count;
}

static bool reshape_region(struct widener *w)
{
    const struct tree *tree = &w->region->tree;
    SCOPED node_list outlined = {0};
    bool changed = false;
    FOR_EACH (node, tree->order) {
        drop_metadata(terminator_of(node), "llvm.loop");
        if (node->loop)
            find_neighbours(w->ir, node->block, &w->neighbours);
    }
    FOR_EACH (node, tree->cfg.nodes) {
        if (node->loop != node || is_within_any(node, &outlined))
            continue;
        if (can_outline(w->region, node) && is_faster_lane_by_lane(w, node)) {
            APPEND(&outlined, node);
        } else if (choose_unrolling(w, node)) {
            set_loop_hint(w->ir, terminator_of(node), UNROLL_HINT "count", choose_unrolling(w, node));
            changed = true;
        }
    }
    changed |= outline_loops(w, &outlined);
    map_clear(&w->neighbours);
    return changed;
}

void reshape_loops(const struct ir *ir, struct version *version)
{
    bool changed = false;
    FOR_EACH (region, version->regions) {
        struct widener w = analyst_of(ir, version, region);
        if (reshape_region(&w)) {
            region->is_reshaped = true;
            changed = true;
        }
    }
    if (changed)
        forget_shapes(version);
}
