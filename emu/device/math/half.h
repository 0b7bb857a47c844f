/* half.h: the conversions between halves and floats that CPUs have instructions for.
 *
 * Kernels get them from cushim-lower, which sees whole chains of arithmetic (scalar/halves.c). Host code is built for
 * any CPU, so it asks this one. */
#ifndef EMU_DEVICE_MATH_HALF_H
#define EMU_DEVICE_MATH_HALF_H

#include "emu/device/math/real.h"

#ifdef CUSHIM_BITCODE

#define HAS_HALF_INSTRUCTIONS true
CUSHIM_MATH_PURE float cushim_widen_half(uint16_t x);
CUSHIM_MATH_PURE float cushim_widen_half_loosely(uint16_t x);
CUSHIM_MATH_PURE uint16_t cushim_narrow_to_half(float x);

#else

#ifdef __x86_64__
/* Every CPU with AVX2 has F16C, which older compilers cannot ask about. */
#define HAS_HALF_INSTRUCTIONS __builtin_cpu_supports("avx2")
#define CONVERT(instruction, to, from) __asm__ volatile(instruction " %1, %0" : "=x"(to) : "x"(from))
#else
/* Arm's would round as the program has told the CPU to. */
#define HAS_HALF_INSTRUCTIONS false
#define CONVERT(instruction, to, from) ((void)(from), (to) = 0, __builtin_unreachable())
#endif

/* A NaN becomes any NaN. */
INLINE float cushim_widen_half_loosely(uint16_t x)
{
    float value;
    CONVERT("vcvtph2ps", value, float_from_bits(x));
    return value;
}

/* In these two it becomes the GPU's. */
INLINE float cushim_widen_half(uint16_t x)
{
    float value = cushim_widen_half_loosely(x);
    return isnan(value) ? float_from_bits(~FLOAT_SIGN) : value;
}

INLINE uint16_t cushim_narrow_to_half(float x)
{
    float half;
    CONVERT("vcvtps2ph $0,", half, x); /* to nearest, whatever the CPU's mode */
    return isnan(x) ? INT16_MAX : (uint16_t)BITS(half);
}

#undef CONVERT
#endif
#endif
