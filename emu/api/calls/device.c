/* device.c: configures and waits for the current device. */
#include "emu/api/calls/calls.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory_pool.h"

cudaError_t cushim_call_device_set_cache_config(enum cudaFuncCache config)
{
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (err)
        return err;
    if ((unsigned)config > cudaFuncCachePreferEqual)
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_devices[device].cache_config = config;
    return cudaSuccess;
}

cudaError_t cushim_call_device_get_cache_config(enum cudaFuncCache *config)
{
    if (!config)
        return cushim_api_result(cudaErrorInvalidValue);
    *config = cushim_api_devices[cushim_api_thread.device].cache_config;
    return cushim_api_enter(NULL);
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
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (err)
        return err;
    err = cushim_api_capture_check_device(device);
    if (err)
        return err;
    return cushim_api_synchronized(cushim_gpu_wait(device));
}
