/* math_library.h: the functions of emu/device/math, on which the math headers and translated PTX are built.
 *
 * They behave as an H100 does, on the host as well. cushim-lower inlines the short ones into kernels, where constant
 * arguments such as a rounding mode cost nothing. None of them is fused with the arithmetic around it. */
#ifndef CUSHIM_MATH_LIBRARY_H
#define CUSHIM_MATH_LIBRARY_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__clang__) && defined(__CUDA__)
#define CUSHIM_MATH_CALL __attribute__((host, device, nothrow))
#else
#define CUSHIM_MATH_CALL __attribute__((nothrow))
#endif
#define CUSHIM_MATH_PURE CUSHIM_MATH_CALL __attribute__((const))

#ifdef __cplusplus
extern "C" {
#endif

/* PTX's .rn, .rz, .rm and .rp. */
enum cushim_rounding { CUSHIM_ROUND_NEAREST, CUSHIM_ROUND_ZERO, CUSHIM_ROUND_DOWN, CUSHIM_ROUND_UP };

/* The math API */

#define CUSHIM_UNARY(origin, result, name) CUSHIM_MATH_PURE result CUSHIM_SYMBOL(name)(CUSHIM_REAL x);
#define CUSHIM_BINARY(origin, name) CUSHIM_MATH_PURE CUSHIM_REAL CUSHIM_SYMBOL(name)(CUSHIM_REAL x, CUSHIM_REAL y);
#define CUSHIM_OTHER(origin, result, name, parameters, arguments)                                                      \
    CUSHIM_MATH_CALL result CUSHIM_SYMBOL(name) parameters;
#define CUSHIM_REAL float
#define CUSHIM_SYMBOL(name) cushim_##name##f
#include "math_api.def"
#undef CUSHIM_REAL
#undef CUSHIM_SYMBOL
#define CUSHIM_REAL double
#define CUSHIM_SYMBOL(name) cushim_##name
#include "math_api.def"
#undef CUSHIM_REAL
#undef CUSHIM_SYMBOL
#undef CUSHIM_UNARY
#undef CUSHIM_BINARY
#undef CUSHIM_OTHER

/* The approximate instructions. Those on floats keep subnormals, unless their names end in _ftz. */

#define CUSHIM_APPROXIMATION(name)                                                                                     \
    CUSHIM_MATH_PURE float cushim_approx_##name(float x), cushim_approx_##name##_ftz(float x);
CUSHIM_APPROXIMATION(rcp)
CUSHIM_APPROXIMATION(rsqrt)
CUSHIM_APPROXIMATION(sqrt)
CUSHIM_APPROXIMATION(ex2)
CUSHIM_APPROXIMATION(lg2)
CUSHIM_APPROXIMATION(sin)
CUSHIM_APPROXIMATION(cos)
#undef CUSHIM_APPROXIMATION
CUSHIM_MATH_PURE float cushim_approx_tanh(float x);
CUSHIM_MATH_PURE float cushim_approx_div(float x, float y);
CUSHIM_MATH_PURE float cushim_approx_div_full(float x, float y);
CUSHIM_MATH_PURE double cushim_approx_rsqrt_f64(double x);
/* These two read and write only the upper word. */
CUSHIM_MATH_PURE double cushim_approx_rcp_f64_ftz(double x);
CUSHIM_MATH_PURE double cushim_approx_rsqrt_f64_ftz(double x);

/* The fast intrinsics, such as __expf, which are sequences of those instructions. */

CUSHIM_MATH_PURE float cushim_fast_expf(float x);
CUSHIM_MATH_PURE float cushim_fast_exp10f(float x);
CUSHIM_MATH_PURE float cushim_fast_logf(float x);
CUSHIM_MATH_PURE float cushim_fast_log10f(float x);
CUSHIM_MATH_PURE float cushim_fast_tanf(float x);
CUSHIM_MATH_PURE float cushim_fast_powf(float x, float y);
CUSHIM_MATH_CALL void cushim_fast_sincosf(float x, float *sine, float *cosine);

/* Arithmetic with a rounding mode */

CUSHIM_MATH_PURE float cushim_add_f32(float x, float y, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_mul_f32(float x, float y, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_div_f32(float x, float y, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_fma_f32(float x, float y, float z, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_sqrt_f32(float x, enum cushim_rounding mode);
CUSHIM_MATH_PURE double cushim_add_f64(double x, double y, enum cushim_rounding mode);
CUSHIM_MATH_PURE double cushim_mul_f64(double x, double y, enum cushim_rounding mode);
CUSHIM_MATH_PURE double cushim_div_f64(double x, double y, enum cushim_rounding mode);
CUSHIM_MATH_PURE double cushim_fma_f64(double x, double y, double z, enum cushim_rounding mode);
CUSHIM_MATH_PURE double cushim_sqrt_f64(double x, enum cushim_rounding mode);
/* Rounded to nearest. */
CUSHIM_MATH_PURE float cushim_rsqrt_f32(float x);

/* A subnormal becomes the zero of its sign. */
CUSHIM_MATH_PURE float cushim_flush_f32(float x);
/* Clamps to [+0, 1]; NaN becomes +0. */
CUSHIM_MATH_PURE float cushim_saturate_f32(float x);

/* Conversions. Those to integers saturate; NaN gives 0 from float to 32 bits, and otherwise only the top bit. */

CUSHIM_MATH_PURE int32_t cushim_f32_to_s32(float x, enum cushim_rounding mode);
CUSHIM_MATH_PURE uint32_t cushim_f32_to_u32(float x, enum cushim_rounding mode);
CUSHIM_MATH_PURE int64_t cushim_f32_to_s64(float x, enum cushim_rounding mode);
CUSHIM_MATH_PURE uint64_t cushim_f32_to_u64(float x, enum cushim_rounding mode);
CUSHIM_MATH_PURE int32_t cushim_f64_to_s32(double x, enum cushim_rounding mode);
CUSHIM_MATH_PURE uint32_t cushim_f64_to_u32(double x, enum cushim_rounding mode);
CUSHIM_MATH_PURE int64_t cushim_f64_to_s64(double x, enum cushim_rounding mode);
CUSHIM_MATH_PURE uint64_t cushim_f64_to_u64(double x, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_s32_to_f32(int32_t x, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_u32_to_f32(uint32_t x, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_s64_to_f32(int64_t x, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_u64_to_f32(uint64_t x, enum cushim_rounding mode);
CUSHIM_MATH_PURE double cushim_s64_to_f64(int64_t x, enum cushim_rounding mode);
CUSHIM_MATH_PURE double cushim_u64_to_f64(uint64_t x, enum cushim_rounding mode);
CUSHIM_MATH_PURE float cushim_f64_to_f32(double x, enum cushim_rounding mode);

/* Narrow formats travel as bit patterns in the low bits of a word, whose other bits are zero. To add, multiply or
 * compare, widen to float, operate there and narrow to nearest: float is wide enough that this rounds as if once. */

#define CUSHIM_16_BIT_FORMAT(format)                                                                                   \
    CUSHIM_MATH_PURE float cushim_##format##_to_f32(uint32_t x);                                                       \
    CUSHIM_MATH_PURE uint32_t cushim_f32_to_##format(float x, enum cushim_rounding mode);                              \
    CUSHIM_MATH_PURE uint32_t cushim_f64_to_##format(double x, enum cushim_rounding mode);                             \
    CUSHIM_MATH_PURE uint32_t cushim_s32_to_##format(int32_t x, enum cushim_rounding mode);                            \
    CUSHIM_MATH_PURE uint32_t cushim_u32_to_##format(uint32_t x, enum cushim_rounding mode);                           \
    CUSHIM_MATH_PURE uint32_t cushim_s64_to_##format(int64_t x, enum cushim_rounding mode);                            \
    CUSHIM_MATH_PURE uint32_t cushim_u64_to_##format(uint64_t x, enum cushim_rounding mode);                           \
    CUSHIM_MATH_PURE uint32_t cushim_fma_##format(uint32_t x, uint32_t y, uint32_t z);
CUSHIM_16_BIT_FORMAT(f16)
CUSHIM_16_BIT_FORMAT(bf16)
#undef CUSHIM_16_BIT_FORMAT

/* These round to nearest. With `saturate` (.satfinite), overflow and infinity give the largest finite value. */
#define CUSHIM_8_BIT_FORMAT(format)                                                                                    \
    CUSHIM_MATH_PURE float cushim_##format##_to_f32(uint32_t x);                                                       \
    CUSHIM_MATH_PURE uint32_t cushim_f32_to_##format(float x, bool saturate);                                          \
    CUSHIM_MATH_PURE uint32_t cushim_f64_to_##format(double x, bool saturate);
CUSHIM_8_BIT_FORMAT(e4m3)
CUSHIM_8_BIT_FORMAT(e5m2)
#undef CUSHIM_8_BIT_FORMAT

/* These round to nearest or else to zero, and always saturate. NaN gives the largest value. */
#define CUSHIM_FINITE_FORMAT(format)                                                                                   \
    CUSHIM_MATH_PURE float cushim_##format##_to_f32(uint32_t x);                                                       \
    CUSHIM_MATH_PURE uint32_t cushim_f32_to_##format(float x, bool to_nearest);                                        \
    CUSHIM_MATH_PURE uint32_t cushim_f64_to_##format(double x, bool to_nearest);
CUSHIM_FINITE_FORMAT(e3m2)
CUSHIM_FINITE_FORMAT(e2m3)
CUSHIM_FINITE_FORMAT(e2m1)
#undef CUSHIM_FINITE_FORMAT

/* e8m0 is a power of two with no sign: |x| is rounded up or down to one. */
CUSHIM_MATH_PURE float cushim_e8m0_to_f32(uint32_t x);
CUSHIM_MATH_PURE uint32_t cushim_f64_to_e8m0(double x, bool round_up, bool saturate);

/* Integers */

CUSHIM_MATH_PURE uint32_t cushim_reverse_bits(uint32_t x);
/* The low three bits of each nibble of `selector` choose a byte of high:low. */
CUSHIM_MATH_PURE uint32_t cushim_permute_bytes(uint32_t low, uint32_t high, uint32_t selector);
/* PTX's fns: the position of the offset-th set bit from `base`, upwards or downwards; all ones if there is none. */
CUSHIM_MATH_PURE uint32_t cushim_find_set_bit(uint32_t mask, uint32_t base, int32_t offset);
/* The dot product of x's four bytes, or of its two halves, with y's bytes from the lowest up. */
CUSHIM_MATH_PURE uint32_t cushim_dot4(uint32_t x, bool x_is_signed, uint32_t y, bool y_is_signed);
CUSHIM_MATH_PURE uint32_t cushim_dot2(uint32_t x, bool x_is_signed, uint32_t y, bool y_is_signed);

#define CUSHIM_VIDEO_UNARY(name, is_signed, lane)                                                                      \
    CUSHIM_MATH_PURE uint32_t cushim_##name##2(uint32_t x), cushim_##name##4(uint32_t x);
#define CUSHIM_VIDEO_BINARY(name, is_signed, lane)                                                                     \
    CUSHIM_MATH_PURE uint32_t cushim_##name##2(uint32_t x, uint32_t y), cushim_##name##4(uint32_t x, uint32_t y);
#define CUSHIM_VIDEO_SUM CUSHIM_VIDEO_BINARY
#include "video.def"

#ifdef __cplusplus
}
#endif

#endif
