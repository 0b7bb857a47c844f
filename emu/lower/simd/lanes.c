/* lanes.c: do something for each active lane in turn: the one slow path, for all that has no vector form.
 *
 * Operands are spilled to scratch buffers before the loop, and results are collected in one. An address is computed
 * from its spilled index, so the vector of pointers is never built. */
#include "emu/lower/simd/widen.h"

enum { BUFFER_BYTES_PER_LANE = 16 };

static LLVMValueRef scratch_buffer(struct widener *w, size_t number)
{
    while (number >= w->buffers.count)
        APPEND(&w->buffers, build_buffer(w->ir, (uint64_t)LANES * BUFFER_BYTES_PER_LANE, BUFFER_ALIGNMENT));
    return w->buffers.items[number];
}

LLVMValueRef spill_vector(struct widener *w, LLVMValueRef vector, size_t buffer_number)
{
    assert(size_of(w->ir, LLVMTypeOf(vector)) <= (uint64_t)LANES * BUFFER_BYTES_PER_LANE);
    LLVMValueRef buffer = scratch_buffer(w, buffer_number);
    LLVMSetAlignment(build_store(w->ir, vector, buffer), BUFFER_ALIGNMENT);
    return buffer;
}

/* A vector packs odd integers, such as i1, bit by bit; a buffer holds them in whole words. */
static LLVMTypeRef buffered_type(const struct ir *ir, LLVMTypeRef type)
{
    return integer_bits(type) ? LLVMIntTypeInContext(ir->context, 8 * size_of(ir, type)) : type;
}

static LLVMValueRef converted(const struct ir *ir, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value : build_resize(ir, value, type);
}

/* Moves the builder to before the loop; returns where it was. */
static LLVMBasicBlockRef step_outside(const struct lane_loop *loop)
{
    LLVMBasicBlockRef inside = LLVMGetInsertBlock(loop->w->ir->builder);
    position_before(loop->w->ir, LLVMGetBasicBlockTerminator(loop->before));
    return inside;
}

LLVMValueRef vector_in(struct lane_loop *loop, LLVMValueRef value)
{
    if (!map_get(&loop->vectors, value)) {
        LLVMBasicBlockRef inside = step_outside(loop);
        map_put(&loop->vectors, value, vector_of(loop->w, value));
        position_at_end(loop->w->ir, inside);
    }
    return map_get(&loop->vectors, value);
}

LLVMValueRef element_in_lane(struct lane_loop *loop, LLVMValueRef vector, LLVMValueRef lane)
{
    const struct ir *ir = loop->w->ir;
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(vector)), kept = buffered_type(ir, type);
    if (!map_get(&loop->spills, vector)) {
        LLVMBasicBlockRef inside = step_outside(loop);
        map_put(&loop->spills, vector,
                spill_vector(loop->w, converted(ir, vector, wide_type(kept)), loop->buffers_used++));
        position_at_end(ir, inside);
    }
    LLVMValueRef address = build_element(ir, kept, map_get(&loop->spills, vector), build_resize(ir, lane, ir->i64));
    return converted(ir, build_load(ir, kept, address), type);
}

static LLVMValueRef members_in_lane(struct lane_loop *loop, LLVMValueRef vector, LLVMTypeRef type)
{
    const struct ir *ir = loop->w->ir;
    if (!is_aggregate(type))
        return element_in_lane(loop, vector, loop->lane);
    LLVMValueRef aggregate = LLVMConstNull(type);
    for (unsigned i = 0; i < member_count(type); i++) {
        LLVMBasicBlockRef inside = step_outside(loop);
        LLVMValueRef member = LLVMBuildExtractValue(ir->builder, vector, i, "");
        position_at_end(ir, inside);
        aggregate =
            LLVMBuildInsertValue(ir->builder, aggregate, members_in_lane(loop, member, member_type(type, i)), i, "");
    }
    return aggregate;
}

static LLVMValueRef stepped(const struct lane_loop *loop, LLVMValueRef base, int64_t stride)
{
    const struct ir *ir = loop->w->ir;
    if (!stride)
        return base;
    bool is_pointer = has_kind(LLVMTypeOf(base), LLVMPointerTypeKind);
    LLVMValueRef lane = build_resize(ir, loop->lane, is_pointer ? ir->i64 : LLVMTypeOf(base));
    LLVMValueRef step = build_with_constant(ir, LLVMMul, lane, (uint64_t)stride);
    return is_pointer ? build_element(ir, ir->i8, base, step) : build_binary(ir, LLVMAdd, base, step);
}

LLVMValueRef in_lane(struct lane_loop *loop, LLVMValueRef value)
{
    struct widener *w = loop->w;
    struct shape shape = shape_of(w->region, value);
    if (has_even_stride(shape))
        return stepped(loop, base_of(w, value, 0), offset_at(shape, 1));
    bool is_scaled_index =
        opcode_of(value) == LLVMShl && opcode_of(operand(value, 0)) == LLVMZExt && LLVMIsAConstant(operand(value, 1));
    if (is_scaled_index || HAS_OPCODE(value, LLVMGetElementPtr, LLVMSExt, LLVMZExt))
        return repeat_in_lane(loop, value);
    return members_in_lane(loop, vector_in(loop, value), LLVMTypeOf(value));
}

