/* exponential.h: the cores of the exponentials, which split x into n ln 2 + r and scale a polynomial in r by 2^n. */
#ifndef EMU_DEVICE_MATH_EXPONENTIAL_H
#define EMU_DEVICE_MATH_EXPONENTIAL_H

#include "emu/device/math/real.h"

/* 2^n is applied as two factors, since a subnormal or infinite result needs more range than one has. Rounding with
 * these leaves n plus both factors' biases in the low bits. */
#define FLOAT_EXPONENT_ROUNDER (FLOAT_ROUNDER + 2 * FLOAT_BIAS)
#define DOUBLE_EXPONENT_ROUNDER (DOUBLE_ROUNDER + 2 * DOUBLE_BIAS)

/* `direction` has the sign of n. */
INLINE float scale_float(float value, float rounded, float direction)
{
    float first = SELECT(BITS(direction) & FLOAT_SIGN, 0x1p-64F, 0x1p64F);
    return value * first * float_from_bits((BITS(rounded) << FLOAT_FRACTION_BITS) - BITS(first));
}

INLINE double scale_double(double value, double rounded, double direction)
{
    double first = SELECT(BITS(direction) & DOUBLE_SIGN, 0x1p-512, 0x1p512);
    return value * first * double_from_bits((BITS(rounded) << DOUBLE_FRACTION_BITS) - BITS(first));
}

/* e^x 2^shift, for x in [-110, 91]. */
INLINE float exp_float(float x, int shift)
{
    float rounder = FLOAT_EXPONENT_ROUNDER + (float)shift;
    float rounded = fmaf(x, FLOAT_LOG2E, rounder), n = rounded - rounder;
    float r = fmaf(n, -FLOAT_LN2_LOW, fmaf(n, -FLOAT_LN2, x));
    float power = POLYNOMIAL(r, 1, 1, 0x1.fffffcp-2F, 0x1.55549p-3F, 0x1.55589ep-5F, 0x1.123abcp-7F, 0x1.6a624cp-10F);
    return scale_float(power, rounded, x);
}

/* e^r, for |r| <= ln 2 / 2. The error before the last addition is under half an ulp, so exact powers come out exact. */
INLINE double exp_reduced(struct pair r)
{
    double x = r.high + r.low;
    double tail = POLYNOMIAL(x, 0x1.000000000000ap-1, 0x1.55555555554fdp-3, 0x1.555555555069cp-5, 0x1.1111111126ecbp-7,
                             0x1.6c16c18482215p-10, 0x1.a01a012edf54ap-13, 0x1.a01999392aab7p-16, 0x1.71df1af29698ep-19,
                             0x1.28ae252d6f41dp-22, 0x1.ad904c20a5b2fp-26);
    return 1 + (r.high + fma(x * x, tail, r.low));
}

/* e^x, for any x. */
INLINE double exp_pair(struct pair x)
{
    double raised = AT_LEAST(x.high, -760), high = AT_MOST(raised, 720);
    double rounded = fma(high, M_LOG2E, DOUBLE_EXPONENT_ROUNDER), n = rounded - DOUBLE_EXPONENT_ROUNDER;
    double low = SELECT(high == x.high, x.low, -0.0);
    return scale_double(exp_reduced((struct pair){fma(n, -M_LN2, high), fma(n, -DOUBLE_LN2_LOW, low)}), rounded, high);
}

#endif
