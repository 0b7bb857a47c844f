/* cutil_checks.h: macros that end the program when a call fails. The first SDKs checked only in debug builds; these
 * always do. */
#ifndef CUSHIM_COMPAT_CUTIL_CHECKS_H
#define CUSHIM_COMPAT_CUTIL_CHECKS_H

#include <cushim/compat/cutil_arguments.h>

static __inline__ void cushim_cut_require(int holds, const char *what, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: error: %s failed\n", file, line, what);
        exit(EXIT_FAILURE);
    }
}

static __inline__ void cushim_cut_check(cudaError_t error, const char *what, const char *file, int line)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s:%d: error: %s: %s\n", file, line, what, cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

static __inline__ void cushim_cut_check_launch(const char *what, const char *file, int line)
{
    cushim_cut_check(cudaGetLastError(), what, file, line);
    cushim_cut_check(cudaDeviceSynchronize(), what, file, line);
}

#define CUDA_SAFE_CALL(call) cushim_cut_check(call, #call, __FILE__, __LINE__)
#define CUDA_SAFE_CALL_NO_SYNC CUDA_SAFE_CALL
#define CUDA_SAFE_THREAD_SYNC() CUDA_SAFE_CALL(cudaDeviceSynchronize())
#define CUT_CHECK_ERROR(message) cushim_cut_check_launch(message, __FILE__, __LINE__)
#define CUT_SAFE_CALL(call) cushim_cut_require((call) == CUTTrue, #call, __FILE__, __LINE__)
#define CUT_SAFE_MALLOC(call) cushim_cut_require((call) != 0, #call, __FILE__, __LINE__)
#define CUT_CONDITION(condition) cushim_cut_require(!!(condition), #condition, __FILE__, __LINE__)
#define CUFFT_SAFE_CALL(call) cushim_cut_require((call) == 0, #call, __FILE__, __LINE__)

/* These told of bank conflicts under -deviceemu; now they only index. */
#define CUT_BANK_CHECKER(array, index) array[index]
#define cutilBankChecker CUT_BANK_CHECKER

/* Takes the device that -device=N names, or the first, and names it unless -quiet is given. */
static __inline__ int cushim_cut_select_device(int argc, const char **argv)
{
    struct cudaDeviceProp properties;
    int device = 0;
    cutGetCmdLineArgumenti(argc, argv, "device", &device);
    CUDA_SAFE_CALL(cudaGetDeviceProperties(&properties, device));
    CUDA_SAFE_CALL(cudaSetDevice(device));
    if (!cutCheckCmdLineFlag(argc, argv, "quiet"))
        fprintf(stderr, "Using device %d: %s\n", device, properties.name);
    return device;
}

/* CUT_DEVICE_INIT took no arguments before CUDA 2.0, and argc and argv after. */
#define CUSHIM_CUT_DEVICE_INIT(argc, argv, ...) cushim_cut_select_device(argc + 0, (const char **)argv)
#define CUT_DEVICE_INIT(...) CUSHIM_CUT_DEVICE_INIT(__VA_ARGS__, 0, 0)
#define CUT_CHECK_DEVICE() CUT_DEVICE_INIT()

/* The SDK waited for the Enter key here, to keep a window open. */
#define CUT_EXIT(argc, argv) exit(EXIT_SUCCESS)

#endif
