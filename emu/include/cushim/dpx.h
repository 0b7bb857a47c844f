/* dpx.h: the minimum and maximum intrinsics for dynamic programming, which the host may call too. */
#ifndef CUSHIM_DPX_H
#define CUSHIM_DPX_H

#include <cushim/math_library.h>
#include <math_functions.h>

#define CUSHIM_DPX(result, name, parameters, ...)                                                                      \
    CUSHIM_HOST_DEVICE_INLINE result name parameters                                                                   \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }

/* `best` picks the winner of two words, and `add` sums them. */
#define CUSHIM_DPX_THREE_WAY(order, format, type, best, add)                                                           \
    CUSHIM_DPX(type, __vi##order##3_##format, (type x, type y, type z), best(best(x, y), z))                           \
    CUSHIM_DPX(type, __viadd##order##_##format, (type x, type y, type z), best(static_cast<type>(add), z))

/* The _relu forms clamp at zero, by the maximum that `at_least` names. */
#define CUSHIM_DPX_RELU(order, format, type, best, at_least)                                                           \
    CUSHIM_DPX(type, __vi##order##_##format##_relu, (type x, type y), at_least(best(x, y), 0))                         \
    CUSHIM_DPX(type, __vi##order##3_##format##_relu, (type x, type y, type z),                                         \
               at_least(__vi##order##3_##format(x, y, z), 0))                                                          \
    CUSHIM_DPX(type, __viadd##order##_##format##_relu, (type x, type y, type z),                                       \
               at_least(__viadd##order##_##format(x, y, z), 0))

/* The __vib forms also say whether the first operand won or tied. */
#define CUSHIM_DPX_WORD_WINNER(order, format, type)                                                                    \
    CUSHIM_DPX(type, __vib##order##_##format, (type x, type y, bool *won), *won = order(x, y) == x, order(x, y))
#define CUSHIM_DPX_HALF_WINNERS(order, format, best)                                                                   \
    CUSHIM_HOST_DEVICE_INLINE unsigned __vib##order##_##format(unsigned x, unsigned y, bool *high_won, bool *low_won)  \
    {                                                                                                                  \
        unsigned winners = best(x, y);                                                                                 \
        *high_won = (winners ^ x) >> 16 == 0;                                                                          \
        *low_won = (winners ^ x) << 16 == 0;                                                                           \
        return winners;                                                                                                \
    }

#define CUSHIM_DPX_FAMILY(order)                                                                                       \
    CUSHIM_DPX_THREE_WAY(order, s32, int, order, 0U + x + y)                                                           \
    CUSHIM_DPX_THREE_WAY(order, u32, unsigned, order, x + y)                                                           \
    CUSHIM_DPX_THREE_WAY(order, s16x2, unsigned, cushim_v##order##s2, cushim_vadd2(x, y))                              \
    CUSHIM_DPX_THREE_WAY(order, u16x2, unsigned, cushim_v##order##u2, cushim_vadd2(x, y))                              \
    CUSHIM_DPX_RELU(order, s32, int, order, max)                                                                       \
    CUSHIM_DPX_RELU(order, s16x2, unsigned, cushim_v##order##s2, cushim_vmaxs2)                                        \
    CUSHIM_DPX_WORD_WINNER(order, s32, int)                                                                            \
    CUSHIM_DPX_WORD_WINNER(order, u32, unsigned)                                                                       \
    CUSHIM_DPX_HALF_WINNERS(order, s16x2, cushim_v##order##s2)                                                         \
    CUSHIM_DPX_HALF_WINNERS(order, u16x2, cushim_v##order##u2)
CUSHIM_DPX_FAMILY(min)
CUSHIM_DPX_FAMILY(max)

#undef CUSHIM_DPX
#undef CUSHIM_DPX_THREE_WAY
#undef CUSHIM_DPX_RELU
#undef CUSHIM_DPX_WORD_WINNER
#undef CUSHIM_DPX_HALF_WINNERS
#undef CUSHIM_DPX_FAMILY

#endif
