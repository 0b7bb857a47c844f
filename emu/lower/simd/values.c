/* values.c: a value's forms in a warp: the bases of its rows, a vector, or for an i1 a bit in each lane of an i32;
 * and the same in memory. */
#include "emu/lower/simd/widen.h"

unsigned member_count(LLVMTypeRef type)
{
    if (has_kind(type, LLVMArrayTypeKind))
        return (unsigned)LLVMGetArrayLength2(type);
    return has_kind(type, LLVMStructTypeKind) ? LLVMCountStructElementTypes(type) : 0;
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index)
{
    return has_kind(type, LLVMArrayTypeKind) ? LLVMGetElementType(type) : LLVMStructGetTypeAtIndex(type, index);
}

LLVMTypeRef wide_type(LLVMTypeRef type)
{
    if (!is_aggregate(type))
        return LLVMVectorType(type, LANES);
    SCOPED LIST(LLVMTypeRef) members = {0};
    for (unsigned i = 0; i < member_count(type); i++)
        APPEND(&members, wide_type(member_type(type, i)));
    return LLVMStructTypeInContext(LLVMGetTypeContext(type), members.items, members.count, false);
}

unsigned base_count(const struct widener *w, struct shape shape)
{
    return shape.level == PER_ROW ? w->rows : 1;
}

struct wide uniform_wide(LLVMValueRef base)
{
    return (struct wide){.bases = {base}};
}

void define_wide(struct widener *w, LLVMValueRef value, struct wide wide)
{
    struct wide *kept = map_get(&w->values, value);
    if (!kept) {
        kept = allocate(1, sizeof *kept);
        map_put(&w->values, value, kept);
    }
    *kept = wide;
}

LLVMValueRef base_of(const struct widener *w, LLVMValueRef value, unsigned row)
{
    if (!LLVMIsAInstruction(value))
        return LLVMIsUndef(value) ? LLVMConstNull(LLVMTypeOf(value)) : value;
    struct shape shape = shape_of(w->region, value);
    assert(shape.level != VARYING);
    if (shape.known_bits && shape.known_bits == integer_bits(LLVMTypeOf(value)))
        return constant(LLVMTypeOf(value), shape.residue);
    const struct wide *wide = map_get(&w->values, value);
    return wide->bases[row] ? wide->bases[row] : wide->bases[0];
}

LLVMValueRef leading_value(const struct widener *w, LLVMValueRef value, unsigned row)
{
    LLVMValueRef base = base_of(w, value, row);
    int64_t offset = offset_at(shape_of(w->region, value), row * LANES / w->rows);
    if (!offset)
        return base;
    return has_kind(LLVMTypeOf(base), LLVMPointerTypeKind)
               ? build_offset(w->ir, base, offset)
               : build_with_constant(w->ir, LLVMAdd, base, (uint64_t)offset);
}

LLVMValueRef constant_vector(LLVMTypeRef type, const int64_t *values, unsigned count)
{
    LLVMValueRef elements[LONGEST_VECTOR];
    assert(count <= LONGEST_VECTOR);
    for (unsigned i = 0; i < count; i++)
        elements[i] = constant(type, (uint64_t)values[i]);
    return LLVMConstVector(elements, count);
}

LLVMValueRef consecutive_numbers(const struct ir *ir, unsigned first, unsigned count)
{
    int64_t numbers[LONGEST_VECTOR];
    assert(count <= LONGEST_VECTOR);
    for (unsigned i = 0; i < count; i++)
        numbers[i] = first + i;
    return constant_vector(ir->i32, numbers, count);
}

LLVMValueRef build_shuffle(const struct ir *ir, LLVMValueRef a, LLVMValueRef b, const int64_t *indices, unsigned count)
{
    return LLVMBuildShuffleVector(ir->builder, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)),
                                  constant_vector(ir->i32, indices, count), "");
}

LLVMValueRef build_splat(const struct ir *ir, LLVMValueRef value, unsigned count)
{
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), count));
    LLVMValueRef first = LLVMBuildInsertElement(ir->builder, empty, value, constant(ir->i32, 0), "");
    return build_shuffle(ir, first, NULL, (int64_t[LONGEST_VECTOR]){0}, count);
}

