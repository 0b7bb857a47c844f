/* entry_point.c: the driver's functions, for programs that link only the runtime. */
#include "emu/api/context.h"

#include <cuda.h>

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **address, unsigned version,
                                             unsigned long long flags, enum cudaDriverEntryPointQueryResult *status)
{
    cushim_api_is_initialized = true;
    if (flags == cudaEnableDefault && cushim_api_thread.per_thread_default)
        flags = cudaEnablePerThreadDefaultStream;
    return cushim_api_require(cuGetProcAddress_v2(name, address, (int)version, flags,
                                                  (CUdriverProcAddressQueryResult *)status) == CUDA_SUCCESS);
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **address, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status)
{
    return cudaGetDriverEntryPointByVersion(name, address, CUDART_VERSION, flags, status);
}
