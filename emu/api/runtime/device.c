/* device.c: choosing, configuring, waiting for and resetting a device. */
#include "emu/api/array.h"
#include "emu/api/context.h"
#include "emu/api/event.h"
#include "emu/api/graph/capture.h"
#include "emu/api/managed.h"
#include "emu/api/memory_pool.h"
#include "emu/api/stream.h"
#include "emu/api/texture_object.h"
#include "emu/core/memory/reach.h"

cudaError_t cudaGetDeviceCount(int *count)
{
    if (!count)
        return cushim_api_result(cudaErrorInvalidValue);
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
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    cushim_api_thread.device = device;
    return cushim_api_devices[device].lost ? cushim_api_result(cudaErrorDevicesUnavailable) : cudaSuccess;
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

static cudaError_t set_flags(int device, unsigned flags)
{
    unsigned schedule = flags & cudaDeviceScheduleMask;
    if ((flags & ~cudaDeviceMask) || (schedule & (schedule - 1)))
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_devices[device].flags = schedule | (flags & (cudaDeviceLmemResizeToMax | cudaDeviceSyncMemops));
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return set_flags(cushim_api_thread.device, flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    if (!flags)
        return cushim_api_result(cudaErrorInvalidValue);
    *flags = cushim_api_devices[cushim_api_thread.device].flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    return flags & cudaInitDeviceFlagsAreValid ? set_flags(device, device_flags) : cudaSuccess;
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

cudaError_t cudaDeviceReset(void)
{
    if (cushim_api_thread.in_host_function)
        return cushim_api_result(cudaErrorNotPermitted);
    int device = cushim_api_thread.device;
    struct cushim_api_device *state = &cushim_api_devices[device];
    if (cushim_gpu_wait(device) != CUSHIM_FAULT_NONE)
        state->lost = true;

    cushim_api_streams_reset(device);
    cushim_api_events_reset(device);
    cushim_api_pools_reset(device);
    cushim_api_advice_reset(device);
    cushim_texture_objects_reset(device);
    cushim_arrays_reset(device);
    cushim_gpu_reset(device);

    state->flags = 0;
    state->cache_config = cudaFuncCachePreferNone;
    cushim_peers[device] = 0;
    for (int other = 0; other < cushim_gpu_count(); other++)
        cushim_peers[other] &= ~(1U << device);
    return cudaSuccess;
}