LLVMValueRef join_rows(const struct ir *ir, const LLVMValueRef *rows, unsigned count)
{
    assert(powerof2(count));
    if (count == 1)
        return rows[0];
    LLVMValueRef low = join_rows(ir, rows, count / 2), high = join_rows(ir, rows + count / 2, count / 2);
    return LLVMBuildShuffleVector(ir->builder, low, high,
                                  consecutive_numbers(ir, 0, 2 * LLVMGetVectorSize(LLVMTypeOf(low))), "");
}

static LLVMValueRef broadcast_bases(const struct ir *ir, const LLVMValueRef *bases, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(bases[0]);
    LLVMValueRef parts[MAX_ROWS] = {0};
    if (!is_aggregate(type)) {
        for (unsigned row = 0; row < count; row++)
            parts[row] = build_splat(ir, bases[row], LANES / count);
        return join_rows(ir, parts, count);
    }
    LLVMValueRef aggregate = LLVMConstNull(wide_type(type));
    for (unsigned i = 0; i < member_count(type); i++) {
        for (unsigned row = 0; row < count; row++)
            parts[row] = LLVMBuildExtractValue(ir->builder, bases[row], i, "");
        aggregate = LLVMBuildInsertValue(ir->builder, aggregate, broadcast_bases(ir, parts, count), i, "");
    }
    return aggregate;
}

LLVMValueRef build_vector(const struct widener *w, const LLVMValueRef *bases, struct shape shape)
{
    const struct ir *ir = w->ir;
    LLVMTypeRef type = LLVMTypeOf(bases[0]);
    LLVMValueRef vector = broadcast_bases(ir, bases, base_count(w, shape));
    if (!shape.offsets)
        return vector;
    if (has_kind(type, LLVMPointerTypeKind))
        return build_element(ir, ir->i8, vector, constant_vector(ir->i64, shape.offsets, LANES));
    return build_binary(ir, LLVMAdd, vector, constant_vector(type, shape.offsets, LANES));
}

LLVMValueRef vector_of(const struct widener *w, LLVMValueRef value)
{
    struct shape shape = shape_of(w->region, value);
    if (shape.level == VARYING && is_part_of_address(value))
        return build_operation_vector(w, value);
    if (shape.level == VARYING)
        return ((const struct wide *)map_get(&w->values, value))->vector;
    if (LLVMTypeOf(value) == w->ir->i1 && shape.level == PER_ROW && !shape.offsets)
        return bits_to_vector(w, bits_of(w, value));
    LLVMValueRef bases[MAX_ROWS] = {0};
    for (unsigned row = 0; row < base_count(w, shape); row++)
        bases[row] = base_of(w, value, row);
    return build_vector(w, bases, shape);
}

LLVMValueRef bits_to_vector(const struct widener *w, LLVMValueRef bits)
{
    if (opcode_of(bits) == LLVMBitCast)
        return operand(bits, 0);
    if (!LLVMIsAConstantInt(bits))
        return build_cast(w->ir, LLVMBitCast, bits, wide_type(w->ir->i1));
    int64_t lanes[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        lanes[lane] = (int64_t)(LLVMConstIntGetZExtValue(bits) >> lane & 1);
    return constant_vector(w->ir->i1, lanes, LANES);
}

/* Not a bitcast, which LLVM takes apart bit by bit on CPUs without mask registers. */
LLVMValueRef build_lane_mask(const struct ir *ir, LLVMValueRef bits, const int64_t *lanes, unsigned count)
{
    int64_t selectors[LONGEST_VECTOR] = {0};
    for (unsigned i = 0; i < count; i++)
        selectors[i] = lanes && lanes[i] < 0 ? 0 : INT64_C(1) << (lanes ? lanes[i] : i);
    LLVMValueRef selector = constant_vector(ir->i32, selectors, count);
    for (unsigned i = 0; i < count; i++)
        selectors[i] += !selectors[i];
    return build_compare(ir, LLVMIntEQ, build_binary(ir, LLVMAnd, build_splat(ir, bits, count), selector),
                         constant_vector(ir->i32, selectors, count));
}

LLVMValueRef vector_to_bits(const struct widener *w, LLVMValueRef vector)
{
    if (opcode_of(vector) == LLVMBitCast)
        return operand(vector, 0);
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        LLVMValueRef element = LLVMIsAConstant(vector) ? LLVMGetAggregateElement(vector, lane) : NULL;
        if (!LLVMIsAConstantInt(element))
            return build_cast(w->ir, LLVMBitCast, vector, w->ir->i32);
        bits |= LLVMConstIntGetZExtValue(element) << lane;
    }
    return constant(w->ir->i32, bits);
}

