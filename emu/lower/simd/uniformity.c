/* uniformity.c: find each value's shape, and which branches diverge.
 *
 *     i = blockIdx.x * 256 + threadIdx.x      a base for each warp, and offsets 0, 1, 2 ...
 *     k = i / 32                              uniform in a warp
 *     if (a[i] > 0) k++;                      the load varies, so the branch diverges and k varies at its join
 *
 * Everything starts unreached and is raised until nothing changes: along uses, through slots from one region to the
 * next, and from a branch to the phis of its joins.
 *
 * Needs: regions with loops in LCSSA form.  Leaves: their trees and shapes, and the IR unchanged. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

struct analysis {
    const struct ir *ir;
    struct version *version;
    struct region *region;
    enum level level; /* of the branch whose lanes are being followed */
    bool changed;
};

struct shape shape_of(const struct region *region, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value)) {
        const struct shape *shape = map_get(&region->shapes, value);
        return shape ? *shape : (struct shape){UNREACHED};
    }
    struct shape shape = {.level = PER_BLOCK};
    if (integer_bits(LLVMTypeOf(value)) && (LLVMIsAConstantInt(value) || LLVMIsUndef(value))) {
        /* Undefined values are widened as zero. */
        shape.known_bits = offset_bits(LLVMTypeOf(value));
        shape.residue = shape.known_bits && !LLVMIsUndef(value) ? LLVMConstIntGetZExtValue(value) : 0;
    }
    return shape;
}

static bool raise_level(struct analysis *analysis, enum level *level, enum level to)
{
    bool rises = *level < to;
    *level = MAX(*level, to);
    analysis->changed |= rises;
    return rises;
}

static void lower_shape(struct analysis *analysis, struct shape *shape, struct shape by)
{
    struct shape met = meet(*shape, by);
    assert(met.level >= shape->level);
    analysis->changed |= !same_shape(met, *shape);
    *shape = met;
}

static void mark_join(void *data, const struct node *node, bool is_join, const path_list *others)
{
    struct analysis *analysis = data;
    (void)others;
    if (is_join)
        raise_level(analysis, &place_of(&analysis->region->tree, node)->join, analysis->level);
}

static void mark_loop(void *data, const struct node *header, const path_list *others)
{
    struct analysis *analysis = data;
    (void)others;
    raise_level(analysis, &place_of(&analysis->region->tree, header)->trips, analysis->level);
}

static void analyse_branch(struct analysis *analysis, const struct node *node)
{
    struct tree *tree = &analysis->region->tree;
    struct shape condition = shape_of(analysis->region, condition_of(node));
    analysis->level = is_uniform(condition) ? condition.level : VARYING;
    if (raise_level(analysis, &place_of(tree, node)->branch, analysis->level) && analysis->level > PER_BLOCK)
        follow_divergence(
            tree, node,
            &(struct divergence_visitor){.visit = mark_join, .divergent_loop = mark_loop, .data = analysis});
}

static struct shape shape_of_phi(const struct analysis *analysis, const struct node *node, LLVMValueRef phi)
{
    struct shape shape = {UNREACHED};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        shape = meet(shape, shape_of(analysis->region, LLVMGetIncomingValue(phi, i)));
    return shape.level == UNREACHED ? shape : raised_to(shape, place_of(&analysis->region->tree, node)->join);
}

static bool differs_in_each_lane(struct shape shape)
{
    for (unsigned lane = 0; lane < LANES; lane++)
        for (unsigned other = 0; other < lane; other++)
            if (offset_at(shape, lane) == offset_at(shape, other))
                return false;
    return shape.level <= PER_WARP;
}

bool has_one_lane(const struct region *region, const struct node *node)
{
    for (; node->dominator; node = node->dominator) {
        LLVMValueRef test = condition_of(node->dominator);
        if (node->predecessors.count > 1 || !test || opcode_of(test) != LLVMICmp)
            continue;
        bool is_true = node == node->dominator->successors.items[0];
        if (LLVMGetICmpPredicate(test) == (is_true ? LLVMIntEQ : LLVMIntNE) &&
            is_uniform(shape_of(region, operand(test, 1))) && differs_in_each_lane(shape_of(region, operand(test, 0))))
            return true;
    }
    return false;
}

/* Atomics vary because lanes take turns at them. */
static bool is_lone_atomic(const struct region *region, const struct node *node, LLVMValueRef instruction)
{
    return opcode_of(instruction) == LLVMAtomicRMW && !place_of(&region->tree, node)->follows_yield &&
           is_uniform(shape_of(region, operand(instruction, 0))) &&
           is_uniform(shape_of(region, operand(instruction, 1))) && has_one_lane(region, node);
}

