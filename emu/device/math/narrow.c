/* narrow.c: the floating-point formats of 16 bits and fewer. */
#include "emu/device/math/rounding.h"

struct format {
    uint32_t bits, fraction_bits, bias;
    uint32_t largest; /* the highest finite pattern; the next is infinity, or NaN in a format that has none */
};

static const struct format f16 = {.bits = 16, .fraction_bits = 10, .bias = 15, .largest = 0x7bff};
static const struct format bf16 = {.bits = 16, .fraction_bits = 7, .bias = 127, .largest = 0x7f7f};
static const struct format e4m3 = {.bits = 8, .fraction_bits = 3, .bias = 7, .largest = 0x7e};
static const struct format e5m2 = {.bits = 8, .fraction_bits = 2, .bias = 15, .largest = 0x7b};
/* These have no pattern beyond the largest. */
static const struct format e3m2 = {.bits = 6, .fraction_bits = 2, .bias = 3, .largest = 0x1f};
static const struct format e2m3 = {.bits = 6, .fraction_bits = 3, .bias = 1, .largest = 0x1f};
static const struct format e2m1 = {.bits = 4, .fraction_bits = 1, .bias = 1, .largest = 0x7};

/* clang turns half conversions into single instructions where the CPU has them. They are exact on every CPU. */
#if defined(__clang__) && defined(__FLT16_MAX__)
#define HAS_NATIVE_HALF 1
#endif

INLINE uint32_t sign_bit(struct format format)
{
    return 1U << (format.bits - 1);
}

/* The NaN that the GPU makes has every bit set but the sign. */
INLINE uint32_t canonical_nan(struct format format)
{
    return sign_bit(format) - 1;
}

INLINE uint32_t lesser(uint32_t x, uint32_t y)
{
    return x < y ? x : y;
}

INLINE bool rounds_away_from_zero(enum cushim_rounding mode, bool is_negative)
{
    return mode == (is_negative ? CUSHIM_ROUND_DOWN : CUSHIM_ROUND_UP);
}

INLINE uint32_t narrow(struct format format, float x, enum cushim_rounding mode, bool saturate)
{
    uint32_t size = BITS(x) & ~FLOAT_SIGN, exponent = size >> FLOAT_FRACTION_BITS;
    bool is_negative = BITS(x) & FLOAT_SIGN, away = rounds_away_from_zero(mode, is_negative);

    /* Rebiasing leaves a subnormal result with its leading bit, and more bits to drop. */
    uint32_t lowest_normal = FLOAT_BIAS - format.bias + 1, kept = lesser(exponent ? exponent : 1, lowest_normal);
    uint32_t rebiased = size - ((kept - 1) << FLOAT_FRACTION_BITS);
    uint32_t dropped = lesser(FLOAT_FRACTION_BITS - format.fraction_bits + lowest_normal - kept, 31);

    uint32_t below_one = (1U << dropped) - 1, to_even = (below_one >> 1) + (rebiased >> dropped & 1);
    uint32_t increment = mode == CUSHIM_ROUND_NEAREST ? to_even : away ? below_one : 0;
    bool may_overflow = (!saturate) & ((mode == CUSHIM_ROUND_NEAREST) | away | (size == FLOAT_INFINITY));
    uint32_t result = lesser((rebiased + increment) >> dropped, format.largest + may_overflow);
    return size > FLOAT_INFINITY ? canonical_nan(format) : result | (is_negative ? sign_bit(format) : 0);
}

INLINE float widen(struct format format, uint32_t x, bool has_infinity)
{
    uint32_t size = x & ~sign_bit(format), rebias = FLOAT_BIAS - format.bias;
    float normal =
        float_from_bits((size << (FLOAT_FRACTION_BITS - format.fraction_bits)) + (rebias << FLOAT_FRACTION_BITS));
    float smallest = float_from_bits((rebias + 1 - format.fraction_bits) << FLOAT_FRACTION_BITS);
    float value = SELECT(size >> format.fraction_bits, normal, (float)(int32_t)size * smallest);
    value = flip_float(SELECT(size > format.largest, INFINITY, value), x << (32 - format.bits));
    return SELECT(size > format.largest + has_infinity, float_from_bits(~FLOAT_SIGN), value);
}

float cushim_f16_to_f32(uint32_t x)
{
#ifdef HAS_NATIVE_HALF
    float value = __builtin_bit_cast(_Float16, (uint16_t)x);
    /* LLVM would make isnan a comparison of halves, which x86 does one lane at a time. */
    return SELECT((x & ~sign_bit(f16)) > f16.largest + 1, float_from_bits(~FLOAT_SIGN), value);
#else
    return widen(f16, x, true);
#endif
}

uint32_t cushim_f32_to_f16(float x, enum cushim_rounding mode)
{
#ifdef HAS_NATIVE_HALF
    if (mode == CUSHIM_ROUND_NEAREST)
        return __builtin_bit_cast(uint16_t, (_Float16)SELECT(isnan(x), float_from_bits(~FLOAT_SIGN), x));
#endif
    return narrow(f16, x, mode, false);
}

float cushim_bf16_to_f32(uint32_t x)
{
    return float_from_bits(x << 16);
}

uint32_t cushim_f32_to_bf16(float x, enum cushim_rounding mode)
{
    if (mode != CUSHIM_ROUND_NEAREST)
        return narrow(bf16, x, mode, false);
    /* The format is the upper half of a float, so a carry overflows to infinity by itself. */
    uint32_t rounded = BITS(x) + 0x7fff + (BITS(x) >> 16 & 1);
    return (isnan(x) ? ~FLOAT_SIGN : rounded) >> 16;
}

