/* warp.c: widen the warp's collectives. The lanes that take part are those that are active and in the caller's mask. */
#include "emu/lower/simd/block.h"

LLVMValueRef build_reduction(const struct widener *w, enum cushim_reduction reduction, LLVMValueRef vector,
                             LLVMValueRef lanes)
{
    const struct ir *ir = w->ir;
    uint64_t sign = UINT64_C(1) << (integer_bits(LLVMGetElementType(LLVMTypeOf(vector))) - 1);
    const struct {
        const char *name;
        uint64_t identity;
    } reductions[] = {
        [CUSHIM_REDUCE_ADD] = {"llvm.vector.reduce.add", 0},
        [CUSHIM_REDUCE_MIN] = {"llvm.vector.reduce.smin", sign - 1},
        [CUSHIM_REDUCE_MAX] = {"llvm.vector.reduce.smax", sign},
        [CUSHIM_REDUCE_UMIN] = {"llvm.vector.reduce.umin", UINT64_MAX},
        [CUSHIM_REDUCE_UMAX] = {"llvm.vector.reduce.umax", 0},
        [CUSHIM_REDUCE_AND] = {"llvm.vector.reduce.and", UINT64_MAX},
        [CUSHIM_REDUCE_OR] = {"llvm.vector.reduce.or", 0},
        [CUSHIM_REDUCE_XOR] = {"llvm.vector.reduce.xor", 0},
    };
    LLVMValueRef identity = constant(LLVMTypeOf(vector), reductions[reduction].identity);
    LLVMValueRef taking_part = build_select(ir, build_lane_mask(ir, lanes, NULL, LANES), vector, identity);
    return build_intrinsic(ir, reductions[reduction].name, VALUES(taking_part));
}

static bool has_one_mask(const struct widener *w, LLVMValueRef call)
{
    return is_uniform(shape_of(w->region, operand(call, 0)));
}

static LLVMValueRef members(const struct widener *w, LLVMValueRef mask)
{
    return build_binary(w->ir, LLVMAnd, w->mask, mask);
}

static struct wide widen_ballot(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    LLVMValueRef predicate = operand(call, 1), votes;
    if (opcode_of(predicate) == LLVMZExt && LLVMTypeOf(operand(predicate, 0)) == ir->i1)
        votes = bits_of(w, operand(predicate, 0));
    else
        votes = vector_to_bits(w, build_is_nonzero(ir, vector_of(w, predicate)));
    votes = members(w, LLVMBuildFreeze(ir->builder, votes, ""));
    if (has_one_mask(w, call))
        return uniform_wide(build_binary(ir, LLVMAnd, votes, base_of(w, operand(call, 0), 0)));
    return (struct wide){.vector =
                             build_binary(ir, LLVMAnd, build_splat(ir, votes, LANES), vector_of(w, operand(call, 0)))};
}

static LLVMValueRef match_in_lane(struct lane_loop *loop, LLVMValueRef call)
{
    const struct widener *w = loop->w;
    LLVMValueRef own = build_splat(w->ir, in_lane(loop, operand(call, 1)), LANES);
    LLVMValueRef equal = vector_to_bits(w, build_compare(w->ir, LLVMIntEQ, vector_of(w, operand(call, 1)), own));
    return build_binary(w->ir, LLVMAnd, equal, members(w, in_lane(loop, operand(call, 0))));
}

static LLVMValueRef reduce_among(const struct widener *w, LLVMValueRef call, LLVMValueRef mask)
{
    return build_reduction(w, constant_argument(call, 2), vector_of(w, operand(call, 1)), members(w, mask));
}

static LLVMValueRef reduce_in_lane(struct lane_loop *loop, LLVMValueRef call)
{
    return reduce_among(loop->w, call, in_lane(loop, operand(call, 0)));
}

/* `value`, where the source's bit is set in `lanes`; else zero. For scalars and vectors alike. */
static LLVMValueRef if_taking_part(const struct ir *ir, LLVMValueRef lanes, LLVMValueRef source, LLVMValueRef value)
{
    LLVMValueRef bit = build_with_constant(ir, LLVMAnd, build_binary(ir, LLVMLShr, lanes, source), 1);
    return build_select(ir, build_is_nonzero(ir, bit), value, LLVMConstNull(LLVMTypeOf(value)));
}

static LLVMValueRef lane_number(const struct ir *ir, LLVMValueRef source)
{
    return build_with_constant(ir, LLVMAnd, source, LANES - 1);
}

static LLVMValueRef fetch_in_lane(struct lane_loop *loop, LLVMValueRef call)
{
    LLVMValueRef source = lane_number(loop->w->ir, in_lane(loop, operand(call, 2)));
    return element_in_lane(loop, vector_in(loop, operand(call, 1)), source);
}

static struct wide widen_shuffle(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    LLVMValueRef mask = operand(call, 0), values = vector_of(w, operand(call, 1)), source = operand(call, 2);
    if (is_uniform(shape_of(w->region, call))) {
        LLVMValueRef lane = lane_number(ir, base_of(w, source, 0));
        LLVMValueRef value = LLVMBuildExtractElement(ir->builder, values, lane, "");
        return uniform_wide(if_taking_part(ir, members(w, base_of(w, mask, 0)), lane, value));
    }

    LLVMValueRef sources = lane_number(ir, vector_of(w, source));
    LLVMValueRef fetched = LLVMIsAConstant(sources) && !LLVMIsAConstantExpr(sources)
                               ? LLVMBuildShuffleVector(ir->builder, values, values, sources, "")
                               : for_each_lane(w, call, fetch_in_lane, true);
    if (has_one_mask(w, call) && is_full(members(w, base_of(w, mask, 0))))
        return (struct wide){.vector = fetched};
    LLVMValueRef lanes = build_binary(ir, LLVMAnd, build_splat(ir, w->mask, LANES), vector_of(w, mask));
    return (struct wide){.vector = if_taking_part(ir, lanes, sources, fetched)};
}

LLVMValueRef members_of(const struct widener *w, LLVMValueRef mask)
{
    return is_uniform(shape_of(w->region, mask)) ? base_of(w, mask, 0)
                                                 : build_reduction(w, CUSHIM_REDUCE_OR, vector_of(w, mask), w->mask);
}

struct wide widen_warp_primitive(struct widener *w, LLVMValueRef call)
{
    if (has_trait(call, IS_COLLECTIVE))
        emit_collective_event(w, call);
    if (has_trait(call, IS_COLLECTIVE) && !is_full(w->mask))
        note_missing_lanes(
            w, call, has_one_mask(w, call) ? w->mask : constant(w->ir->i32, 0),
            build_binary(w->ir, LLVMAnd, members_of(w, operand(call, 0)), LLVMBuildNot(w->ir->builder, w->mask, "")));
    switch (primitive_of(call)) {
    case PRIMITIVE_WARP_ACTIVE:
        return uniform_wide(w->mask);
    case PRIMITIVE_WARP_BALLOT:
        return widen_ballot(w, call);
    case PRIMITIVE_WARP_SHUFFLE:
        return widen_shuffle(w, call);
    case PRIMITIVE_WARP_MATCH:
        return (struct wide){.vector = for_each_lane(w, call, match_in_lane, false)};
    case PRIMITIVE_WARP_REDUCE:
        if (has_one_mask(w, call))
            return uniform_wide(reduce_among(w, call, base_of(w, operand(call, 0), 0)));
        return (struct wide){.vector = for_each_lane(w, call, reduce_in_lane, false)};
    default:
        /* Lanes in lockstep are always in sync. */
        return (struct wide){0};
    }
}
