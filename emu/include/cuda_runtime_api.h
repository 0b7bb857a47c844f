/* cuda_runtime_api.h: the CUDA runtime API, for C and C++. The functions are listed in cushim/runtime_api.def. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

/* Meson reads this line, so it has to be a literal. */
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#include <builtin_types.h>
#include <cushim/refused.h>
#include <surface_types.h>
#include <texture_types.h>

/* Only device code may launch into these. */
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

/* Each translation unit chooses what stream 0 means, by binding to one of two sets of symbols. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUSHIM_BY_DEFAULT_STREAM(symbol) __asm__(#symbol)
#else
#define CUSHIM_BY_DEFAULT_STREAM(symbol)
#endif

#ifdef __cplusplus
#define CUSHIM_OR(value) = value
extern "C" {
#else
#define CUSHIM_OR(value)
#endif

#define CUSHIM_FAMILY(title)
#define CUSHIM_CALL(support, name, parameters) cudaError_t name parameters;
#define CUSHIM_STREAM_CALL(support, name, parameters, arguments)                                                       \
    cudaError_t name parameters CUSHIM_BY_DEFAULT_STREAM(name##_ptsz);
#define CUSHIM_BLOCKING_CALL(support, name, parameters, arguments)                                                     \
    cudaError_t name parameters CUSHIM_BY_DEFAULT_STREAM(name##_ptds);
#define CUSHIM_QUERY(type, name, parameters) type name parameters;
#define CUSHIM_REFUSED(name) CUSHIM_REFUSE_FUNCTION(cudaError_t, name)
#include <cushim/runtime_api.def>
#undef CUSHIM_FAMILY
#undef CUSHIM_CALL
#undef CUSHIM_STREAM_CALL
#undef CUSHIM_BLOCKING_CALL
#undef CUSHIM_QUERY
#undef CUSHIM_REFUSED

/* `kernel<<<...>>>(...)` pushes its configuration, and the kernel's host stub pops it. Pushing returns 0 on success. */
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes CUSHIM_OR(0),
                                     cudaStream_t stream CUSHIM_OR(0))
    CUSHIM_BY_DEFAULT_STREAM(__cudaPushCallConfiguration_ptsz);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream);

/* The block size with the best occupancy, behind cudaOccupancyMaxPotentialBlockSize and its kin. */
cudaError_t cushim_api_best_block_size(int *grid_size, int *block_size, const void *function,
                                       size_t (*shared_bytes)(void *context, int block_size), void *context,
                                       int block_size_limit, unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
