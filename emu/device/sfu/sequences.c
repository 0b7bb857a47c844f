/* sequences.c: the approximate instructions that take several machine instructions, mostly to scale subnormal numbers
 * into the special function unit's range and back. */
#include "emu/device/math/real.h"
#include "emu/device/sfu/models.h"

#define SCALE 0x1p24F
#define ROOT_OF_SCALE 0x1p12F

/* One, or `factor` for a subnormal x. */
INLINE float if_subnormal(float x, float factor)
{
    return SELECT(fabsf(x) < FLT_MIN, factor, 1.0F);
}

float cushim_exact_rcp(float x)
{
    float scale = SELECT(fabsf(x) > 1 / FLT_MIN, 0.25F, if_subnormal(x, SCALE));
    return cushim_exact_rcp_ftz(x * scale) * scale;
}

float cushim_exact_sqrt(float x)
{
    return cushim_exact_sqrt_ftz(x * if_subnormal(x, SCALE)) * if_subnormal(x, 1 / ROOT_OF_SCALE);
}

float cushim_exact_ex2(float x)
{
    bool underflows = x < FLT_MIN_EXP - 1;
    float power = cushim_exact_ex2_ftz(x * SELECT(underflows, 0.5F, 1.0F));
    return power * SELECT(underflows, power, 1.0F);
}

float cushim_exact_lg2(float x)
{
    return cushim_exact_lg2_ftz(x * if_subnormal(x, SCALE)) - SELECT(fabsf(x) < FLT_MIN, FLT_MANT_DIG, 0.0F);
}

/* The unit's seed, and one step of the series 1 + e/2 + 3e^2/8. */
double cushim_exact_rsqrt_f64(double x)
{
    bool is_subnormal = x < DBL_MIN;
    double scaled = x * SELECT(is_subnormal, 0x1p54, 1.0), seed = cushim_exact_rsqrt_f64_ftz(scaled);
    double error = fma(scaled, -(seed * seed), 1);
    double root = fma(fma(error, 0.375, 0.5), seed * error, seed) * SELECT(is_subnormal, 0x1p27, 1.0);
    root = SELECT((x == 0) | (x == INFINITY), seed, root);
    return SELECT(isnan(x), x + x, SELECT(x < 0, -(double)NAN, root));
}
