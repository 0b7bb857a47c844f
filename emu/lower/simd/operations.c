/* operations.c: widen arithmetic, comparisons, conversions and the other instructions that only compute.
 *
 * Inactive lanes compute too, on whatever they hold. So no flag is kept that would make their results poison, and
 * nothing is emitted that could trap. */
#include "emu/lower/scalar/division.h"
#include "emu/lower/simd/widen.h"

static LLVMValueRef insert_member(const struct ir *ir, LLVMValueRef aggregate, LLVMValueRef member,
                                  const unsigned *path, unsigned length)
{
    if (length > 1)
        member =
            insert_member(ir, LLVMBuildExtractValue(ir->builder, aggregate, *path, ""), member, path + 1, length - 1);
    return LLVMBuildInsertValue(ir->builder, aggregate, member, *path, "");
}

static LLVMValueRef build_plain_copy(const struct ir *ir, LLVMValueRef instruction, LLVMValueRef *operands)
{
    static const char *const promises[] = {"range", "nonnull", "noundef", "align", "alias.scope", "noalias"};
    LLVMValueRef copy = build_copy(ir, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        LLVMSetOperand(copy, i, operands[i]);
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        drop_metadata(copy, promises[i]);
    return copy;
}

LLVMValueRef build_like(const struct ir *ir, LLVMValueRef instruction, LLVMValueRef *operands, LLVMTypeRef type)
{
    LLVMBuilderRef builder = ir->builder;
    LLVMOpcode opcode = opcode_of(instruction);
    if (may_trap_on_division(instruction))
        return build_safe_division(ir, opcode, operands[0], operands[1]);
    if (LLVMIsABinaryOperator(instruction))
        return build_binary(ir, opcode, operands[0], operands[1]);
    if (LLVMIsACastInst(instruction))
        return build_cast(ir, opcode, operands[0], type);
    if (is_call_to(instruction, "llvm.") && is_pure_call(instruction))
        return LLVMBuildCall2(builder, LLVMGetCalledFunctionType(instruction), callee_of(instruction), operands,
                              LLVMGetNumArgOperands(instruction), "");

    switch (opcode) {
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMFreeze:
        return LLVMBuildFreeze(builder, operands[0], "");
    case LLVMICmp:
        return build_compare(ir, LLVMGetICmpPredicate(instruction), operands[0], operands[1]);
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
    case LLVMSelect:
        return build_blend(ir, operands[0], operands[1], operands[2]);
    case LLVMGetElementPtr:
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(instruction), operands[0], operands + 1,
                             LLVMGetNumOperands(instruction) - 1, "");
    case LLVMExtractValue: {
        LLVMValueRef member = operands[0];
        for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++)
            member = LLVMBuildExtractValue(builder, member, LLVMGetIndices(instruction)[i], "");
        return member;
    }
    case LLVMInsertValue:
        return insert_member(ir, operands[0], operands[1], LLVMGetIndices(instruction), LLVMGetNumIndices(instruction));
    default:
        return build_plain_copy(ir, instruction, operands);
    }
}

/* Some operands make these poison, which would spread from an inactive lane to a whole mask. */
static LLVMValueRef contained(const struct ir *ir, LLVMValueRef instruction, LLVMValueRef result)
{
    bool may_overshift =
        HAS_OPCODE(instruction, LLVMShl, LLVMLShr, LLVMAShr) && !LLVMIsAConstant(operand(instruction, 1));
    bool may_be_poison = may_overshift || HAS_OPCODE(instruction, LLVMFPToSI, LLVMFPToUI, LLVMCall);
    return may_be_poison ? LLVMBuildFreeze(ir->builder, result, "") : result;
}