LLVMValueRef repeat_in_lane(struct lane_loop *loop, LLVMValueRef instruction)
{
    SCOPED value_list operands = {0};
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        APPEND(&operands, in_lane(loop, operand(instruction, i)));
    LLVMValueRef result = build_like(loop->w->ir, instruction, operands.items, LLVMTypeOf(instruction));
    return LLVMTypeOf(result) == loop->w->ir->void_type ? NULL : result;
}

void take_lanes_apart(struct widener *w, LLVMValueRef value, LLVMValueRef *in_lanes)
{
    const struct ir *ir = w->ir;
    struct lane_loop loop = {.w = w, .before = LLVMGetInsertBlock(ir->builder)};
    LLVMBasicBlockRef block = new_block(ir, "lanes");
    LLVMBuildBr(ir->builder, block);
    position_at_end(ir, block);
    for (unsigned lane = 0; lane < LANES; lane++) {
        loop.lane = constant(ir->i32, lane);
        in_lanes[lane] = in_lane(&loop, value);
    }
    map_clear(&loop.spills);
    map_clear(&loop.vectors);
}

/* The results' buffers, one for each scalar in their type. */
struct results {
    value_list buffers;
    size_t next;
};

static void keep_result(struct lane_loop *loop, struct results *results, LLVMValueRef value)
{
    const struct ir *ir = loop->w->ir;
    if (is_aggregate(LLVMTypeOf(value))) {
        for (unsigned i = 0; i < member_count(LLVMTypeOf(value)); i++)
            keep_result(loop, results, LLVMBuildExtractValue(ir->builder, value, i, ""));
        return;
    }
    if (results->next == results->buffers.count)
        APPEND(&results->buffers, scratch_buffer(loop->w, loop->buffers_used++));
    LLVMTypeRef kept = buffered_type(ir, LLVMTypeOf(value));
    build_store(
        ir, converted(ir, value, kept),
        build_element(ir, kept, results->buffers.items[results->next++], build_resize(ir, loop->lane, ir->i64)));
}

static LLVMValueRef collect_results(const struct ir *ir, struct results *results, LLVMTypeRef type)
{
    if (!is_aggregate(type)) {
        LLVMValueRef vector =
            build_load(ir, wide_type(buffered_type(ir, type)), results->buffers.items[results->next++]);
        LLVMSetAlignment(vector, BUFFER_ALIGNMENT);
        return converted(ir, vector, wide_type(type));
    }
    LLVMValueRef aggregate = LLVMConstNull(wide_type(type));
    for (unsigned i = 0; i < member_count(type); i++)
        aggregate =
            LLVMBuildInsertValue(ir->builder, aggregate, collect_results(ir, results, member_type(type, i)), i, "");
    return aggregate;
}

LLVMValueRef for_each_lane(struct widener *w, LLVMValueRef instruction, lane_body *body, bool is_hot)
{
    return for_each_lane_with(w, instruction, body, is_hot, NULL);
}

LLVMValueRef for_each_lane_with(struct widener *w, LLVMValueRef instruction, lane_body *body, bool is_hot,
                                const void *data)
{
    const struct ir *ir = w->ir;
    struct lane_loop loop = {.w = w, .data = data, .before = LLVMGetInsertBlock(ir->builder)};
    LLVMBasicBlockRef head = new_block(ir, "lane"), after = new_block(ir, "lanes.done");
    LLVMBuildBr(ir->builder, head);
    position_at_end(ir, head);

    /* A full warp counts its lanes; any other peels them off its mask. */
    bool counts = is_full(w->mask);
    unsigned copies = counts && is_hot ? LANE_LOOP_UNROLLING : 1;
    LLVMValueRef state = LLVMBuildPhi(ir->builder, ir->i32, ""), first = counts ? constant(ir->i32, 0) : w->mask;
    LLVMValueRef result = NULL;
    struct results results = {0};
    for (unsigned copy = 0; copy < copies; copy++, results.next = 0) {
        loop.lane = counts ? LLVMBuildNUWAdd(ir->builder, state, constant(ir->i32, copy), "")
                           : build_intrinsic(ir, "llvm.cttz", VALUES(state, constant(ir->i1, true)));
        result = body(&loop, instruction);
        if (result && LLVMGetFirstUse(instruction))
            keep_result(&loop, &results, result);
    }

    LLVMValueRef next = counts ? build_with_constant(ir, LLVMAdd, state, copies)
                               : build_binary(ir, LLVMAnd, state, build_with_constant(ir, LLVMSub, state, 1));
    LLVMAddIncoming(state, (LLVMValueRef[]){first, next},
                    (LLVMBasicBlockRef[]){loop.before, LLVMGetInsertBlock(ir->builder)}, 2);
    LLVMBuildCondBr(ir->builder, build_compare(ir, LLVMIntEQ, next, constant(ir->i32, counts ? LANES : 0)), after,
                    head);
    position_at_end(ir, after);

    if (result)
        result = LLVMGetFirstUse(instruction) ? collect_results(ir, &results, LLVMTypeOf(result))
                                              : LLVMConstNull(wide_type(LLVMTypeOf(result)));
    CLEAR(&results.buffers);
    map_clear(&loop.spills);
    map_clear(&loop.vectors);
    return result;
}
