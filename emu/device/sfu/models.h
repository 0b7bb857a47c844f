/* models.h: the approximate instructions with an H100's very bits. Under --exact-math, cushim-lower puts each in the
 * place of its cushim_approx_ namesake. */
#ifndef EMU_DEVICE_SFU_MODELS_H
#define EMU_DEVICE_SFU_MODELS_H

/* unit.c: what the special function unit does. */
float cushim_exact_rcp_ftz(float x);
float cushim_exact_rsqrt(float x);
float cushim_exact_rsqrt_ftz(float x);
float cushim_exact_sqrt_ftz(float x);
float cushim_exact_ex2_ftz(float x);
float cushim_exact_lg2_ftz(float x);
float cushim_exact_sin(float x);
float cushim_exact_cos(float x);
float cushim_exact_tanh(float x);
double cushim_exact_rcp_f64_ftz(double x);
double cushim_exact_rsqrt_f64_ftz(double x);

/* sequences.c: what takes several machine instructions. */
float cushim_exact_rcp(float x);
float cushim_exact_sqrt(float x);
float cushim_exact_ex2(float x);
float cushim_exact_lg2(float x);
double cushim_exact_rsqrt_f64(double x);

#endif
