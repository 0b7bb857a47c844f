/* prefetch.c: ask for the memory that a later block will use. Nothing here can change a result.
 *
 *     in[(blockIdx.x * 32 + ty) * n + tx]       moves by 32 * n elements from one block to the next
 *
 * A GPU hides its memory's latency among thousands of warps. A CPU runs a few instructions ahead, and follows only
 * long runs of addresses: not the rows of a tile, nor the rounds of a grid-stride loop, nor loads between barriers. But
 * a worker takes blocks in order, so an address's slope along blockIdx.x tells what it will soon need. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/simd/access.h"
#include "emu/support/arithmetic.h"

#include <math.h>

void build_prefetch(const struct ir *ir, LLVMValueRef address, enum prefetch purpose)
{
    enum { KEEP_IN_L2 = 2, KEEP_IN_L1 = 3, DATA_CACHE = 1 };
    build_intrinsic(ir, "llvm.prefetch",
                    VALUES(address, constant(ir->i32, purpose == TO_WRITE_SOON),
                           constant(ir->i32, purpose == TO_READ_LATER ? KEEP_IN_L2 : KEEP_IN_L1),
                           constant(ir->i32, DATA_CACHE)));
}

struct search {
    const struct widener *w;
    const struct node *node; /* of the access */
    struct map slopes;
};

static LLVMValueRef slope_of(struct search *search, LLVMValueRef value);

static bool is_zero(LLVMValueRef slope)
{
    return slope && LLVMIsNull(slope);
}

static LLVMValueRef sum_of(const struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
    if (!a || !b)
        return NULL;
    return is_zero(a) ? b : is_zero(b) ? a : build_binary(ir, LLVMAdd, a, b);
}

/* A value as an i64, if the lanes share it and it may be used at the access. Behind a phi, neither need be so. */
static LLVMValueRef factor_at_access(const struct search *search, LLVMValueRef value)
{
    const struct widener *w = search->w;
    const struct node *node = node_of(&w->region->tree.cfg, value);
    bool is_at_hand = !node || (dominates(node, search->node) && is_in_loop(search->node, node->loop));
    if (!is_at_hand || !is_uniform(shape_of(w->region, value)))
        return NULL;
    return LLVMBuildIntCast2(w->ir->builder, base_of(w, value, 0), w->ir->i64, true, "");
}

/* The slope of `value`, under an operation with something that no block changes. */
static LLVMValueRef scaled_slope(struct search *search, LLVMOpcode opcode, LLVMValueRef value, LLVMValueRef by)
{
    LLVMValueRef slope = slope_of(search, value);
    if (!slope || is_zero(slope))
        return slope;
    LLVMValueRef factor = factor_at_access(search, by);
    return factor ? build_binary(search->w->ir, opcode, slope, factor) : NULL;
}

static LLVMValueRef slope_of_address(struct search *search, LLVMValueRef gep)
{
    const struct ir *ir = search->w->ir;
    LLVMValueRef sum = slope_of(search, operand(gep, 0));
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        struct term term = term_of(ir, gep, i);
        sum = sum_of(ir, sum, scaled_slope(search, LLVMMul, term.value, constant(ir->i64, term.scale)));
    }
    return sum;
}

/* A loop's variable keeps the slope that it starts with, and a clamped index that of the index. */
static LLVMValueRef slope_of_choice(struct search *search, LLVMValueRef choice)
{
    const struct cfg *cfg = &search->w->region->tree.cfg;
    bool is_phi = opcode_of(choice) == LLVMPHI;
    int first = opcode_of(choice) == LLVMSelect, end = is_phi ? LLVMGetNumOperands(choice) : first + 2;
    LLVMValueRef slope = NULL;
    for (int i = first; i < end && (!slope || is_zero(slope)); i++) {
        const struct node *from = is_phi ? map_get(&cfg->by_block, LLVMGetIncomingBlock(choice, i)) : NULL;
        if (!is_phi || (from && !is_back_edge(from, node_of(cfg, choice))))
            slope = slope_of(search, operand(choice, i));
    }
    return slope;
}

static LLVMValueRef find_slope(struct search *search, LLVMValueRef value)
{
    const struct ir *ir = search->w->ir;
    LLVMOpcode opcode = opcode_of(value);
    if (primitive_of(value) == PRIMITIVE_READ_REGISTER)
        return constant(ir->i64, constant_argument(value, 0) == CUSHIM_BLOCK_X);
    if (is_choice(value) || CALLS_ANY(value, "llvm.smin.", "llvm.smax.", "llvm.umin.", "llvm.umax."))
        return slope_of_choice(search, value);
    switch (opcode) {
    case LLVMGetElementPtr:
        return slope_of_address(search, value);
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMFreeze:
        return slope_of(search, operand(value, 0));
    case LLVMAdd:
        return sum_of(ir, slope_of(search, operand(value, 0)), slope_of(search, operand(value, 1)));
    case LLVMSub:
        return sum_of(ir, slope_of(search, operand(value, 0)),
                      scaled_slope(search, LLVMMul, operand(value, 1), LLVMConstAllOnes(ir->i64)));
    case LLVMMul:
        return sum_of(ir, scaled_slope(search, LLVMMul, operand(value, 0), operand(value, 1)),
                      scaled_slope(search, LLVMMul, operand(value, 1), operand(value, 0)));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        if (LLVMIsAConstantInt(operand(value, 1)))
            return scaled_slope(search, opcode == LLVMShl ? LLVMShl : LLVMAShr, operand(value, 0), operand(value, 1));
        break;
    case LLVMAnd:
        if (LLVMIsAConstantInt(operand(value, 1)))
            return scaled_slope(search, LLVMAnd, operand(value, 0), operand(value, 1));
        break;
    default:
        break;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_zero(slope_of(search, operand(value, i))))
            return NULL;
    return constant(ir->i64, 0);
}

