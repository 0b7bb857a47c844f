/* rare.h: where inlined routines send the arguments that they do not handle. These run one lane at a time. */
#ifndef EMU_DEVICE_MATH_RARE_H
#define EMU_DEVICE_MATH_RARE_H

#include <cushim/math_library.h>

#define RARE CUSHIM_MATH_PURE __attribute__((cold))

RARE double cushim_rare_log(double x);
RARE double cushim_rare_log2(double x);
RARE double cushim_rare_log10(double x);
RARE double cushim_rare_pow(double x, double y);
RARE double cushim_rare_sin(double x);
RARE double cushim_rare_cos(double x);
/* Floats have their own, so that a kernel without doubles has none after inlining either. */
RARE float cushim_rare_logf(float x);
RARE float cushim_rare_log2f(float x);
RARE float cushim_rare_sinf(float x);
RARE float cushim_rare_cosf(float x);
RARE float cushim_rare_tanf(float x);

/* x * y + z, x / y and the root of x, under the CPU's rounding mode. */
RARE double cushim_directed_fma(double x, double y, double z, enum cushim_rounding mode);
RARE double cushim_directed_div(double x, double y, enum cushim_rounding mode);
RARE double cushim_directed_sqrt(double x, enum cushim_rounding mode);

#endif