LLVMValueRef row_bits(const struct ir *ir, unsigned row, unsigned count)
{
    return constant(ir->i32, truncated(UINT64_MAX, LANES / count) << row * (LANES / count));
}

LLVMValueRef in_last_lane(const struct widener *w, LLVMValueRef value, LLVMValueRef lanes)
{
    const struct ir *ir = w->ir;
    if (is_uniform(shape_of(w->region, value)))
        return base_of(w, value, 0);
    LLVMValueRef above = build_intrinsic(ir, "llvm.ctlz", VALUES(lanes, constant(ir->i1, true)));
    return LLVMBuildExtractElement(ir->builder, vector_of(w, value), build_with_constant(ir, LLVMXor, above, LANES - 1),
                                   "");
}

LLVMValueRef bits_of(const struct widener *w, LLVMValueRef condition)
{
    const struct ir *ir = w->ir;
    struct shape shape = shape_of(w->region, condition);
    if (shape.level == VARYING || shape.offsets)
        return vector_to_bits(w, vector_of(w, condition));
    LLVMValueRef none = constant(ir->i32, 0), bits = none;
    for (unsigned row = 0, count = base_count(w, shape); row < count; row++)
        bits = build_binary(ir, LLVMOr, bits,
                            build_select(ir, base_of(w, condition, row), row_bits(ir, row, count), none));
    return bits;
}

bool is_full(LLVMValueRef mask)
{
    return mask == LLVMConstAllOnes(LLVMTypeOf(mask));
}

LLVMValueRef build_blend(const struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    if (!is_aggregate(LLVMTypeOf(yes)))
        return build_select(ir, condition, yes, no);
    LLVMValueRef blend = yes;
    for (unsigned i = 0; i < member_count(LLVMTypeOf(yes)); i++) {
        LLVMValueRef member = build_blend(ir, condition, LLVMBuildExtractValue(ir->builder, yes, i, ""),
                                          LLVMBuildExtractValue(ir->builder, no, i, ""));
        blend = LLVMBuildInsertValue(ir->builder, blend, member, i, "");
    }
    return blend;
}

LLVMTypeRef storage_type(const struct widener *w, LLVMTypeRef type, struct shape shape)
{
    if (shape.level != VARYING)
        return LLVMArrayType2(type, base_count(w, shape));
    return type == w->ir->i1 ? w->ir->i32 : wide_type(type);
}

struct wide load_wide(const struct widener *w, LLVMValueRef address, LLVMTypeRef type, struct shape shape)
{
    const struct ir *ir = w->ir;
    struct wide wide = {0};
    if (shape.level == VARYING) {
        LLVMValueRef stored = build_load(ir, storage_type(w, type, shape), address);
        wide.vector = type == ir->i1 ? bits_to_vector(w, stored) : stored;
        return wide;
    }
    for (unsigned row = 0; row < base_count(w, shape); row++)
        wide.bases[row] = build_load(ir, type, build_element(ir, type, address, constant(ir->i32, row)));
    return wide;
}

LLVMValueRef blend_bits(const struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    return build_binary(ir, LLVMOr, build_binary(ir, LLVMAnd, condition, yes),
                        build_binary(ir, LLVMAnd, LLVMBuildNot(ir->builder, condition, ""), no));
}

void store_wide(const struct widener *w, LLVMValueRef address, LLVMValueRef value, struct shape shape,
                LLVMValueRef mask)
{
    const struct ir *ir = w->ir;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (shape.level != VARYING) {
        for (unsigned row = 0; row < base_count(w, shape); row++)
            build_store(ir, base_of(w, value, row), build_element(ir, type, address, constant(ir->i32, row)));
        return;
    }
    LLVMValueRef stored = type == ir->i1 ? bits_of(w, value) : vector_of(w, value);
    if (mask && !is_full(mask)) {
        LLVMValueRef old = build_load(ir, LLVMTypeOf(stored), address);
        stored = type == ir->i1 ? blend_bits(ir, mask, stored, old)
                                : build_blend(ir, build_lane_mask(ir, mask, NULL, LANES), stored, old);
    }
    build_store(ir, stored, address);
}
