/* logarithm.c: the logarithms and powers. Each splits x into 2^exponent (1 + excess), with 1 + excess within a factor
 * of sqrt 2 of one. Arguments that are not positive, normal and finite take the slow path. */
#include "emu/device/math/exponential.h"
#include "emu/device/math/rare.h"

struct split_float {
    float exponent, excess;
};

struct split_double {
    double exponent, excess;
};

INLINE bool is_ordinary_float(float x)
{
    return BITS(x) - BITS(FLT_MIN) <= BITS(FLT_MAX) - BITS(FLT_MIN);
}

INLINE bool is_ordinary_double(double x)
{
    return (x >= DBL_MIN) & (x <= DBL_MAX);
}

/* -ftz flushes the operands of arithmetic, but not those of calls. */
INLINE float as_operand(float x)
{
    return x + 0;
}

INLINE struct split_float split_float(float x)
{
    int32_t exponent = (int32_t)(BITS(x) - BITS((float)M_SQRT1_2)) >> FLOAT_FRACTION_BITS;
    float fraction = float_from_bits(BITS(x) - ((uint32_t)exponent << FLOAT_FRACTION_BITS));
    return (struct split_float){(float)exponent, fraction - 1};
}

/* AVX2 can neither shift 64-bit integers arithmetically nor convert them, so the exponent stays biased. */
INLINE struct split_double split_double(double x)
{
    uint64_t biased = (BITS(x) + (BITS(1.0) - BITS(M_SQRT1_2))) >> DOUBLE_FRACTION_BITS;
    double fraction = double_from_bits(BITS(x) + BITS(1.0) - (biased << DOUBLE_FRACTION_BITS));
    double exponent = double_from_bits(BITS(DOUBLE_ROUNDER) | biased) - (DOUBLE_ROUNDER + DOUBLE_BIAS);
    return (struct split_double){exponent, fraction - 1};
}

/* Error: 0.92 ulp. */
float cushim_logf(float x)
{
    if (RARELY(!is_ordinary_float(x)))
        return cushim_rare_logf(as_operand(x));
    struct split_float parts = split_float(x);
    float f = parts.excess;
    float tail = POLYNOMIAL(f, -0.5F, 0x1.55552ep-2F, -0x1.000216p-2F, 0x1.99b034p-3F, -0x1.548186p-3F, 0x1.21cd2cp-3F,
                            -0x1.0c0eb4p-3F, 0x1.0ae6ep-3F, -0x1.4c628cp-4F);
    return fmaf(parts.exponent, FLOAT_LN2, fmaf(f * f, tail, f));
}

/* Error: 0.93 ulp. */
float cushim_log2f(float x)
{
    if (RARELY(!is_ordinary_float(x)))
        return cushim_rare_log2f(as_operand(x));
    struct split_float parts = split_float(x);
    float f = parts.excess;
    float tail = POLYNOMIAL(f, FLOAT_LOG2E_LOW, -0x1.71547p-1F, 0x1.ec7094p-2F, -0x1.715acap-2F, 0x1.277ef8p-2F,
                            -0x1.eab1p-3F, 0x1.a2e54p-3F, -0x1.877e68p-3F, 0x1.7e19a4p-3F, -0x1.c3734p-4F);
    return parts.exponent + fmaf(f, FLOAT_LOG2E, f * tail);
}

/* log2 x to 37 bits. Like the double logarithms, it uses log(1 + f) = 2 atanh(f / (2 + f)). */
INLINE double log2_for_float(double x)
{
    struct split_double parts = split_double(x);
    double s = parts.excess / (2 + parts.excess), square = s * s;
    double series = POLYNOMIAL(square, 0x1.71547652bee11p1, 0x1.ec709d12a711ap-1, 0x1.27778008c1bb3p-1,
                               0x1.a58d78ccb357ep-2, 0x1.5ce98af245069p-2);
    return fma(s, series, parts.exponent);
}

/* Error: 0.50 ulp. */
float cushim_log10f(float x)
{
    if (RARELY(!is_ordinary_float(x)))
        return (float)cushim_rare_log10(x);
    return (float)(log2_for_float(x) * (M_LN2 / M_LN10));
}

/* Error: 0.50 ulp. */
float cushim_log1pf(float x)
{
    double sum = 1.0 + x;
    if (RARELY(!is_ordinary_double(sum)))
        return cushim_rare_logf((float)sum);
    return SELECT(fabsf(x) < 0x1p-26F, x, (float)(log2_for_float(sum) * M_LN2));
}

