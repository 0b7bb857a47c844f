/* lacked.c: a stub for each symbol of NVIDIA's libraries that nothing else defines. The build works out which. */
#include "emu/api/context.h"
#include "emu/core/os/report.h"

#include <cublas_api.h>
#include <cuda.h>
#include <cufft.h>
#include <curand.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <stdatomic.h>

/* What each library answers. cuRAND has no word for it, and nor have NVRTC and nvJitLink. */
#define REFUSAL_libcudart cushim_api_result(cudaErrorNotSupported)
#define REFUSAL_libcuda CUDA_ERROR_NOT_SUPPORTED
#define REFUSAL_libcublas CUBLAS_STATUS_NOT_SUPPORTED
#define REFUSAL_libcublasLt CUBLAS_STATUS_NOT_SUPPORTED
#define REFUSAL_libcufft CUFFT_NOT_SUPPORTED
#define REFUSAL_libcurand CURAND_STATUS_ARCH_MISMATCH
#define REFUSAL_libnvrtc NVRTC_ERROR_INTERNAL_ERROR
#define REFUSAL_libnvJitLink NVJITLINK_ERROR_INTERNAL

__attribute__((noinline)) static void say_once(const char *name, atomic_flag *has_said)
{
    if (!atomic_flag_test_and_set(has_said))
        cushim_report_error(NULL, "cushim lacks %s; its docs/coverage.md lists what it has", name);
}

/* Weak, because a program that needs one stub gets them all, and may have a function of its own by an old name. */
#define EXPORT(library, name)                                                                                          \
    __attribute__((weak, cold)) int lacked_##name(void) __asm__(#name);                                                \
    int lacked_##name(void)                                                                                            \
    {                                                                                                                  \
        static atomic_flag has_said = ATOMIC_FLAG_INIT;                                                                \
        say_once(#name, &has_said);                                                                                    \
        return REFUSAL_##library;                                                                                      \
    }
#include "emu/exports/lacked.inc"
