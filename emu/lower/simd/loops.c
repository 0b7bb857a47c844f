/* loops.c: reshape the loops that plain widening serves badly, in which lanes each walk memory of their own.
 *
 *     for (j = 0; j < n; j++) sum += a[t * n + j];       unrolled, so that four gathers become one record
 *     for (j = 0; j < n; j++) b[t * n + j] = j;          moved to a function, which lanes call in turn
 *
 * Where all lanes only read, and go equally far, the loop is unrolled until each takes a whole record at a time.
 * Where gathers and scatters would still outweigh the arithmetic, the lanes run it one after another.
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
    FOR_EACH (header, outlined)
        outline_loop(w->ir, tree, header);
    map_clear(&w->neighbours);
    changed |= outlined.count;
    return changed;
}

void reshape_loops(const struct ir *ir, struct version *version)
{
    bool changed = false;
    FOR_EACH (region, version->regions) {
        struct widener w = {
            .ir = ir,
            .target = version->target,
            .version = version,
            .region = region,
            .rows = row_count(&version->geometry),
            .mask = LLVMConstAllOnes(ir->i32),
        };
        if (reshape_region(&w)) {
            region->is_reshaped = true;
            changed = true;
        }
    }
    if (changed)
        forget_shapes(version);
}
