/* removed.c: calls that CUDA 13 removed, for C files that call them with no declaration. The headers of runtime/compat
 * serve the rest. They are weak, as a program may have bridged the gap itself. */
#include <cuda_runtime_api.h>

#define REMOVED(name, parameters, call)                                                                                \
    __attribute__((weak)) cudaError_t name parameters;                                                                 \
    cudaError_t name parameters                                                                                        \
    {                                                                                                                  \
        return call;                                                                                                   \
    }

REMOVED(cudaThreadSynchronize, (void), cudaDeviceSynchronize())
REMOVED(cudaThreadExit, (void), cudaDeviceReset())
