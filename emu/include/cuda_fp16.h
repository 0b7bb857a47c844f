/* cuda_fp16.h: __half, IEEE 754's 16-bit format, and __half2, a pair of them; for host and device. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include <cushim/narrow_support.h>

#define CUSHIM_TYPE(suffix) __half##suffix
#define CUSHIM_NAME(before, after) before##half##after
#define CUSHIM_FORMAT(before, after) before##f16##after
#define CUSHIM_OTHER_FORMAT __nv_bfloat16
#define CUSHIM_ARITHMETIC_INLINE CUSHIM_HOST_DEVICE_INLINE /* no half is a subnormal float */
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define CUSHIM_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define CUSHIM_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define CUSHIM_PAIR_OPERATORS
#endif
#include <cushim/float16_types.h>

typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#ifdef __cplusplus
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;

CUSHIM_EXPRESSION(__half2, __half2half2, (__half a), __half2(a, a))

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
