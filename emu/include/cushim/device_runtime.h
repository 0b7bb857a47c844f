/* device_runtime.h: launches from device code, and the part of the runtime API that kernels may call. */
#ifndef CUSHIM_DEVICE_RUNTIME_H
#define CUSHIM_DEVICE_RUNTIME_H

#if defined(__clang__) && defined(__CUDA__)

namespace cushim
{

/* clang objects to a launch in any function that it can see device code reach. It does not look through a pointer. */
template <class Launch> struct out_of_sight {
    static CUSHIM_HOST_DEVICE_INLINE void call(const Launch &launch)
    {
        launch();
    }

    static constexpr void (*address)(const Launch &) = &call;
};

/* cushim-cc writes a launch in device code as `device_launch([&] { kernel<<<...>>>(...); })`. */
template <class Launch> CUSHIM_HOST_DEVICE_INLINE void device_launch(const Launch &launch)
{
    out_of_sight<Launch>::address(launch);
}

} // namespace cushim

/* Thrust 1 and CUB 1 name these in code that is never run, and clang 22 spells a launch with the first two, which the
 * lowering replaces. They have no definition, so any other call fails to build. */
extern "C" {
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block, unsigned, cudaStream_t);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
}

#ifdef __CUDACC_RDC__

#include <cushim/device_runtime_calls.h>

namespace cushim
{

template <class Handle> CUSHIM_DEVICE_INLINE cudaError_t make_handle(Handle *handle, bool has_right_flags)
{
    if (!handle || !has_right_flags)
        return cushim_in_kernel_result(cudaErrorInvalidValue);
    *handle = (Handle)cushim_in_kernel_handle();
    return cudaSuccess;
}

} // namespace cushim

#define CUSHIM_IN_KERNEL(type, name, parameters, result)                                                               \
    static CUSHIM_DEVICE_INLINE type name parameters                                                                   \
    {                                                                                                                  \
        return result;                                                                                                 \
    }
#else
#define CUSHIM_IN_KERNEL(type, name, parameters, result)                                                               \
    __device__ type name parameters CUSHIM_REFUSE_CALLS("a call of " #name " from device code needs -rdc=true");
#endif
#include <cushim/device_runtime.def>
#undef CUSHIM_IN_KERNEL

template <class T> static CUSHIM_DEVICE_INLINE cudaError_t cudaMalloc(T **pointer, size_t bytes)
{
    return cudaMalloc((void **)pointer, bytes);
}

template <class T> static CUSHIM_DEVICE_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *found, T *kernel)
{
    return cudaFuncGetAttributes(found, (const void *)kernel);
}

template <class T>
static CUSHIM_DEVICE_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel,
                                                                                      int block_size, size_t bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size, bytes);
}

#endif
#endif
