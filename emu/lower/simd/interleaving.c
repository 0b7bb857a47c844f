/* interleaving.c: choose the loops in which a block's warps take turns, a few rounds each, because that is faster.
 *
 *     for (i = first; i < n; i += gridDim.x * blockDim.x) y[i] = x[i];
 *
 * Run to its end, one warp of this takes two cache lines from each of many distant pages, and the next warp starts
 * over. In turns, the block reads a few runs of lines at a time, which a CPU can follow.
 *
 *     for (k = 0; k < n; k++) x = r * x * (1 - x);
 *
 * Here each round waits for the last. In turns, the CPU starts on the next warp's rounds meanwhile.
 *
 * Needs: the final shapes.  Leaves: the IR unchanged, and the choice in the loops' places. */
#include "emu/lower/simd/access.h"

/* Whether a program without races could tell in which order the warps come to it. */
static bool observes_order(LLVMValueRef instruction)
{
    switch (primitive_of(instruction)) {
    case PRIMITIVE_SLOT_LOAD:
    case PRIMITIVE_SLOT_STORE:
    case PRIMITIVE_SUSPEND:
    case PRIMITIVE_BARRIER_VOTES:
    case PRIMITIVE_WARP_SYNC:
    case PRIMITIVE_WARP_SHUFFLE:
    case PRIMITIVE_WARP_BALLOT:
    case PRIMITIVE_WARP_REDUCE:
        return false;
    default:
        return orders_memory(instruction);
    }
}

static bool depends_on_grid_size(LLVMValueRef value, unsigned depth)
{
    if (primitive_of(value) == PRIMITIVE_READ_REGISTER)
        return constant_argument(value, 0) == CUSHIM_GRID_SIZE_X;
    if (!depth || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (depends_on_grid_size(operand(value, i), depth - 1))
            return true;
    return false;
}

static bool strides_by_grid(const struct node *header)
{
    FOR_EACH (latch, header->predecessors)
        FOR_EACH_PHI (phi, header)
            if (is_back_edge(latch, header) && depends_on_grid_size(incoming_from(phi, latch->block), DEEPEST_STEP))
                return true;
    return false;
}

static unsigned rounds_for_streams(struct widener *w, const struct node *header)
{
    unsigned streams = 0;
    FOR_EACH_IN_LOOP (instruction, w->region->tree, header)
        streams += address_of(instruction) && !is_private(address_of(instruction)) &&
                   !is_uniform(shape_of(w->region, address_of(instruction)));
    return streams ? howmany(STREAMS_IN_TURN, streams) : 0;
}

static unsigned rounds_for_latency(struct widener *w, const struct node *header)
{
    unsigned length = 0;
    FOR_EACH_IN_LOOP (instruction, w->region->tree, header)
        length++;
    /* In bench/mandelbrot, whose lanes leave at different times, turns gain nothing. */
    if (place_of(&w->region->tree, header)->trips == VARYING || length > 2 * INSTRUCTIONS_IN_TURN)
        return 0;
    return waits_for_last_round(w, header) ? MAX(INSTRUCTIONS_IN_TURN / length, 1) : 0;
}

static bool has_inner_loop(const struct tree *tree, const struct node *header)
{
    FOR_EACH (node, tree->order)
        if (node->loop == node && node->outer == header)
            return true;
    return false;
}

static void interleave_region(struct widener *w, struct region *region)
{
    FOR_EACH_IN_TREE (instruction, region->tree)
        if (observes_order(instruction))
            return;
    FOR_EACH (node, region->tree.order) {
        if (node->loop != node || node->outer || has_inner_loop(&region->tree, node))
            continue;
        unsigned rounds = strides_by_grid(node) ? rounds_for_streams(w, node) : rounds_for_latency(w, node);
        place_of(&region->tree, node)->rounds_in_turn = rounds;
        region->is_interleaved |= rounds != 0;
    }
}

void interleave_loops(const struct ir *ir, struct version *version)
{
    const struct geometry *geometry = &version->geometry;
    /* In turns, each warp needs arrays of its own. */
    if (geometry->is_compact || geometry->is_padded || most_warps(geometry) == 1 || version->local_bytes)
        return;
    FOR_EACH (piece, version->pieces) {
        struct widener w = analyst_of(ir, version, piece);
        interleave_region(&w, piece);
    }
}
