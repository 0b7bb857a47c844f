/* cuda_fp4.h: the 4-bit format e2m1, alone and packed in twos and fours. It converts as those of cuda_fp6.h do. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include <cuda_fp6.h>

typedef __nv_fp8_storage_t __nv_fp4_storage_t;
typedef __nv_fp8_storage_t __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

namespace cushim
{

CUSHIM_EXPRESSION(unsigned, to_finite, (float x, __nv_fp4_interpretation_t, bool to_nearest),
                  cushim_f32_to_e2m1(x, to_nearest))
CUSHIM_EXPRESSION(unsigned, to_finite, (double x, __nv_fp4_interpretation_t, bool to_nearest),
                  cushim_f64_to_e2m1(x, to_nearest))
CUSHIM_EXPRESSION(float, from_finite, (unsigned x, __nv_fp4_interpretation_t), cushim_e2m1_to_f32(x))

} // namespace cushim

CUSHIM_FINITE_CONVERSIONS(fp4, 4)
CUSHIM_FP8_CLASSES(__nv_fp4, 4, e2m1, cushim::to_finite(cushim::real_value(x), __NV_E2M1, true))

#endif
#endif
