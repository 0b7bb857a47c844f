/* conversion.c: conversions between integers, floats and doubles, with the GPU's saturation. */
#include "emu/device/math/rounding.h"

/* `limit` is the first value too large for the integer. The cast sees only values for which C defines it. */
#define DEFINE_TO_INTEGER(name, real, f, integer, lowest, highest, limit, from_nan)                                    \
    integer cushim_##name(real x, enum cushim_rounding mode)                                                           \
    {                                                                                                                  \
        x = SELECT(mode == CUSHIM_ROUND_NEAREST, rint##f(x), x);                                                       \
        x = SELECT(mode == CUSHIM_ROUND_DOWN, floor##f(x), x);                                                         \
        x = SELECT(mode == CUSHIM_ROUND_UP, ceil##f(x), x);                                                            \
        real raised = AT_LEAST(x, (real)(lowest));                                                                     \
        integer result = (integer)SELECT(x < (real)(limit), raised, (real)0);                                          \
        result = x >= (real)(limit) ? (highest) : result;                                                              \
        return isnan(x) ? (integer)(from_nan) : result;                                                                \
    }
DEFINE_TO_INTEGER(f32_to_s32, float, f, int32_t, INT32_MIN, INT32_MAX, 0x1p31, 0)
DEFINE_TO_INTEGER(f32_to_u32, float, f, uint32_t, 0, UINT32_MAX, 0x1p32, 0)
DEFINE_TO_INTEGER(f32_to_s64, float, f, int64_t, INT64_MIN, INT64_MAX, 0x1p63, INT64_MIN)
DEFINE_TO_INTEGER(f32_to_u64, float, f, uint64_t, 0, UINT64_MAX, 0x1p64, INT64_MIN)
DEFINE_TO_INTEGER(f64_to_s32, double, , int32_t, INT32_MIN, INT32_MAX, 0x1p31, INT32_MIN)
DEFINE_TO_INTEGER(f64_to_u32, double, , uint32_t, 0, UINT32_MAX, 0x1p32, INT32_MIN)
DEFINE_TO_INTEGER(f64_to_s64, double, , int64_t, INT64_MIN, INT64_MAX, 0x1p63, INT64_MIN)
DEFINE_TO_INTEGER(f64_to_u64, double, , uint64_t, 0, UINT64_MAX, 0x1p64, INT64_MIN)

float cushim_f64_to_f32(double x, enum cushim_rounding mode)
{
    return float_directed((float)x, SIDE(x - (float)x), mode);
}

#define DEFINE_FROM_INTEGERS(sign, word, wide)                                                                         \
    float cushim_##sign##32_to_f32(word x, enum cushim_rounding mode)                                                  \
    {                                                                                                                  \
        return mode == CUSHIM_ROUND_NEAREST ? (float)x : cushim_f64_to_f32(x, mode);                                   \
    }                                                                                                                  \
    float cushim_##sign##64_to_f32(wide x, enum cushim_rounding mode)                                                  \
    {                                                                                                                  \
        return cushim_f64_to_f32(sum_to_odd(UPPER_HALF(word, x), LOWER_HALF(x)), mode);                                \
    }                                                                                                                  \
    double cushim_##sign##64_to_f64(wide x, enum cushim_rounding mode)                                                 \
    {                                                                                                                  \
        struct pair sum = exact_sum(UPPER_HALF(word, x), LOWER_HALF(x));                                               \
        return double_directed(sum.high, SIDE(sum.low), mode);                                                         \
    }
DEFINE_FROM_INTEGERS(s, int32_t, int64_t)
DEFINE_FROM_INTEGERS(u, uint32_t, uint64_t)