/* Error: 0.87 ulp. */
double cushim_log(double x)
{
    if (RARELY(!is_ordinary_double(x)))
        return cushim_rare_log(x);
    struct split_double parts = split_double(x);
    double f = parts.excess, s = f / (2 + f), square = s * s;
    double series = POLYNOMIAL(square, 0x1.5555555555592p-1, 0x1.999999997ff2bp-2, 0x1.24924941e0829p-2,
                               0x1.c71c5214811cdp-3, 0x1.74663d04574f6p-3, 0x1.39a1e2daf37a5p-3, 0x1.2f041b8e6ae61p-3);
    /* 2s is f - s f, which keeps the rounding of s out of the leading term. */
    double tail = fma(s, fma(square, series, -f), parts.exponent * DOUBLE_LN2_LOW);
    struct pair head = exact_ordered_sum(parts.exponent * M_LN2, f);
    double product_error = fma(parts.exponent, M_LN2, -(parts.exponent * M_LN2));
    return head.high + (tail + (head.low + product_error));
}

/* log x to about 68 bits. */
INLINE struct pair log_pair(double x)
{
    struct split_double parts = split_double(x);
    double f = parts.excess, s = f / (2 + f);
    double s_low = fma(-s, f, fma(-2, s, f)) * fma(s, -0.5, 0.5);

    struct pair square = exact_product(s, s);
    double series =
        POLYNOMIAL(square.high, 0x1.9999999999996p-2, 0x1.2492492492f4cp-2, 0x1.c71c71c597639p-3, 0x1.745d1828e749ep-3,
                   0x1.3b1364e71b3e8p-3, 0x1.11206ad8481cfp-3, 0x1.de3e17473b062p-4, 0x1.eac0abbd6658dp-4);
    const double two_thirds_low = 0x1.5555555555555p-55;
    struct pair factor = exact_ordered_sum(2.0 / 3, fma(square.high, series, two_thirds_low));
    struct pair tail = pair_product(pair_product(square, (struct pair){s, 0}), factor);
    tail.low = fma(s_low, POLYNOMIAL(square.high, 2, 2, 2), tail.low);

    struct pair scale = exact_product(parts.exponent, M_LN2);
    struct pair fraction = exact_ordered_sum(2 * s, tail.high), sum = exact_ordered_sum(scale.high, fraction.high);
    return (struct pair){sum.high, fma(parts.exponent, DOUBLE_LN2_LOW, scale.low + tail.low + fraction.low + sum.low)};
}

INLINE double scaled_log(double x, struct pair factor)
{
    struct pair product = pair_product(log_pair(x), factor);
    return product.high + product.low;
}

/* Error: 0.50 ulp. */
double cushim_log2(double x)
{
    if (RARELY(!is_ordinary_double(x)))
        return cushim_rare_log2(x);
    return scaled_log(x, (struct pair){M_LOG2E, 0x1.777d0ffda0d24p-56});
}

/* Error: 0.50 ulp. */
double cushim_log10(double x)
{
    if (RARELY(!is_ordinary_double(x)))
        return cushim_rare_log10(x);
    return scaled_log(x, (struct pair){M_LOG10E, 0x1.95355baaafad3p-57});
}

/* x^y from |x|^y, for finite x and y: a negative x needs a whole y, and an odd y keeps its sign. */
#define SIGNED_POWER(f, x, y, size)                                                                                    \
    SELECT((x) < 0, SELECT(rint##f(y) == (y), SELECT(2 * rint##f((y) / 2) == (y), size, -(size)), (size) * NAN), size)

/* Error: 0.51 ulp. The test for squares folds away where y is a constant, as it mostly is when it is 2. */
float cushim_powf(float x, float y)
{
    if (y == 2)
        return x * x;
    if (RARELY(!(is_ordinary_float(fabsf(x)) & (fabsf(y) <= FLT_MAX))))
        return (float)cushim_rare_pow(x, y);
    double exponent = y * log2_for_float(fabsf(x));
    exponent = AT_LEAST(exponent, -160);
    exponent = AT_MOST(exponent, 129);
    const double rounder = DOUBLE_ROUNDER + DOUBLE_BIAS;
    double rounded = exponent + rounder, r = exponent - (rounded - rounder);
    double power =
        POLYNOMIAL(r, 1, 0x1.62e42ff0e1928p-1, 0x1.ebfbe0778728ap-3, 0x1.c6b08ac06b006p-5, 0x1.3b29f39d49c9cp-7,
                   0x1.5d8a85ff5643dp-10, 0x1.445c8406fade4p-13, 0x1.fde5fd7cf2431p-17);
    float size = (float)(power * double_from_bits(BITS(rounded) << DOUBLE_FRACTION_BITS));
    return SIGNED_POWER(f, x, y, size);
}

/* Error: 0.84 ulp. */
double cushim_pow(double x, double y)
{
    if (y == 2)
        return x * x;
    if (RARELY(!(is_ordinary_double(fabs(x)) & (fabs(y) <= DBL_MAX))))
        return cushim_rare_pow(x, y);
    double size = exp_pair(pair_product(log_pair(fabs(x)), (struct pair){y, 0}));
    return SIGNED_POWER(, x, y, size);
}
