/* fast.c: the fast intrinsics, as the sequences of approximate instructions that nvcc makes of them. */
#include "emu/device/math/real.h"

float cushim_fast_expf(float x)
{
    return cushim_approx_ex2(x * FLOAT_LOG2E);
}

float cushim_fast_exp10f(float x)
{
    return cushim_approx_ex2(x * FLOAT_LOG2_10);
}

float cushim_fast_logf(float x)
{
    return cushim_approx_lg2(x) * FLOAT_LN2;
}

float cushim_fast_log10f(float x)
{
    return cushim_approx_lg2(x) * FLOAT_LOG10_2;
}

float cushim_fast_tanf(float x)
{
    return cushim_approx_div(cushim_approx_sin(x), cushim_approx_cos(x));
}

float cushim_fast_powf(float x, float y)
{
    return cushim_approx_ex2(y * cushim_approx_lg2(x));
}

void cushim_fast_sincosf(float x, float *sine, float *cosine)
{
    *sine = cushim_approx_sin(x);
    *cosine = cushim_approx_cos(x);
}
