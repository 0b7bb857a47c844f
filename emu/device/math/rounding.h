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

/* On which side of the nearest value the true one lies. A NaN is on neither. */
struct side {
    bool is_above, is_below;
};
#define SIDE(lost) ((struct side){(lost) > 0, (lost) < 0})

#define DEFINE_STEPS(real)                                                                                             \
    INLINE real real##_directed(real nearest, struct side side, enum cushim_rounding mode)                             \
    {                                                                                                                  \
        bool is_negative = signbit(nearest), away = rounds_away_from_zero(mode, is_negative);                          \
        bool is_outside = is_negative ? side.is_below : side.is_above;                                                 \
        bool is_inside = is_negative ? side.is_above : side.is_below;                                                  \
        real stepped = real##_from_bits(away ? BITS(nearest) + is_outside : BITS(nearest) - is_inside);                \
        return SELECT(mode == CUSHIM_ROUND_NEAREST, nearest, stepped);                                                 \
    }                                                                                                                  \
    INLINE real real##_to_odd(real nearest, struct side side)                                                          \
    {                                                                                                                  \
        real truncated = real##_directed(nearest, side, CUSHIM_ROUND_ZERO);                                            \
        return real##_from_bits(BITS(truncated) | side.is_above | side.is_below);                                      \
    }
DEFINE_STEPS(float)
DEFINE_STEPS(double)
#undef DEFINE_STEPS

INLINE float narrow_to_odd(double x)
{
    return float_to_odd((float)x, SIDE(x - (float)x));
}

INLINE double sum_to_odd(double x, double y)
{
    struct pair sum = exact_sum(x, y);
    return double_to_odd(sum.high, SIDE(sum.low));
}

/* A 64-bit integer is the sum of two doubles. */
#define UPPER_HALF(word, x) ((double)(word)((x) >> 32) * 0x1p32)
#define LOWER_HALF(x) ((double)(uint32_t)(x))

#endif
