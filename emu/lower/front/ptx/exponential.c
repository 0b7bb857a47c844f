/* exponential.c: cheaper forms of the sequence by which GPU compilers compute expf.
 *
 *     j = fma.rm(sat(fma(x, scale, 1/2)), steps, z)      an integer near x log2(e), in j's low bits
 *     r = fma(x, low, fma(x, high, -(j + k)))            where high + low is log2(e)
 *     ex2.approx.ftz(r) * as_float(j << 23)              e^x
 *
 * Where an approximation need not have the GPU's bits, the whole is the library's expf, which is within the error that
 * ex2.approx may have. Otherwise j alone is made cheap, as a directed fma is slow on a CPU.
 *
 * Needs: registers in SSA form, and the device library not yet linked.  Leaves: what it replaced unused. */
#include "emu/include/cushim/math_library.h"
#include "emu/lower/passes.h"

#include <math.h>

enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, LARGEST_EXPONENT = 254 };

/* These matchers pass on a null, which stands for no match. */

static LLVMValueRef input_of(LLVMValueRef value, LLVMOpcode opcode)
{
    return value && opcode_of(value) == opcode ? operand(value, 0) : NULL;
}

static bool is_fma(LLVMValueRef value)
{
    return value && is_call_to(value, "llvm.fma.f32");
}

/* Each read of an untyped register has a cast of its own. */
static bool has_same_factor(LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef bits = input_of(operand(a, 0), LLVMBitCast);
    return operand(a, 0) == operand(b, 0) || (bits && bits == input_of(operand(b, 0), LLVMBitCast));
}

/* clamp_to_unit makes select(x > 0, x, 0) within select(x < 1, x, 1). */
static LLVMValueRef bounded_by(LLVMValueRef value, LLVMRealPredicate predicate, double bound)
{
    LLVMValueRef test = input_of(value, LLVMSelect);
    bool is_bounded = input_of(test, LLVMFCmp) && LLVMGetFCmpPredicate(test) == predicate &&
                      operand(test, 0) == operand(value, 1) && operand(test, 1) == operand(value, 2) &&
                      number_in(operand(value, 2)) == bound;
    return is_bounded ? operand(value, 1) : NULL;
}

/* The v of fma.rm(sat(v), steps, z), where `steps` is whole, and the sum's last place is always 1. */
static LLVMValueRef floored_in(LLVMValueRef call)
{
    if (!call || !is_call_to(call, "cushim_fma_f32") || !LLVMIsAConstantInt(operand(call, 3)) ||
        LLVMConstIntGetZExtValue(operand(call, 3)) != CUSHIM_ROUND_DOWN)
        return NULL;
    double steps = number_in(operand(call, 1)), z = number_in(operand(call, 2));
    if (steps != floor(steps) || !(steps >= 1 && 2 * steps <= z && z >= 0x1p23 && z + steps < 0x1p24))
        return NULL;
    return bounded_by(bounded_by(operand(call, 0), LLVMRealOLT, 1), LLVMRealOGT, 0);
}

/* z - nearest is exact, and with a whole factor the rest cannot underflow to zero. */
LLVMValueRef floor_cheaply(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    if (!floored_in(call))
        return NULL;
    LLVMValueRef x = operand(call, 0), steps = operand(call, 1), z = operand(call, 2);
    LLVMValueRef nearest = build_intrinsic(ir, "llvm.fma", VALUES(x, steps, z));
    LLVMValueRef rest = build_intrinsic(ir, "llvm.fma", VALUES(x, steps, build_binary(ir, LLVMFSub, z, nearest)));
    LLVMValueRef is_above = LLVMBuildFCmp(ir->builder, LLVMRealOLT, rest, LLVMConstNull(ir->f32), "");
    LLVMValueRef bits = build_binary(ir, LLVMAdd, build_cast(ir, LLVMBitCast, nearest, ir->i32),
                                     build_cast(ir, LLVMSExt, is_above, ir->i32));
    return build_cast(ir, LLVMBitCast, bits, ir->f32);
}

/* The j of an r as above, whose constants make the sequence e^x for every x. */
static LLVMValueRef exponent_in(LLVMValueRef r)
{
    LLVMValueRef inner = is_fma(r) ? operand(r, 2) : NULL;
    LLVMValueRef n = is_fma(inner) ? input_of(operand(inner, 2), LLVMFNeg) : NULL;
    LLVMValueRef j = input_of(n, LLVMFAdd), scaled = floored_in(j);
    if (!is_fma(scaled) || !has_same_factor(inner, r) || !has_same_factor(scaled, r))
        return NULL;
    double steps = number_in(operand(j, 1)), z = number_in(operand(j, 2)), least = fmod(z, 1 << (32 - FRACTION_BITS));
    bool spans_floats = steps >= LARGEST_EXPONENT - 4 && least >= 1 && least + steps <= LARGEST_EXPONENT &&
                        z + number_in(operand(n, 1)) == least - EXPONENT_BIAS && number_in(operand(scaled, 2)) == 0.5;
    bool is_natural = fabs(number_in(operand(inner, 1)) + number_in(operand(r, 1)) - M_LOG2E) < 0x1p-44 &&
                      fabs(number_in(operand(r, 1))) < 0x1p-20 &&
                      fabs(number_in(operand(scaled, 1)) * steps - M_LOG2E) < 0x1p-20;
    return spans_floats && is_natural ? j : NULL;
}

static bool is_power_of(const struct ir *ir, LLVMValueRef value, LLVMValueRef j)
{
    LLVMValueRef shift = input_of(value, LLVMBitCast);
    return input_of(input_of(shift, LLVMShl), LLVMBitCast) == j &&
           operand(shift, 1) == constant(ir->i32, FRACTION_BITS);
}

/* The last product may have been fused into a sum. */
LLVMValueRef replace_exponential(const struct ir *ir, LLVMValueRef product, void *data)
{
    (void)data;
    for (unsigned side = 0; side < 2 && (opcode_of(product) == LLVMFMul || is_fma(product)); side++) {
        LLVMValueRef power = operand(product, side);
        LLVMValueRef j = is_call_to(power, "cushim_approx_ex2_ftz") ? exponent_in(operand(power, 0)) : NULL;
        if (!j || !is_power_of(ir, operand(product, !side), j))
            continue;
        LLVMValueRef whole = build_call(ir, "cushim_expf", ir->f32, VALUES(operand(operand(power, 0), 0)));
        return is_fma(product) ? build_binary(ir, LLVMFAdd, whole, operand(product, 2)) : whole;
    }
    return NULL;
}
