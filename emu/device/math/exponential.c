/* exponential.c: the exponentials, and the hyperbolic and error functions that rest on them. */
#include "emu/device/math/exponential.h"

/* Error: 0.87 ulp. */
float cushim_expf(float x)
{
    x = AT_LEAST(x, -110);
    return exp_float(AT_MOST(x, 89), 0);
}

/* 2^r, for |r| <= 1/2. */
INLINE float exp2_reduced(float r)
{
    return POLYNOMIAL(r, 1, 0x1.62e43p-1F, 0x1.ebfbd8p-3F, 0x1.c6af76p-5F, 0x1.3b30ap-7F, 0x1.5f0b82p-10F,
                      0x1.3fa206p-13F);
}

/* Error: 0.86 ulp. */
float cushim_exp2f(float x)
{
    x = AT_LEAST(x, -160);
    x = AT_MOST(x, 129);
    float rounded = x + FLOAT_EXPONENT_ROUNDER;
    return scale_float(exp2_reduced(x - (rounded - FLOAT_EXPONENT_ROUNDER)), rounded, x);
}

/* Error: 1.11 ulp. */
float cushim_exp10f(float x)
{
    x = AT_LEAST(x, -48);
    x = AT_MOST(x, 39);
    float rounded = fmaf(x, FLOAT_LOG2_10, FLOAT_EXPONENT_ROUNDER), n = rounded - FLOAT_EXPONENT_ROUNDER;
    float r = fmaf(n, -FLOAT_LOG10_2_LOW, fmaf(n, -FLOAT_LOG10_2, x));
    return scale_float(exp2_reduced(r * FLOAT_LOG2_10), rounded, x);
}

/* Error: 0.50 ulp. */
float cushim_expm1f(float x)
{
    x = AT_LEAST(x, -20);
    x = AT_MOST(x, 89);
    const double rounder = DOUBLE_ROUNDER + DOUBLE_BIAS;
    double rounded = fma(x, M_LOG2E, rounder), r = fma(rounded - rounder, -M_LN2, x);
    double excess =
        r * POLYNOMIAL(r, 1, 0x1.0000000017301p-1, 0x1.555555736a0bdp-3, 0x1.555554f3234e1p-5, 0x1.1110b1eb71c2bp-7,
                       0x1.6c17671f2e507p-10, 0x1.a16fc59e293cfp-13, 0x1.a003a101def7fp-16);
    double scale = double_from_bits(BITS(rounded) << DOUBLE_FRACTION_BITS);
    return copysignf((float)fma(scale, excess, scale - 1), x);
}

/* Error: 0.85 ulp. */
double cushim_exp(double x)
{
    return exp_pair((struct pair){x, -0.0});
}

/* Error: 0.85 ulp. */
double cushim_exp2(double x)
{
    x = AT_LEAST(x, -1100);
    x = AT_MOST(x, 1025);
    double rounded = x + DOUBLE_EXPONENT_ROUNDER, fraction = x - (rounded - DOUBLE_EXPONENT_ROUNDER);
    struct pair r = exact_product(fraction, M_LN2);
    r.low = fma(fraction, DOUBLE_LN2_LOW, r.low);
    return scale_double(exp_reduced(r), rounded, x);
}

/* e^|x| / 2, which overflows only where the hyperbolic functions do. */
INLINE float half_exp(float x)
{
    return exp_float(AT_MOST(fabsf(x), 91), -1);
}

/* Error: 1.28 ulp. */
float cushim_coshf(float x)
{
    float half = half_exp(x);
    return half + 0.25F / half;
}

/* Error: 1.57 ulp. */
float cushim_sinhf(float x)
{
    float half = half_exp(x), square = x * x;
    float near_zero = fmaf(x * square, POLYNOMIAL(square, 0x1.555598p-3F, 0x1.10f768p-7F, 0x1.ab3fdp-13F), x);
    return SELECT(square < 1, near_zero, copysignf(half - 0.25F / half, x));
}

/* Error: 1.35 ulp. */
float cushim_tanhf(float x)
{
    float size = AT_MOST(fabsf(x), 10), square = size * size;
    float tail = POLYNOMIAL(square, -0x1.555532p-2F, 0x1.110704p-3F, -0x1.b838ap-5F, 0x1.5211c4p-6F, -0x1.758facp-8F);
    float near_one = 1 - 2 / (exp_float(2 * size, 0) + 1);
    return copysignf(SELECT(size < 0.625F, fmaf(size * square, tail, size), near_one), x);
}

/* Error: 1.13 ulp. Away from zero the polynomial is for the logarithm of 1 - erf. */
float cushim_erff(float x)
{
    const float seam = 0.875F;
    float size = AT_MOST(fabsf(x), 4), square = size * size, beyond = size - seam;
    float excess = POLYNOMIAL(square, 0x1.06eba6p-3F, -0x1.812702p-2F, 0x1.ce2036p-4F, -0x1.b6ea32p-6F, 0x1.499f5cp-8F,
                              -0x1.44aba8p-11F);
    float logarithm = POLYNOMIAL(beyond, -0x1.1b0f18p1F, -0x1.c0c6d6p1F, -0x1.314358p0F, -0x1.155042p-4F,
                                 0x1.0d508cp-6F, -0x1.a993a6p-9F, 0x1.daa828p-12F, -0x1.100e9ep-15F);
    const float rounder = FLOAT_ROUNDER + FLOAT_BIAS;
    float rounded = logarithm + rounder, scale = float_from_bits(BITS(rounded) << FLOAT_FRACTION_BITS);
    float near_one = fmaf(exp2_reduced(logarithm - (rounded - rounder)), -scale, 1);
    return copysignf(SELECT(size < seam, fmaf(size, excess, size), near_one), x);
}
