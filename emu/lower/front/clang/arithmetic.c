/* arithmetic.c: give what C++ leaves undefined the results that a GPU gives.
 *
 * Needs: nothing optimised, since the optimiser would exploit such shifts and conversions. */
#include "emu/lower/passes.h"

#include <math.h>

/* A count at or beyond the width shifts every bit out. The GPU reads only the low 32 bits of the count. */
static LLVMValueRef clamp_shift(const struct ir *ir, LLVMValueRef shift)
{
    LLVMValueRef value = operand(shift, 0), count = operand(shift, 1);
    unsigned bits = integer_bits(LLVMTypeOf(shift));
    if (!bits || (LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) < bits))
        return NULL;
    if (bits > 32)
        count = build_with_constant(ir, LLVMAnd, count, UINT32_MAX);

    LLVMValueRef last = constant(LLVMTypeOf(shift), bits - 1);
    if (opcode_of(shift) == LLVMAShr)
        return build_binary(ir, LLVMAShr, value, build_intrinsic(ir, "llvm.umin", VALUES(count, last)));
    return build_select(ir, build_compare(ir, LLVMIntULE, count, last),
                        build_binary(ir, opcode_of(shift), value, count), LLVMConstNull(LLVMTypeOf(shift)));
}

static LLVMValueRef compare_real(const struct ir *ir, LLVMRealPredicate predicate, LLVMValueRef value, double bound)
{
    return LLVMBuildFCmp(ir->builder, predicate, value, LLVMConstReal(LLVMTypeOf(value), bound), "");
}

/* Conversions saturate at 32 or 64 bits, and narrower results are cut from 32. NaN gives zero from float to 32 bits,
 * and otherwise the top bit alone. Spelt out with selects because LLVM splits llvm.fptosi.sat into lanes. */
static LLVMValueRef saturate_conversion(const struct ir *ir, LLVMValueRef conversion)
{
    LLVMValueRef value = operand(conversion, 0);
    unsigned wanted = integer_bits(LLVMTypeOf(conversion));
    if (!wanted || wanted > 64)
        return NULL;
    if (LLVMTypeOf(value) != ir->f64)
        value = LLVMBuildFPCast(ir->builder, value, ir->f32, "");

    bool is_signed = opcode_of(conversion) == LLVMFPToSI;
    int bits = wanted > 32 ? 64 : 32;
    LLVMTypeRef type = bits == 64 ? ir->i64 : ir->i32;
    uint64_t top_bit = UINT64_C(1) << (bits - 1);
    double end = ldexp(1, bits - is_signed), start = is_signed ? -end : 0;

    LLVMValueRef raised =
        build_select(ir, compare_real(ir, LLVMRealOGT, value, start), value, LLVMConstReal(LLVMTypeOf(value), start));
    LLVMValueRef result = build_select(ir, compare_real(ir, LLVMRealOGE, value, end),
                                       constant(type, is_signed ? top_bit - 1 : UINT64_MAX),
                                       build_cast(ir, opcode_of(conversion), raised, type));
    uint64_t from_nan = bits == 32 && LLVMTypeOf(value) == ir->f32 ? 0 : top_bit;
    if (from_nan != (is_signed ? top_bit : 0))
        result = build_select(ir, compare_real(ir, LLVMRealUNO, value, 0), constant(type, from_nan), result);
    return build_resize(ir, result, LLVMTypeOf(conversion));
}

LLVMValueRef define_gpu_arithmetic(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (HAS_OPCODE(instruction, LLVMShl, LLVMLShr, LLVMAShr))
        return clamp_shift(ir, instruction);
    return HAS_OPCODE(instruction, LLVMFPToSI, LLVMFPToUI) ? saturate_conversion(ir, instruction) : NULL;
}

/* --use_fast_math multiplies by a reciprocal, which above 2^126 is flushed. Unlike __fdiv_rn, the operator carries
 * clang's permission to contract. */
LLVMValueRef overflow_divisors(const struct ir *ir, LLVMValueRef division, void *data)
{
    (void)data;
    if (opcode_of(division) != LLVMFDiv || LLVMTypeOf(division) != ir->f32 || !LLVMGetFastMathFlags(division))
        return NULL;
    LLVMValueRef divisor = operand(division, 1);
    LLVMValueRef magnitude = build_with_constant(ir, LLVMAnd, build_cast(ir, LLVMBitCast, divisor, ir->i32), INT32_MAX);
    LLVMValueRef is_huge = compare_real(ir, LLVMRealOGT, build_cast(ir, LLVMBitCast, magnitude, ir->f32), 0x1p126);
    LLVMValueRef infinity = build_binary(ir, LLVMFMul, divisor, LLVMConstReal(ir->f32, INFINITY));
    LLVMSetOperand(division, 1, build_select(ir, is_huge, infinity, divisor));
    return NULL;
}
