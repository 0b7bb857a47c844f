/* cuda_runtime.h: all of the CUDA runtime. The compiler includes it ahead of every .cu file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <channel_descriptor.h>
#include <cuda_runtime_api.h>
#include <driver_functions.h>
#include <library_types.h>
#include <vector_functions.h>

#ifdef __cplusplus
#include <cushim/runtime_overloads.h>
#endif

#ifdef __CUDACC__
#include <cushim/device_language.h>
#include <cushim/device_runtime.h>

/* A conditional handle is the address of its value. */
static __inline__ __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value)
{
    cushim_set_condition(handle, value);
}
#endif

#endif
