/* division.c: widen integer divisions, for which CPUs have no vector instruction. */
#include "emu/lower/scalar/division.h"
#include "emu/lower/simd/widen.h"

static bool is_signed(LLVMOpcode opcode)
{
    return opcode == LLVMSDiv || opcode == LLVMSRem;
}

static bool wants_remainder(LLVMOpcode opcode)
{
    return opcode == LLVMURem || opcode == LLVMSRem;
}

static LLVMValueRef equals(const struct ir *ir, LLVMValueRef value, int64_t number)
{
    return build_compare(ir, LLVMIntEQ, value, constant(LLVMTypeOf(value), (uint64_t)number));
}

/* For 32 bits and a scalar divisor. The reciprocal is raised by more than the rounding, which keeps whole quotients
 * whole, and by too little to carry any other quotient over to the next integer. */
static LLVMValueRef divide_by_reciprocal(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef dividends,
                                         LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(dividends);
    LLVMOpcode to_real = is_signed(opcode) ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef reciprocal =
        build_binary(ir, LLVMFDiv, LLVMConstReal(ir->f64, 1 + 0x1p-40), build_cast(ir, to_real, divisor, ir->f64));
    LLVMValueRef ratios = build_binary(ir, LLVMFMul, build_cast(ir, to_real, dividends, wide_type(ir->f64)),
                                       build_splat(ir, reciprocal, LANES));
    LLVMValueRef quotients = build_cast(ir, LLVMFPToSI, ratios, type), divisors = build_splat(ir, divisor, LANES);

    /* Only with these divisors can a quotient be out of an int's range. */
    LLVMValueRef is_trivial =
        build_binary(ir, LLVMOr, equals(ir, divisor, 0), equals(ir, divisor, is_signed(opcode) ? -1 : 1));
    LLVMValueRef results = quotients,
                 trivial = is_signed(opcode) ? LLVMBuildNeg(ir->builder, dividends, "") : dividends;
    if (wants_remainder(opcode)) {
        results = build_binary(ir, LLVMSub, dividends, build_binary(ir, LLVMMul, quotients, divisors));
        trivial = LLVMConstNull(type);
    }
    trivial = build_select(ir, equals(ir, divisor, 0), LLVMConstAllOnes(type), trivial);
    return build_select(ir, is_trivial, trivial, results);
}

/* Divides the operands' low words. */
static LLVMValueRef divide_words(const struct widener *w, LLVMOpcode opcode, LLVMValueRef division)
{
    const struct ir *ir = w->ir;
    LLVMValueRef dividends = build_resize(ir, vector_of(w, operand(division, 0)), wide_type(ir->i32));
    LLVMValueRef divisor = operand(division, 1);
    if (!is_uniform(shape_of(w->region, divisor)))
        return build_safe_division(ir, opcode, dividends, build_resize(ir, vector_of(w, divisor), wide_type(ir->i32)));
    divisor = build_resize(ir, base_of(w, divisor, 0), ir->i32);
    if (LLVMIsAConstantInt(divisor) && LLVMConstIntGetSExtValue(divisor) > 0)
        return build_binary(ir, opcode, dividends, build_splat(ir, divisor, LANES));
    return divide_by_reciprocal(ir, opcode, dividends, divisor);
}

/* Most 64-bit divisions are of indices that an int would have held. */
static LLVMValueRef divide_long(struct widener *w, LLVMValueRef division)
{
    const struct ir *ir = w->ir;
    LLVMValueRef both =
        build_binary(ir, LLVMOr, vector_of(w, operand(division, 0)), vector_of(w, operand(division, 1)));
    LLVMValueRef high_bits =
        build_with_constant(ir, LLVMAnd, LLVMBuildFreeze(ir->builder, both, ""), ~(uint64_t)INT32_MAX);
    LLVMValueRef any = build_reduction(w, CUSHIM_REDUCE_OR, high_bits, w->mask);
    struct choice choice = begin_if(ir, LLVMBuildIsNull(ir->builder, any, ""), EITHER);
    LLVMValueRef words = divide_words(w, wants_remainder(opcode_of(division)) ? LLVMSRem : LLVMSDiv, division);
    begin_else(ir, &choice, build_cast(ir, LLVMSExt, words, wide_type(ir->i64)));
    return end_if(ir, &choice, for_each_lane(w, division, repeat_in_lane, false));
}

LLVMValueRef widen_division(struct widener *w, LLVMValueRef division)
{
    unsigned bits = integer_bits(LLVMTypeOf(division));
    LLVMValueRef divisor = operand(division, 1);
    bool is_shift = LLVMIsAConstantInt(divisor) && __builtin_popcountll(LLVMConstIntGetZExtValue(divisor)) == 1;
    if (bits < 32 || is_shift)
        return build_operation_vector(w, division);
    if (bits == 32)
        return divide_words(w, opcode_of(division), division);
    if (bits == 64 && !w->version->geometry.is_compact)
        return divide_long(w, division);
    return for_each_lane(w, division, repeat_in_lane, false);
}
