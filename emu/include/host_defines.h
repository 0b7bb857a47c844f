/* host_defines.h: CUDA's qualifiers, for clang's CUDA mode, for the portable engine and for plain C and C++. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__clang__) && defined(__CUDA__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* clang ignores its own `managed` in CUDA; cushim-lower reads the annotation. */
#define __managed__ __attribute__((device, __annotate__("cushim.managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __forceinline__ __inline__ __attribute__((always_inline))
#elif defined(__CUSHIM_PORTABLE__)
/* These survive preprocessing, after which cushim-cc acts on them and takes them out. */
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)
#define __forceinline__ __forceinline__
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

/* Hints to the GPU's compiler, which change no result. */
#define __grid_constant__
#define __maxnreg__(count)
#define __inline_hint__
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__

#define __cluster_dims__(...) __attribute__((unavailable("cushim lacks thread block clusters")))

#define CUDARTAPI
#define CUDARTAPI_CDECL

/* How our own headers define functions. Once inlined, their code counts as the caller's line in every report. */
#ifdef __clang__
#define CUSHIM_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define CUSHIM_INLINE __inline__ __attribute__((always_inline, artificial))
#endif
#define CUSHIM_DEVICE_INLINE __device__ CUSHIM_INLINE
#define CUSHIM_HOST_DEVICE_INLINE __host__ __device__ CUSHIM_INLINE
/* In place of CUSHIM_INLINE, for a function that keeps its subnormals under -ftz. cushim-lower knows it by its section.
 */
#if defined(__CUSHIM_FLUSHES__) && defined(__CUDA_ARCH__)
#define CUSHIM_SPARED_INLINE __inline__ __attribute__((nodebug, section(".text.cushim.spared")))
#else
#define CUSHIM_SPARED_INLINE CUSHIM_INLINE
#endif

#endif
