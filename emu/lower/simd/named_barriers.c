/* named_barriers.c: give a kernel's named barriers the form of collectives, or make them barriers of the block.
 *
 * A warp arrives as one, once all its lanes have come, so each is a collective of the whole warp. The block's barrier
 * is number 0 among them, and such a kernel is a single region.
 *
 *     bar.sync 1 + threadIdx.x / 128, 128;
 *
 * If all threads pass the same barriers, each team is as large as its barrier asks, and nothing else waits, then the
 * teams may as well wait for one another. That needs no table of arrivals. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

static bool is_named(LLVMValueRef instruction)
{
    return primitive_of(instruction) == PRIMITIVE_NAMED_BARRIER ||
           primitive_of(instruction) == PRIMITIVE_NAMED_BARRIER_ARRIVE;
}

static void replace_call(LLVMValueRef call, LLVMValueRef replacement)
{
    replace_instruction(call, LLVMGetFirstUse(call) ? replacement : NULL);
}

void convert_named_barriers(const struct ir *ir, struct version *version)
{
    FOR_EACH_IN_FUNCTION (instruction, version->body)
        version->has_named_barriers |= is_named(instruction);
    if (!version->has_named_barriers)
        return;
    FOR_EACH_OF (call, instructions_of(version->body)) {
        if (!is_named(call) && !has_trait(call, IS_BARRIER))
            continue;
        LLVMValueRef zero = constant(ir->i32, 0), arguments[] = {LLVMConstAllOnes(ir->i32), zero, zero, zero};
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            arguments[(is_named(call) ? BARRIER_ID : BARRIER_VOTE) + i] = operand(call, i);
        version->counts_votes |= LLVMGetFirstUse(call) != NULL;
        bool waits = primitive_of(call) != PRIMITIVE_NAMED_BARRIER_ARRIVE;
        position_before(ir, call);
        replace_call(call, build_primitive(ir, waits ? PRIMITIVE_WARP_BARRIER : PRIMITIVE_WARP_ARRIVE, ir->i32,
                                           arguments, COUNT_OF(arguments)));
    }
}

static LLVMValueRef register_of_warp(const struct ir *ir, struct cushim_xyz size, unsigned which, unsigned warp)
{
    uint32_t rank = warp * LANES;
    const uint32_t values[] = {
        [CUSHIM_THREAD_X] = rank % size.x,
        [CUSHIM_THREAD_Y] = rank / size.x % size.y,
        [CUSHIM_THREAD_Z] = rank / size.x / size.y,
        [CUSHIM_THREAD_RANK] = rank,
        [CUSHIM_LANE] = 0,
    };
    return which < COUNT_OF(values) ? constant(ir->i32, values[which]) : NULL;
}

/* The constant that a warp's first lane computes, or null. */
static LLVMValueRef evaluate(const struct ir *ir, struct cushim_xyz size, LLVMValueRef value, unsigned warp,
                             unsigned depth)
{
    if (LLVMIsAConstantInt(value))
        return value;
    if (primitive_of(value) == PRIMITIVE_READ_REGISTER)
        return register_of_warp(ir, size, constant_argument(value, 0), warp);
    if (!depth || !(LLVMIsABinaryOperator(value) || HAS_OPCODE(value, LLVMZExt, LLVMTrunc, LLVMICmp, LLVMSelect)))
        return NULL;
    LLVMValueRef in[3] = {0}, folded;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        in[i] = evaluate(ir, size, operand(value, i), warp, depth - 1);
        if (!in[i])
            return NULL;
    }
    if (opcode_of(value) == LLVMSelect)
        folded = LLVMIsNull(in[0]) ? in[2] : in[1];
    else if (opcode_of(value) == LLVMICmp)
        folded = build_compare(ir, LLVMGetICmpPredicate(value), in[0], in[1]);
    else if (in[1])
        folded = build_binary(ir, opcode_of(value), in[0], in[1]);
    else
        folded = build_resize(ir, in[0], LLVMTypeOf(value));
    return LLVMIsAConstantInt(folded);
}

static bool has_whole_teams(const struct ir *ir, const struct version *version, LLVMValueRef barrier)
{
    unsigned warps = most_warps(&version->geometry), members[CUSHIM_BARRIER_COUNT] = {0};
    uint64_t ids[MAX_WARPS], sizes[MAX_WARPS];
    for (unsigned warp = 0; warp < warps; warp++) {
        for (unsigned i = BARRIER_ID; i <= BARRIER_THREADS; i++) {
            LLVMValueRef value = evaluate(ir, version->geometry.size, operand(barrier, i), warp, DEEPEST_BARRIER_ID);
            if (!value || !is_uniform(shape_of(version->regions.items[0], operand(barrier, i))))
                return false;
            (i == BARRIER_ID ? ids : sizes)[warp] = LLVMConstIntGetZExtValue(value);
        }
        if (ids[warp] >= CUSHIM_BARRIER_COUNT)
            return false;
        members[ids[warp]]++;
    }
    for (unsigned warp = 0; warp < warps; warp++)
        if (members[ids[warp]] != (sizes[warp] ? divide_up(sizes[warp], LANES) : warps) ||
            (LLVMGetFirstUse(barrier) && members[ids[warp]] != warps))
            return false;
    return true;
}

struct search {
    const struct tree *tree;
    bool found;
};

static void check_node(void *data, const struct node *node, bool is_join, const path_list *others)
{
    (void)is_join;
    FOR_EACH_INSTRUCTION (instruction, node->block)
        ((struct search *)data)->found |= others->count && has_trait(instruction, IS_NAMED_BARRIER);
}

static void check_loop(void *data, const struct node *header, const path_list *others)
{
    FOR_EACH (node, ((struct search *)data)->tree->order)
        if (is_in_loop(node, header))
            check_node(data, node, false, others);
}

static bool can_promote(const struct ir *ir, const struct version *version)
{
    struct search search = {.tree = &version->regions.items[0]->tree};
    FOR_EACH_IN_TREE (call, *search.tree)
        if (primitive_of(call) == PRIMITIVE_SPIN || primitive_of(call) == PRIMITIVE_WARP_ARRIVE ||
            (primitive_of(call) == PRIMITIVE_WARP_BARRIER && !has_whole_teams(ir, version, call)))
            return false;
    struct divergence_visitor visitor = {.visit = check_node, .divergent_loop = check_loop, .data = &search};
    FOR_EACH (node, search.tree->order)
        if (!search.found && place_of(search.tree, node)->branch > PER_BLOCK)
            follow_divergence(search.tree, node, &visitor);
    return !search.found;
}

void promote_named_barriers(const struct ir *ir, struct version *version)
{
    /* The checker must see who waited for whom. */
    if (!version->has_named_barriers || version->options->check || !is_fixed(&version->geometry) ||
        !can_promote(ir, version))
        return;
    forget_shapes(version);
    version->body = version->regions.items[0]->function;
    FOR_EACH_OF (call, instructions_of(version->body)) {
        if (!has_trait(call, IS_NAMED_BARRIER))
            continue;
        position_before(ir, call);
        replace_call(call, LLVMGetFirstUse(call) ? build_primitive(ir, PRIMITIVE_BARRIER_COUNT, ir->i32,
                                                                   VALUES(operand(call, BARRIER_VOTE)))
                                                 : build_primitive(ir, PRIMITIVE_BARRIER, ir->void_type, NULL, 0));
    }
    version->has_named_barriers = version->loses_lanes = false;
    version->pieces.count = 0;
    cut_into_regions(ir, version);
    FOR_EACH (region, version->regions)
        region->is_recut = true;
}
