/* device.c: configures and waits for the current context. */
#include "emu/api/calls/calls.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory_pool.h"

cudaError_t cushim_call_device_set_cache_config(enum cudaFuncCache config)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    if ((unsigned)config > cudaFuncCachePreferEqual)
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_thread.context->cache_config = config;
    return cudaSuccess;
}

cudaError_t cushim_call_device_get_cache_config(enum cudaFuncCache *config)
{
    cudaError_t err = config ? cushim_api_enter(NULL) : cushim_api_result(cudaErrorInvalidValue);
    if (!err)
        *config = cushim_api_thread.context->cache_config;
    return err;
}

/* An H100's banks are four bytes wide whatever is asked for. */
cudaError_t cushim_call_device_set_shared_mem_config(enum cudaSharedMemConfig config)
{
    return (unsigned)config > cudaSharedMemBankSizeEightByte ? cushim_api_result(cudaErrorInvalidValue)
                                                             : cushim_api_enter(NULL);
}

cudaError_t cushim_call_device_get_shared_mem_config(enum cudaSharedMemConfig *config)
{
    if (!config)
        return cushim_api_result(cudaErrorInvalidValue);
    *config = cudaSharedMemBankSizeFourByte;
    return cushim_api_enter(NULL);
}

cudaError_t cushim_call_device_synchronize(void)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    int tenant = cushim_api_thread.context->tenant;
    err = cushim_api_capture_check_context(tenant);
    return err ? err : cushim_api_synchronized(cushim_tenant_wait(tenant));
}