struct wide repeat_on_bases(const struct widener *w, LLVMValueRef instruction)
{
    struct wide wide = {0};
    SCOPED value_list operands = {0};
    struct shape shape = shape_of(w->region, instruction);
    unsigned count = base_count(w, shape);
    for (unsigned row = 0; row < count; row++, operands.count = 0) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            APPEND(&operands, (shape.offsets ? base_of : leading_value)(w, operand(instruction, i), row));
        wide.bases[row] = build_like(w->ir, instruction, operands.items, LLVMTypeOf(instruction));
        if (count > 1 || opcode_of(instruction) != LLVMCall)
            wide.bases[row] = contained(w->ir, instruction, wide.bases[row]);
    }
    return wide;
}

static bool counts_up_by_row(struct shape shape, unsigned rows)
{
    for (unsigned lane = 0; lane < LANES; lane++)
        if (offset_at(shape, lane) != lane % (LANES / rows))
            return false;
    return shape.level != VARYING;
}

static LLVMIntPredicate mirrored(LLVMIntPredicate predicate)
{
    static const LLVMIntPredicate mirrors[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT, LLVMIntULE, LLVMIntUGT,
                                               LLVMIntUGE, LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE};
    return mirrors[predicate - LLVMIntEQ];
}

/* The first lanes of `length`, in which first + lane is below the bound (or at it, if `inclusive`). */
static LLVMValueRef lanes_below(const struct ir *ir, LLVMValueRef first, LLVMValueRef bound, unsigned length,
                                bool is_signed, bool inclusive)
{
    LLVMIntPredicate strict = is_signed ? LLVMIntSLT : LLVMIntULT, loose = is_signed ? LLVMIntSLE : LLVMIntULE;
    LLVMValueRef room = build_binary(ir, LLVMSub, bound, first);
    room = build_intrinsic(ir, "llvm.umin", VALUES(room, constant(LLVMTypeOf(room), length - inclusive)));
    LLVMValueRef end = build_binary(ir, LLVMShl, constant(ir->i64, 1 + inclusive), build_resize(ir, room, ir->i64));
    LLVMValueRef bits = build_resize(ir, build_with_constant(ir, LLVMSub, end, 1), ir->i32);
    return build_select(ir, build_compare(ir, inclusive ? loose : strict, first, bound), bits, constant(ir->i32, 0));
}

/* The lanes of `length` in which first + lane compares true with the bound. No lane may wrap. */
static LLVMValueRef compare_range(const struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef first,
                                  LLVMValueRef bound, unsigned length)
{
    bool is_signed = predicate >= LLVMIntSGT;
    LLVMIntPredicate plain = is_signed ? predicate - LLVMIntSGT + LLVMIntUGT : predicate;
    LLVMValueRef bits;
    if (plain == LLVMIntEQ || plain == LLVMIntNE) {
        LLVMValueRef lane = build_binary(ir, LLVMSub, bound, first);
        lane = build_intrinsic(ir, "llvm.umin", VALUES(lane, constant(LLVMTypeOf(lane), length)));
        bits = build_binary(ir, LLVMShl, constant(ir->i64, 1), build_resize(ir, lane, ir->i64));
        bits = build_with_constant(ir, LLVMAnd, build_resize(ir, bits, ir->i32), truncated(UINT64_MAX, length));
    } else {
        bits = lanes_below(ir, first, bound, length, is_signed, plain == LLVMIntULE || plain == LLVMIntUGT);
    }
    bool inverts = plain == LLVMIntNE || plain == LLVMIntUGT || plain == LLVMIntUGE;
    return inverts ? build_with_constant(ir, LLVMXor, bits, truncated(UINT64_MAX, length)) : bits;
}

