/* rounding.h: directed rounding without the CPU's rounding mode.
 *
 * An operation is done to nearest, and the sign of what that lost says whether to step to a neighbour. A result that
 * is to be narrowed further is first rounded to odd, which keeps the second rounding from erring. */
#ifndef EMU_DEVICE_MATH_ROUNDING_H
#define EMU_DEVICE_MATH_ROUNDING_H

#include "emu/device/math/real.h"

INLINE bool rounds_away_from_zero(enum cushim_rounding mode, bool is_negative)
{
    return mode == (is_negative ? CUSHIM_ROUND_DOWN : CUSHIM_ROUND_UP);
}

/* `lost` has the sign of the true value minus `nearest`; a NaN counts as nothing lost. */
#define DEFINE_STEPS(real)                                                                                             \
    INLINE real real##_directed(real nearest, double lost, enum cushim_rounding mode)                                  \
    {                                                                                                                  \
        bool is_negative = signbit(nearest), away = rounds_away_from_zero(mode, is_negative);                          \
        double outward = SELECT(is_negative, -lost, lost);                                                             \
        real stepped = real##_from_bits(BITS(nearest) + (away & (outward > 0)) - (!away & (outward < 0)));             \
        return SELECT(mode == CUSHIM_ROUND_NEAREST, nearest, stepped);                                                 \
    }                                                                                                                  \
    INLINE real real##_to_odd(real nearest, double lost)                                                               \
    {                                                                                                                  \
        return real##_from_bits(BITS(real##_directed(nearest, lost, CUSHIM_ROUND_ZERO)) | (fabs(lost) > 0));           \
    }
DEFINE_STEPS(float)
DEFINE_STEPS(double)
#undef DEFINE_STEPS

INLINE float narrow_to_odd(double x)
{
    return float_to_odd((float)x, x - (float)x);
}

INLINE double sum_to_odd(double x, double y)
{
    struct pair sum = exact_sum(x, y);
    return double_to_odd(sum.high, sum.low);
}

/* A 64-bit integer is the sum of two doubles. */
#define UPPER_HALF(word, x) ((double)(word)((x) >> 32) * 0x1p32)
#define LOWER_HALF(x) ((double)(uint32_t)(x))

#endif
