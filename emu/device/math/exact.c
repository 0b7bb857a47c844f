/* exact.c: the functions that IEEE 754 defines to the bit, and the roots built on them. */
#include "emu/device/math/real.h"

/* Spelled out, since LLVM's round is a library call for each lane: add the largest value below one half. */
#define DEFINE_ROUND(real, f, below_half)                                                                              \
    real cushim_round##f(real x)                                                                                       \
    {                                                                                                                  \
        return trunc##f(x + copysign##f(below_half, x));                                                               \
    }
DEFINE_ROUND(float, f, 0x1.fffffep-2F)
DEFINE_ROUND(double, , 0x1.fffffffffffffp-2)

#define DEFINE_UNARY(real, name, value)                                                                                \
    real cushim_##name(real x)                                                                                         \
    {                                                                                                                  \
        return value;                                                                                                  \
    }

#define DEFINE_TO_INTEGER(real, f, format, integer, prefix)                                                            \
    integer cushim_##prefix##rint##f(real x)                                                                           \
    {                                                                                                                  \
        return cushim_##format##_to_s64(x, CUSHIM_ROUND_NEAREST);                                                      \
    }                                                                                                                  \
    integer cushim_##prefix##round##f(real x)                                                                          \
    {                                                                                                                  \
        return cushim_##format##_to_s64(cushim_round##f(x), CUSHIM_ROUND_ZERO);                                        \
    }

/* The GPU ignores a NaN and puts -0 below +0, where LLVM's minnum may return either zero. Equal operands differ at
 * most in the sign of zero, so merging their bits decides it. */
#define DEFINE_EXTREME(real, word, name, beats, merge)                                                                 \
    real cushim_##name(real x, real y)                                                                                 \
    {                                                                                                                  \
        word best = BITS(SELECT(x beats y, x, y));                                                                     \
        return SELECT(isnan(y), x, real##_from_bits(x == y ? best merge BITS(x) : best));                              \
    }

#define DEFINE_EXACT(real, word, f, format)                                                                            \
    DEFINE_UNARY(real, fabs##f, fabs##f(x))                                                                            \
    DEFINE_UNARY(real, floor##f, floor##f(x))                                                                          \
    DEFINE_UNARY(real, ceil##f, ceil##f(x))                                                                            \
    DEFINE_UNARY(real, trunc##f, trunc##f(x))                                                                          \
    DEFINE_UNARY(real, rint##f, rint##f(x))                                                                            \
    DEFINE_UNARY(real, nearbyint##f, rint##f(x))                                                                       \
    DEFINE_UNARY(real, sqrt##f, sqrt##f(x))                                                                            \
    DEFINE_TO_INTEGER(real, f, format, long, l)                                                                        \
    DEFINE_TO_INTEGER(real, f, format, long long, ll)                                                                  \
    DEFINE_EXTREME(real, word, fmin##f, <, |)                                                                          \
    DEFINE_EXTREME(real, word, fmax##f, >, &)                                                                          \
    real cushim_copysign##f(real x, real y)                                                                            \
    {                                                                                                                  \
        return copysign##f(x, y);                                                                                      \
    }                                                                                                                  \
    real cushim_fdim##f(real x, real y)                                                                                \
    {                                                                                                                  \
        return SELECT(x <= y, 0, x - y);                                                                               \
    }                                                                                                                  \
    real cushim_fma##f(real x, real y, real z)                                                                         \
    {                                                                                                                  \
        return fma##f(x, y, z);                                                                                        \
    }                                                                                                                  \
    real cushim_modf##f(real x, real *whole)                                                                           \
    {                                                                                                                  \
        *whole = trunc##f(x);                                                                                          \
        return copysign##f(SELECT(x == *whole, 0, x - *whole), x);                                                     \
    }
DEFINE_EXACT(float, uint32_t, f, f32)
DEFINE_EXACT(double, uint64_t, , f64)

/* Error: 1.50 ulp, in both precisions. The CPUs' estimate instructions differ from each other, and on AVX2 a seed with
 * a polynomial is slower than the divider, which works beside the multipliers. */
DEFINE_UNARY(float, rsqrtf, 1 / sqrtf(x))
DEFINE_UNARY(double, rsqrt, 1 / sqrt(x))

/* Error: 0.5 ulp. */
float cushim_hypotf(float x, float y)
{
    float length = (float)sqrt(fma(x, x, (double)y * y));
    return SELECT((fabsf(x) == INFINITY) | (fabsf(y) == INFINITY), INFINITY, length);
}

float cushim_scalblnf(float x, long exponent)
{
    enum { BEYOND_ANY_FLOAT = 300 };
    long bounded = exponent < -BEYOND_ANY_FLOAT ? -BEYOND_ANY_FLOAT : exponent;
    bounded = bounded > BEYOND_ANY_FLOAT ? BEYOND_ANY_FLOAT : bounded;
    return (float)(x * double_from_bits((uint64_t)(bounded + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS));
}

float cushim_scalbnf(float x, int exponent)
{
    return cushim_scalblnf(x, exponent);
}

float cushim_ldexpf(float x, int exponent)
{
    return cushim_scalblnf(x, exponent);
}

float cushim_flush_f32(float x)
{
    return float_from_bits(BITS(x) & FLOAT_INFINITY ? BITS(x) : BITS(x) & FLOAT_SIGN);
}

float cushim_saturate_f32(float x)
{
    float positive = SELECT(x > 0, x, 0.0F);
    return AT_MOST(positive, 1);
}