/* i < n, with i counting up across the lanes, is a few scalar instructions. Returns null for other comparisons. */
static LLVMValueRef compare_by_range(const struct widener *w, LLVMValueRef comparison)
{
    const struct ir *ir = w->ir;
    bool is_mirrored = !shape_of(w->region, operand(comparison, 0)).offsets;
    LLVMValueRef index = operand(comparison, is_mirrored), bound = operand(comparison, !is_mirrored);
    struct shape counting = shape_of(w->region, index), fixed = shape_of(w->region, bound);
    unsigned bits = integer_bits(LLVMTypeOf(index));
    unsigned rows = offset_at(counting, LANES - 1) == LANES - 1 ? 1 : w->rows, length = LANES / rows;
    if (bits < 16 || bits > 64 || fixed.offsets || fixed.level == VARYING || !counts_up_by_row(counting, rows) ||
        base_count(w, counting) > rows || base_count(w, fixed) > rows || !stays_within(counting, bits - 1))
        return NULL;

    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMValueRef all = constant(ir->i32, 0);
    for (unsigned row = 0; row < rows; row++) {
        LLVMValueRef some = compare_range(ir, is_mirrored ? mirrored(predicate) : predicate, base_of(w, index, row),
                                          base_of(w, bound, row), length);
        all = build_binary(ir, LLVMOr, all, build_with_constant(ir, LLVMShl, some, (uint64_t)row * length));
    }
    return all;
}

static bool is_held_as_bits(const struct widener *w, LLVMValueRef condition)
{
    if (LLVMIsAConstant(condition))
        return false;
    return shape_of(w->region, condition).level != VARYING || opcode_of(vector_of(w, condition)) == LLVMBitCast;
}

/* Logic stays in vectors between vector comparisons, and moves to bits once an operand is held so. */
static LLVMValueRef logic_on_bits(const struct widener *w, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    if (LLVMTypeOf(instruction) != w->ir->i1 || !HAS_OPCODE(instruction, LLVMAnd, LLVMOr, LLVMXor, LLVMSelect))
        return NULL;
    bool has_bits = false;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        has_bits |= is_held_as_bits(w, operand(instruction, i));
    if (!has_bits)
        return NULL;
    LLVMValueRef first = bits_of(w, operand(instruction, 0)), second = bits_of(w, operand(instruction, 1));
    if (opcode == LLVMSelect)
        return blend_bits(w->ir, first, second, bits_of(w, operand(instruction, 2)));
    return build_binary(w->ir, opcode, first, second);
}

LLVMValueRef build_operation_vector(const struct widener *w, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    SCOPED value_list operands = {0};
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef value = operand(instruction, i);
        bool may_stay_scalar = opcode == LLVMGetElementPtr ? i > 0 : opcode == LLVMSelect && i == 0;
        bool stays_scalar = may_stay_scalar && is_uniform(shape_of(w->region, value));
        if (stays_scalar)
            APPEND(&operands, base_of(w, value, 0));
        else if (i == 0 && LLVMTypeOf(value) == w->ir->i1 && LLVMTypeOf(instruction) != w->ir->i1 &&
                 is_held_as_bits(w, value))
            APPEND(&operands, build_lane_mask(w->ir, bits_of(w, value), NULL, LANES));
        else
            APPEND(&operands, vector_of(w, value));
    }
    LLVMValueRef result = build_like(w->ir, instruction, operands.items, wide_type(LLVMTypeOf(instruction)));
    return contained(w->ir, instruction, result);
}

static LLVMValueRef widen_varying(struct widener *w, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    /* Most accesses need only its parts, so vector_of builds it for those that ask. */
    if (is_part_of_address(instruction))
        return NULL;
    LLVMValueRef bits = opcode == LLVMICmp ? compare_by_range(w, instruction) : logic_on_bits(w, instruction);
    if (bits)
        return bits_to_vector(w, bits);
    if (integer_bits(LLVMTypeOf(instruction)) > 64 || opcode == LLVMFRem)
        return for_each_lane(w, instruction, repeat_in_lane, false);
    if (HAS_OPCODE(instruction, LLVMUDiv, LLVMSDiv, LLVMURem, LLVMSRem))
        return widen_division(w, instruction);
    return build_operation_vector(w, instruction);
}

struct wide widen_operation(struct widener *w, LLVMValueRef instruction)
{
    if (shape_of(w->region, instruction).level != VARYING)
        return repeat_on_bases(w, instruction);
    return (struct wide){.vector = widen_varying(w, instruction)};
}