/* Unlike a float's NaN, a double's keeps its sign and the top of its payload. */
INLINE uint32_t quiet_nan(struct format format, double x)
{
    uint32_t payload = (uint32_t)(BITS(x) >> (DOUBLE_FRACTION_BITS - format.fraction_bits)) & canonical_nan(format);
    return payload | (format.largest + 1) | 1U << (format.fraction_bits - 1) | (signbit(x) ? sign_bit(format) : 0);
}

#define DEFINE_16_BIT_FORMAT(format)                                                                                   \
    uint32_t cushim_f64_to_##format(double x, enum cushim_rounding mode)                                               \
    {                                                                                                                  \
        uint32_t number = cushim_f32_to_##format(narrow_to_odd(x), mode), nan = quiet_nan(format, x);                  \
        return isnan(x) ? nan : number;                                                                                \
    }                                                                                                                  \
    uint32_t cushim_s64_to_##format(int64_t x, enum cushim_rounding mode)                                              \
    {                                                                                                                  \
        return cushim_f32_to_##format(narrow_to_odd(sum_to_odd(UPPER_HALF(int32_t, x), LOWER_HALF(x))), mode);         \
    }                                                                                                                  \
    uint32_t cushim_u64_to_##format(uint64_t x, enum cushim_rounding mode)                                             \
    {                                                                                                                  \
        return cushim_f32_to_##format(narrow_to_odd(sum_to_odd(UPPER_HALF(uint32_t, x), LOWER_HALF(x))), mode);        \
    }
DEFINE_16_BIT_FORMAT(f16)
DEFINE_16_BIT_FORMAT(bf16)

/* The product of two halves is exact in a float, so all of this stays in single precision. */
uint32_t cushim_fma_f16(uint32_t x, uint32_t y, uint32_t z)
{
    float product = cushim_f16_to_f32(x) * cushim_f16_to_f32(y), addend = cushim_f16_to_f32(z);
    float sum = product + addend, addend_part = sum - product;
    float lost = (product - (sum - addend_part)) + (addend - addend_part);
    return cushim_f32_to_f16(float_to_odd(sum, SIDE(lost)), CUSHIM_ROUND_NEAREST);
}

/* So is that of two bfloat16 values, unless it leaves the range, and then no sum is a false tie. An infinite product is
 * made a NaN, which is on neither side. */
uint32_t cushim_fma_bf16(uint32_t x, uint32_t y, uint32_t z)
{
    float a = cushim_bf16_to_f32(x), b = cushim_bf16_to_f32(y), addend = cushim_bf16_to_f32(z);
    float sum = fmaf(a, b, addend), product = fmaf(a * b, 0, a * b);
    return cushim_f32_to_bf16(float_to_odd(sum, float_side_of_sum(sum, product, addend)), CUSHIM_ROUND_NEAREST);
}

#define DEFINE_8_BIT_FORMAT(format, has_infinity)                                                                      \
    float cushim_##format##_to_f32(uint32_t x)                                                                         \
    {                                                                                                                  \
        return widen(format, x, has_infinity);                                                                         \
    }                                                                                                                  \
    uint32_t cushim_f32_to_##format(float x, bool saturate)                                                            \
    {                                                                                                                  \
        return narrow(format, x, CUSHIM_ROUND_NEAREST, saturate);                                                      \
    }                                                                                                                  \
    uint32_t cushim_f64_to_##format(double x, bool saturate)                                                           \
    {                                                                                                                  \
        return isnan(x) ? quiet_nan(format, x) : cushim_f32_to_##format(narrow_to_odd(x), saturate);                   \
    }
DEFINE_8_BIT_FORMAT(e4m3, false)
DEFINE_8_BIT_FORMAT(e5m2, true)

#define DEFINE_FINITE_FORMAT(format)                                                                                   \
    float cushim_##format##_to_f32(uint32_t x)                                                                         \
    {                                                                                                                  \
        return widen(format, x & ((1U << (format).bits) - 1), false);                                                  \
    }                                                                                                                  \
    uint32_t cushim_f32_to_##format(float x, bool to_nearest)                                                          \
    {                                                                                                                  \
        return narrow(format, x, to_nearest ? CUSHIM_ROUND_NEAREST : CUSHIM_ROUND_ZERO, true);                         \
    }                                                                                                                  \
    uint32_t cushim_f64_to_##format(double x, bool to_nearest)                                                         \
    {                                                                                                                  \
        return cushim_f32_to_##format(narrow_to_odd(x), to_nearest);                                                   \
    }
DEFINE_FINITE_FORMAT(e3m2)
DEFINE_FINITE_FORMAT(e2m3)
DEFINE_FINITE_FORMAT(e2m1)

enum { E8M0_NAN = 0xff };
#define E8M0_SMALLEST 0x1p-127F

float cushim_e8m0_to_f32(uint32_t x)
{
    uint32_t bits = x ? x << FLOAT_FRACTION_BITS : BITS(E8M0_SMALLEST);
    return float_from_bits(x == E8M0_NAN ? canonical_nan(bf16) << 16 : bits);
}

uint32_t cushim_f64_to_e8m0(double x, bool round_up, bool saturate)
{
    uint64_t increment = round_up ? (UINT64_C(1) << DOUBLE_FRACTION_BITS) - 1 : 0;
    uint32_t exponent = (uint32_t)((BITS(AT_LEAST(fabs(x), E8M0_SMALLEST)) + increment) >> DOUBLE_FRACTION_BITS);
    bool may_overflow = (!saturate) & (round_up | (fabs(x) == INFINITY));
    return isnan(x) ? E8M0_NAN : lesser(exponent - (DOUBLE_BIAS - FLOAT_BIAS), E8M0_NAN - !may_overflow);
}
