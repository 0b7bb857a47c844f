/* prelude.h: macros that steer the toolkit's headers while they are read. host_calls.h and warp.h remove them. */
#ifndef CUSHIM_COMPAT_PRELUDE_H
#define CUSHIM_COMPAT_PRELUDE_H

/* The fields that CUDA 13 took out of cudaDeviceProp, each with the cudaDeviceAttr that still holds its value.
 */
#define CUSHIM_DROPPED_PROPERTIES(PROPERTY)                                                                            \
    PROPERTY(clockRate, cudaDevAttrClockRate)                                                                          \
    PROPERTY(memoryClockRate, cudaDevAttrMemoryClockRate)                                                              \
    PROPERTY(deviceOverlap, cudaDevAttrGpuOverlap)                                                                     \
    PROPERTY(kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout)                                                   \
    PROPERTY(computeMode, cudaDevAttrComputeMode)                                                                      \
    PROPERTY(maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth)                                                   \
    PROPERTY(singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio)                            \
    PROPERTY(cooperativeMultiDeviceLaunch, cudaDevAttrCooperativeLaunch)

/* The emulator's own cudaDeviceProp is whole. Only it has this header, which is behind the toolkit's with nvcc. */
#if (defined(__CUSHIM_NVCC__) || !__has_include(<cushim/abi.h>)) && !defined(__DRIVER_TYPES_H__) && !defined(CUSHIM_PLAIN_PROPERTIES)
#define CUSHIM_RESTORES_PROPERTIES
/* The fields go in after CUDA 13's last one, and take part of its reserved room. The struct ends there, and the
 * toolkit's own room falls into another. So it keeps its name, size and offsets, in C and C++ alike, and can be passed
 * to code that was built without us. */
#define CUSHIM_DECLARE_PROPERTY(field, attribute) , field
/* clang-format off */
#define hostNumaMultinodeIpcSupported \
        hostNumaMultinodeIpcSupported CUSHIM_DROPPED_PROPERTIES(CUSHIM_DECLARE_PROPERTY), reserved[48]; \
    }; \
    struct __device_builtin__ cushim_last_properties { \
        int hostNumaMultinodeIpcSupported
/* clang-format on */
#endif

#ifdef __CUDACC__
/* nvcc still declares these, in its pass for the host, or only for its assembler to refuse them. */
#define __all(predicate) __cushim_dropped_all(predicate)
#define __any(predicate) __cushim_dropped_any(predicate)
#define __ballot(predicate) __cushim_dropped_ballot(predicate)
#define __shfl(...) __cushim_dropped_shfl(__VA_ARGS__)
#define __shfl_up(...) __cushim_dropped_shfl_up(__VA_ARGS__)
#define __shfl_down(...) __cushim_dropped_shfl_down(__VA_ARGS__)
#define __shfl_xor(...) __cushim_dropped_shfl_xor(__VA_ARGS__)
#endif

#endif
