/* cuda_bf16.h: __nv_bfloat16, the upper half of a float, and __nv_bfloat162, a pair of them; for host and device. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include <cuda_fp16.h>

#define CUSHIM_TYPE(suffix) __nv_bfloat16##suffix
#define CUSHIM_NAME(before, after) before##bfloat16##after
#define CUSHIM_FORMAT(before, after) before##bf16##after
#define CUSHIM_OTHER_FORMAT __half
#define CUSHIM_ARITHMETIC_INLINE __host__ __device__ CUSHIM_SPARED_INLINE
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define CUSHIM_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define CUSHIM_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define CUSHIM_PAIR_OPERATORS
#endif
#include <cushim/float16_types.h>

#ifdef __cplusplus
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

CUSHIM_EXPRESSION(__nv_bfloat162, __bfloat162bfloat162, (__nv_bfloat16 a), __nv_bfloat162(a, a))

#ifndef __CUDA_NO_HALF_CONVERSIONS__
CUSHIM_HOST_DEVICE_INLINE __half::__half(__nv_bfloat16 value) : __half(__bfloat162float(value))
{
}
#endif

#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
CUSHIM_HOST_DEVICE_INLINE __nv_bfloat16::__nv_bfloat16(__half value) : __nv_bfloat16(__half2float(value))
{
}
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
