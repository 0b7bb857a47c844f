/* cuda_fp6.h: the 6-bit formats e2m3 and e3m2, each value in the low bits of a byte, alone and in twos and fours.
 *
 * They have neither infinity nor NaN, so conversions saturate. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include <assert.h>
#include <cuda_fp8.h>

typedef __nv_fp8_storage_t __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__

namespace cushim
{

CUSHIM_HOST_DEVICE_INLINE bool is_to_nearest(cudaRoundMode mode)
{
    assert(mode == cudaRoundNearest || mode == cudaRoundZero);
    return mode == cudaRoundNearest;
}

#define CUSHIM_TO_FP6(real, source)                                                                                    \
    CUSHIM_EXPRESSION(unsigned, to_finite, (real x, __nv_fp6_interpretation_t format, bool to_nearest),                \
                      format == __NV_E2M3 ? cushim_##source##_to_e2m3(x, to_nearest)                                   \
                                          : cushim_##source##_to_e3m2(x, to_nearest))
CUSHIM_TO_FP6(float, f32)
CUSHIM_TO_FP6(double, f64)
#undef CUSHIM_TO_FP6

CUSHIM_EXPRESSION(float, from_finite, (unsigned x, __nv_fp6_interpretation_t format),
                  format == __NV_E2M3 ? cushim_e2m3_to_f32(x) : cushim_e3m2_to_f32(x))

} // namespace cushim

/* Conversions of bit patterns, also for cuda_fp4.h. In a pair the first value has the low `width` bits. */

#define CUSHIM_FINITE_FROM(fp, width, name, One, Two, Value)                                                           \
    CUSHIM_EXPRESSION(__nv_##fp##_storage_t, __nv_cvt_##name##_to_##fp,                                                \
                      (One x, __nv_##fp##_interpretation_t format, cudaRoundMode mode),                                \
                      cushim::to_finite(cushim::real_value(Value(x)), format, cushim::is_to_nearest(mode)))            \
    CUSHIM_EXPRESSION(__nv_##fp##x2_storage_t, __nv_cvt_##name##2_to_##fp##x2,                                         \
                      (Two x, __nv_##fp##_interpretation_t format, cudaRoundMode mode),                                \
                      __nv_cvt_##name##_to_##fp(One{x.x}, format, mode) |                                              \
                          __nv_cvt_##name##_to_##fp(One{x.y}, format, mode) << width)
#define CUSHIM_FINITE_CONVERSIONS(fp, width)                                                                           \
    CUSHIM_FINITE_FROM(fp, width, float, float, float2, float)                                                         \
    CUSHIM_FINITE_FROM(fp, width, double, double, double2, double)                                                     \
    CUSHIM_FINITE_FROM(fp, width, halfraw, __half_raw, __half2_raw, __half)                                            \
    CUSHIM_FINITE_FROM(fp, width, bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)                   \
    CUSHIM_EXPRESSION(__half_raw, __nv_cvt_##fp##_to_halfraw,                                                          \
                      (__nv_##fp##_storage_t x, __nv_##fp##_interpretation_t format),                                  \
                      __float2half(cushim::from_finite(x, format)))                                                    \
    CUSHIM_EXPRESSION(__half2_raw, __nv_cvt_##fp##x2_to_halfraw2,                                                      \
                      (__nv_##fp##x2_storage_t x, __nv_##fp##_interpretation_t format),                                \
                      __floats2half2_rn(cushim::from_finite(x, format), cushim::from_finite(x >> width, format)))
CUSHIM_FINITE_CONVERSIONS(fp6, 8)

CUSHIM_FP8_CLASSES(__nv_fp6, 8, e2m3, cushim::to_finite(cushim::real_value(x), __NV_E2M3, true))
CUSHIM_FP8_CLASSES(__nv_fp6, 8, e3m2, cushim::to_finite(cushim::real_value(x), __NV_E3M2, true))

#endif
#endif