/* What a value seems to gain from one block to the next, as an i64; null if there is no telling. */
static LLVMValueRef slope_of(struct search *search, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return constant(search->w->ir->i64, 0);
    LLVMValueRef known = map_get(&search->slopes, value);
    if (known)
        return known == value ? NULL : known;
    if (search->slopes.count == MOST_SLOPES)
        return NULL;
    map_put(&search->slopes, value, value);
    LLVMValueRef slope = find_slope(search, value);
    if (slope)
        map_put(&search->slopes, value, slope);
    return slope;
}

/* A number for an address, made of arbitrary ones for its unknowns. Those of neighbours are as close as they are. */
static uint64_t fingerprint_of(const struct ir *ir, LLVMValueRef value, unsigned depth)
{
    LLVMOpcode opcode = opcode_of(value);
    if (LLVMIsAConstantInt(value) && offset_bits(LLVMTypeOf(value)))
        return (uint64_t)LLVMConstIntGetSExtValue(value);
    if (!depth-- || !(is_part_of_address(value) || HAS_OPCODE(value, LLVMAdd, LLVMMul, LLVMShl)))
        return scramble((uintptr_t)value);
    uint64_t number = fingerprint_of(ir, operand(value, 0), depth);
    for (int i = 1; i < LLVMGetNumOperands(value); i++) {
        struct term term = opcode == LLVMGetElementPtr ? term_of(ir, value, i) : (struct term){operand(value, i), 1};
        uint64_t other = fingerprint_of(ir, term.value, depth) * term.scale;
        number = opcode == LLVMMul ? number * other : opcode == LLVMShl ? number << other % 64 : number + other;
    }
    return number;
}

/* Whether an access is the one that prefetches for its neighbours, as the first of a stencil's does. */
static bool claim_lines(const struct access *access)
{
    struct widener *w = access->w;
    struct claim claim = {access->instruction, fingerprint_of(w->ir, access->pointer, DEEPEST_STEP)};
    FOR_EACH (earlier, w->claims)
        if (earlier.fingerprint - claim.fingerprint + CACHE_LINE_BYTES - 1 < 2 * CACHE_LINE_BYTES - 1)
            return earlier.access == claim.access;
    if (w->claims.count == MOST_PREFETCHED_ACCESSES)
        return false;
    APPEND(&w->claims, claim);
    return true;
}

static bool is_left_to_cpu(const struct access *access, const struct node *loop)
{
    const struct widener *w = access->w;
    /* Rounds that overlap would ask for the same lines over and over. */
    if (loop)
        return fabs(step_of(w, loop, access->pointer, DEEPEST_STEP)) < (double)access->bytes * LANES / MAX_ROWS;
    /* Zen follows an unbroken stream by itself, with more loads in flight than prefetches may have. */
    return w->target->is_zen && w->version->geometry.size.y == 1 && w->version->regions.count == 1;
}

struct lookahead look_ahead(const struct access *access)
{
    const struct widener *w = access->w;
    const struct ir *ir = w->ir;
    struct search search = {.w = w, .node = node_of(&w->region->tree.cfg, access->instruction)};
    const struct node *loop = search.node->loop;
    if (access->is_private || !is_full(w->mask) || is_left_to_cpu(access, loop))
        return (struct lookahead){0};
    LLVMValueRef slope = slope_of(&search, access->pointer);
    map_clear(&search.slopes);
    /* The next blocks are likely to continue each row of a tile. */
    if (!slope && w->version->geometry.size.y != 1)
        slope = constant(ir->i64, access->bytes);
    if (!slope || is_zero(slope) || !claim_lines(access))
        return (struct lookahead){0};

    /* A block with a loop takes long and reads much, so the next one is far enough, and the first cache too small. */
    LLVMValueRef bytes = build_with_constant(ir, LLVMMul, slope, loop ? 1 : PREFETCH_BLOCKS);
    bytes = build_intrinsic(ir, "llvm.umax", VALUES(bytes, constant(ir->i64, PREFETCH_BYTES)));
    return (struct lookahead){bytes, loop ? TO_READ_LATER : TO_READ_SOON};
}

void prefetch_span(const struct ir *ir, struct lookahead lookahead, LLVMValueRef start, int64_t bytes)
{
    for (int64_t at = 0; lookahead.bytes && at < bytes; at += CACHE_LINE_BYTES)
        build_prefetch(ir, build_offset(ir, build_element(ir, ir->i8, start, lookahead.bytes), at), lookahead.purpose);
}
