/* cutil_inline.h: the later SDKs' names for the checks in cutil.h, and their choice of a device. */
#ifndef _CUTIL_INLINE_H_
#define _CUTIL_INLINE_H_

#include <assert.h>
#include <cutil.h>

#define cutilSafeCall CUDA_SAFE_CALL
#define cutilSafeCallNoSync CUDA_SAFE_CALL
#define cutilCheckError CUT_SAFE_CALL
#define cutilCheckMsg(message) cushim_cut_check(cudaGetLastError(), message, __FILE__, __LINE__)
#define cutilCheckMsgAndSync CUT_CHECK_ERROR
#define cutilSafeMalloc CUT_SAFE_MALLOC
#define cutilCondition CUT_CONDITION
#define cutilSafeThreadSync() CUDA_SAFE_CALL(cudaDeviceSynchronize())
#define cufftSafeCall CUFFT_SAFE_CALL
#define cutilExit CUT_EXIT
#define cutilDeviceSynchronize cudaDeviceSynchronize
#define cutilDeviceReset cudaDeviceReset

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* The device with the most multiprocessor cycles in a second. */
static __inline__ int cutGetMaxGflopsDeviceId(void)
{
    int count = 0, fastest = 0, device;
    double best = 0;
    CUDA_SAFE_CALL(cudaGetDeviceCount(&count));
    for (device = 0; device < count; device++) {
        int multiprocessors, kilohertz;
        CUDA_SAFE_CALL(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
        CUDA_SAFE_CALL(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device));
        if ((double)multiprocessors * kilohertz > best) {
            best = (double)multiprocessors * kilohertz;
            fastest = device;
        }
    }
    return fastest;
}

static __inline__ int cutilDeviceInit(int argc, char **argv)
{
    return cushim_cut_select_device(argc, (const char **)argv);
}

static __inline__ int cutilChooseCudaDevice(int argc, char **argv)
{
    int device;
    if (cutCheckCmdLineFlag(argc, (const char **)argv, "device"))
        return cutilDeviceInit(argc, argv);
    device = cutGetMaxGflopsDeviceId();
    CUDA_SAFE_CALL(cudaSetDevice(device));
    return device;
}

/* Whether the current device has at least this compute capability. */
static __inline__ int cutilCudaCapabilities(int major, int minor)
{
    struct cudaDeviceProp properties;
    int device;
    CUDA_SAFE_CALL(cudaGetDevice(&device));
    CUDA_SAFE_CALL(cudaGetDeviceProperties(&properties, device));
    return properties.major > major || (properties.major == major && properties.minor >= minor);
}

#endif
