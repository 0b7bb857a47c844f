/* narrow.c: the floating-point formats of 16 bits and fewer. */
#include "emu/device/math/half.h"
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
    return HAS_HALF_INSTRUCTIONS ? cushim_widen_half((uint16_t)x) : widen(f16, x, true);
}

/* For arithmetic, whose NaNs are all one in the end. */
INLINE float f16_operand(uint32_t x)
{
    return HAS_HALF_INSTRUCTIONS ? cushim_widen_half_loosely((uint16_t)x) : widen(f16, x, true);
}

INLINE uint32_t to_f16(float x, enum cushim_rounding mode)
{
    if (!HAS_HALF_INSTRUCTIONS || mode > CUSHIM_ROUND_ZERO)
        return narrow(f16, x, mode, false);
    uint32_t nearest = cushim_narrow_to_half(x);
    return nearest - ((mode == CUSHIM_ROUND_ZERO) & (fabsf(f16_operand(nearest)) > fabsf(x)));
}

uint32_t cushim_f32_to_f16(float x, enum cushim_rounding mode)
{
    return to_f16(x, mode);
}

float cushim_bf16_to_f32(uint32_t x)
{
    return float_from_bits(x << 16);
}

/* The format is the upper half of a float, so a carry overflows to infinity by itself. `tie_goes_up` is 0 or 1. */
INLINE uint32_t round_to_bf16(float x, uint32_t tie_goes_up)
{
    return (isnan(x) ? ~FLOAT_SIGN : BITS(x) + 0x7fff + tie_goes_up) >> 16;
}

uint32_t cushim_f32_to_bf16(float x, enum cushim_rounding mode)
{
    return mode == CUSHIM_ROUND_NEAREST ? round_to_bf16(x, BITS(x) >> 16 & 1) : narrow(bf16, x, mode, false);
}

/* A word that is too long for a float has its lowest byte folded into the next bit, so that the float is exact and
 * still rounds as the word would. */
INLINE uint32_t fold_lowest_byte(uint32_t x, bool is_long)
{
    return is_long ? (x | ((x & 0xff) + 0xff)) & ~0xffU : x;
}

INLINE float signed_to_odd(int32_t x)
{
    return (float)(int32_t)fold_lowest_byte((uint32_t)x, (uint32_t)x + (1 << FLT_MANT_DIG) > 2 << FLT_MANT_DIG);
}

INLINE float unsigned_to_odd(uint32_t x)
{
    return (float)fold_lowest_byte(x, x > 1 << FLT_MANT_DIG);
}

/* A word that a float does not hold is far past the largest half. */
uint32_t cushim_s32_to_f16(int32_t x, enum cushim_rounding mode)
{
    return to_f16((float)x, mode);
}

uint32_t cushim_u32_to_f16(uint32_t x, enum cushim_rounding mode)
{
    return to_f16((float)(int32_t)lesser(x, INT32_MAX), mode);
}

uint32_t cushim_s32_to_bf16(int32_t x, enum cushim_rounding mode)
{
    return cushim_f32_to_bf16(signed_to_odd(x), mode);
}

uint32_t cushim_u32_to_bf16(uint32_t x, enum cushim_rounding mode)
{
    return cushim_f32_to_bf16(unsigned_to_odd(x), mode);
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

/* The product of two halves is exact in a float, so all of this stays in single precision. Taking the larger term from
 * the sum shows what rounding lost; taking the other shows 0, or something of the same sign. */
uint32_t cushim_fma_f16(uint32_t x, uint32_t y, uint32_t z)
{
    float product = f16_operand(x) * f16_operand(y), addend = f16_operand(z), sum = product + addend;
    float outwards = ((addend - (sum - product)) + (product - (sum - addend))) * sum;
    uint32_t odd = (BITS(sum) - (outwards < 0)) | __builtin_islessgreater(outwards, 0);
    return to_f16(float_from_bits(odd), CUSHIM_ROUND_NEAREST);
}

/* A product of bfloat16 values has 16 bits. So the sum is a false tie only if the product is a tie, and the addend too
 * small to move it; and then taking the product from the sum shows that. */
uint32_t cushim_fma_bf16(uint32_t x, uint32_t y, uint32_t z)
{
    float a = cushim_bf16_to_f32(x), b = cushim_bf16_to_f32(y), addend = cushim_bf16_to_f32(z);
    float sum = fmaf(a, b, addend), gained = fmaf(-a, b, sum) - addend;
    uint32_t if_inexact = BITS(gained) ^ BITS(sum), if_exact = BITS(sum) << 15;
    return round_to_bf16(sum, (gained == 0 ? if_exact : if_inexact) >> 31);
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
