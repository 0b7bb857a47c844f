/* rare.c: the slow paths, on the host's libm. They stay out of device.bc, so that they are never inlined. */
#include "emu/device/math/rare.h"

#include <fenv.h>
#include <math.h>

#define IN_BOTH_PRECISIONS(name)                                                                                       \
    double cushim_rare_##name(double x)                                                                                \
    {                                                                                                                  \
        return name(x);                                                                                                \
    }                                                                                                                  \
    float cushim_rare_##name##f(float x)                                                                               \
    {                                                                                                                  \
        return (float)name((double)x);                                                                                 \
    }
IN_BOTH_PRECISIONS(log)
IN_BOTH_PRECISIONS(log2)
IN_BOTH_PRECISIONS(sin)
IN_BOTH_PRECISIONS(cos)

double cushim_rare_log10(double x)
{
    return (double)log10l(x);
}

double cushim_rare_pow(double x, double y)
{
    return pow(x, y);
}

float cushim_rare_tanf(float x)
{
    return (float)tan((double)x);
}

/* The operand and the result are volatile, which pins the operation between the two changes of mode. */
#define RETURN_ROUNDED(expression)                                                                                     \
    static const int modes[] = {[CUSHIM_ROUND_NEAREST] = FE_TONEAREST,                                                 \
                                [CUSHIM_ROUND_ZERO] = FE_TOWARDZERO,                                                   \
                                [CUSHIM_ROUND_DOWN] = FE_DOWNWARD,                                                     \
                                [CUSHIM_ROUND_UP] = FE_UPWARD};                                                        \
    int saved = fegetround();                                                                                          \
    fesetround(modes[mode]);                                                                                           \
    volatile double pinned = x;                                                                                        \
    pinned = (expression);                                                                                             \
    fesetround(saved);                                                                                                 \
    return pinned

double cushim_directed_fma(double x, double y, double z, enum cushim_rounding mode)
{
    RETURN_ROUNDED(fma(pinned, y, z));
}

double cushim_directed_div(double x, double y, enum cushim_rounding mode)
{
    RETURN_ROUNDED(pinned / y);
}

double cushim_directed_sqrt(double x, enum cushim_rounding mode)
{
    RETURN_ROUNDED(sqrt(pinned));
}