static void analyse_instruction(struct analysis *analysis, const struct node *node, LLVMValueRef instruction)
{
    struct region *region = analysis->region;
    if (primitive_of(instruction) == PRIMITIVE_SLOT_STORE) {
        struct shape stored = shape_of(region, operand(instruction, 1));
        /* Lanes that yield go on at their own pace. */
        if (region->may_yield && !is_idle_slot_store(instruction))
            stored = varying_shape;
        if (stored.level != UNREACHED)
            lower_shape(analysis, &analysis->version->slots.items[constant_argument(instruction, 0)].shape,
                        raised_to(stored, analysis->version->barrier_divergence));
    }
    if (LLVMTypeOf(instruction) == analysis->ir->void_type)
        return;

    struct shape *shape = map_get(&region->shapes, instruction);
    if (!shape) {
        shape = allocate(1, sizeof *shape);
        map_put(&region->shapes, instruction, shape);
    }
    if (place_of(&region->tree, node)->follows_yield && depends_on_time(instruction))
        lower_shape(analysis, shape, varying_shape);
    if (is_lone_atomic(region, node, instruction))
        lower_shape(analysis, shape, (struct shape){.level = PER_WARP});
    else if (shape->level != VARYING)
        lower_shape(analysis, shape,
                    opcode_of(instruction) == LLVMPHI
                        ? shape_of_phi(analysis, node, instruction)
                        : apply_shape_rule(analysis->ir, analysis->version, region, instruction));
}

static enum level join_level(const struct region *region, LLVMBasicBlockRef block)
{
    const struct node *node = block ? map_get(&region->tree.cfg.by_block, block) : NULL;
    return node && node->predecessors.count > 1 ? place_of(&region->tree, node)->join : UNREACHED;
}

static void analyse_region(struct analysis *analysis, struct region *region)
{
    analysis->region = region;
    FOR_EACH (node, region->tree.order) {
        FOR_EACH_INSTRUCTION (instruction, node->block)
            analyse_instruction(analysis, node, instruction);
        if (condition_of(node))
            analyse_branch(analysis, node);
    }
    if (region->may_yield)
        return;
    raise_level(analysis, &analysis->version->barrier_divergence, join_level(region, region->suspended));
    analysis->version->loses_lanes |= join_level(region, region->end) > PER_BLOCK;
    analysis->version->splits_warps |= join_level(region, region->end) > PER_WARP;
}

/* A slot that no thread ever fills is read only on paths that none takes. */
static bool mark_unfilled_slots(struct version *version)
{
    bool any = false;
    for (size_t i = 0; i < version->slots.count; i++)
        if (version->slots.items[i].shape.level == UNREACHED) {
            version->slots.items[i].shape = varying_shape;
            any = true;
        }
    return any;
}

static void mark_after_yield(const struct tree *tree, const struct node *node)
{
    if (place_of(tree, node)->follows_yield)
        return;
    place_of(tree, node)->follows_yield = true;
    FOR_EACH (next, node->successors)
        mark_after_yield(tree, next);
}

/* Until a region is cut into pieces, its shapes must be true of lanes that will yield in it. */
static void anticipate_yields(const struct region *region)
{
    FOR_EACH (node, region->tree.order)
        if ((region->lanes_yield && spins(node)) || (region->has_divergent_collectives && has_collective(node)))
            mark_after_yield(&region->tree, node);
}

void find_shapes(const struct ir *ir, struct version *version)
{
    struct analysis analysis = {.ir = ir, .version = version};
    if (version->has_shapes)
        return;
    version->has_shapes = true;
    raise_level(&analysis, &version->barrier_divergence, PER_BLOCK);
    FOR_EACH (piece, version->pieces) {
        piece->tree = build_tree(piece->function);
        anticipate_yields(piece);
    }
    do {
        analysis.changed = false;
        FOR_EACH (piece, version->pieces)
            analyse_region(&analysis, piece);
    } while (analysis.changed || mark_unfilled_slots(version));
}

/* Where threads suspend and exit stays known, as pieces do not show it. */
void forget_shapes(struct version *version)
{
    if (!version->has_shapes)
        return;
    version->has_shapes = false;
    FOR_EACH (piece, version->pieces) {
        free_tree(&piece->tree);
        map_clear(&piece->shapes);
    }
    for (size_t i = 0; i < version->slots.count; i++)
        version->slots.items[i].shape = (struct shape){UNREACHED};
}
