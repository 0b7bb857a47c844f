/* device_launch_parameters.h: threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include <vector_types.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __CUSHIM_PORTABLE__
/* Variables rather than macros, since programs give these names to variables of their own. */
__attribute__((weak)) __thread uint3 threadIdx, blockIdx;
__attribute__((weak)) __thread dim3 blockDim, gridDim;
#else
/* Defined nowhere: cushim-lower replaces each load. */
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
#endif

#ifdef __CUDACC__
constexpr int warpSize = 32;
#else
extern const int warpSize;
#endif

#ifdef __cplusplus
}
#endif

#endif
