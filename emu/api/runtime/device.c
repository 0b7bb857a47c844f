/* device.c: choosing, configuring and resetting a device, by its primary context. */
#include "emu/api/context.h"
#include "emu/api/lifetime.h"

cudaError_t cudaGetDeviceCount(int *count)
{
    if (!count)
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_is_initialized = true;
    *count = cushim_gpu_count();
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    if (cushim_api_thread.in_host_function)
        return cushim_api_result(cudaErrorNotPermitted);
    if (!device)
        return cushim_api_result(cudaErrorInvalidValue);
    *device = cushim_api_thread.device;
    return cushim_api_check_ordinal(*device);
}

cudaError_t cudaSetDevice(int device)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    struct CUctx_st *primary = cushim_api_primary(device);
    cushim_api_switch(primary);
    return cushim_api_attach_runtime(primary);
}

/* All devices are alike, so the first is as good a match as any. */
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    if (!device || !wanted)
        return cushim_api_result(cudaErrorInvalidValue);
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetValidDevices(int *devices, int count)
{
    cudaError_t err = cushim_api_require(count == 0 || (devices && count > 0 && count <= cushim_gpu_count()));
    for (int i = 0; !err && i < count; i++)
        err = cushim_api_check_ordinal(devices[i]);
    return err || count == 0 ? err : cudaSetDevice(devices[0]);
}

static struct CUctx_st *current_or_primary(void)
{
    return cushim_api_thread.context ? cushim_api_thread.context : cushim_api_primary(cushim_api_thread.device);
}

static cudaError_t set_flags(struct CUctx_st *context, unsigned flags)
{
    unsigned schedule = flags & cudaDeviceScheduleMask;
    if ((flags & ~cudaDeviceMask) || (schedule & (schedule - 1)))
        return cushim_api_result(cudaErrorInvalidValue);
    context->flags = schedule | (flags & (cudaDeviceLmemResizeToMax | cudaDeviceSyncMemops));
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return set_flags(current_or_primary(), flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    if (!flags)
        return cushim_api_result(cudaErrorInvalidValue);
    *flags = cushim_api_context_flags(current_or_primary());
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    struct CUctx_st *primary = cushim_api_primary(device);
    if (flags & cudaInitDeviceFlagsAreValid)
        err = set_flags(primary, device_flags);
    return err ? err : cushim_api_attach_runtime(primary);
}

cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return cushim_api_enter(NULL);
}

cudaError_t cudaProfilerStart(void)
{
    return cushim_api_enter(NULL);
}

cudaError_t cudaProfilerStop(void)
{
    return cushim_api_enter(NULL);
}

/* It leaves a context that the program created. */
cudaError_t cudaDeviceReset(void)
{
    struct CUctx_st *context = current_or_primary();
    return context->is_primary ? cushim_api_context_end(context) : cudaSuccess;
}
