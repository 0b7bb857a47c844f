/* context.c: each thread's stack of contexts, and the calls that make, end, describe and configure one. */
#include "emu/api/driver/driver.h"
#include "emu/api/lifetime.h"
#include "emu/support/list.h"

enum { API_VERSION = 3020 };

/* The stack */

static __thread LIST(CUcontext) beneath_top;

static cudaError_t push(CUcontext context)
{
    if (cushim_api_thread.context && !TRY_APPEND(&beneath_top, cushim_api_thread.context))
        return cudaErrorMemoryAllocation;
    cushim_api_switch(context);
    return cudaSuccess;
}

static CUcontext pop(void)
{
    CUcontext top = cushim_api_switch(beneath_top.count ? beneath_top.items[--beneath_top.count] : NULL);
    if (beneath_top.count == 0)
        CLEAR(&beneath_top);
    return top;
}

FORWARD(cuCtxPushCurrent_v2, (CUcontext context), IF_VALID(context, push(context)))
FIRST_AS_SECOND(cuCtxPushCurrent)

cudaError_t cushim_cuCtxPopCurrent_v2(CUcontext *context)
{
    CUcontext top = pop();
    if (context)
        *context = top;
    return top ? cudaSuccess : cudaErrorDeviceUninitialized;
}
FIRST_AS_SECOND(cuCtxPopCurrent)

cudaError_t cushim_cuCtxSetCurrent(CUcontext context)
{
    if (context)
        cushim_api_switch(context);
    else
        pop();
    return cudaSuccess;
}

cudaError_t cushim_cuCtxGetCurrent(CUcontext *context)
{
    if (context)
        *context = cushim_api_thread.context;
    return cushim_api_require(context);
}

cudaError_t cushim_driver_find_context(CUcontext *context)
{
    if (!*context)
        *context = cushim_api_thread.context;
    if (!*context)
        return cudaErrorDeviceUninitialized;
    return (*context)->is_active ? cudaSuccess : cudaErrorContextIsDestroyed;
}

/* Contexts of the program's own */

static bool are_flags(unsigned flags)
{
    unsigned schedule = flags & CU_CTX_SCHED_MASK;
    return flags <= CU_CTX_FLAGS_MASK && !(schedule & (schedule - 1));
}

cudaError_t cushim_cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    cudaError_t err = IF_VALID(context && are_flags(flags), cushim_api_check_ordinal(device));
    if (!err)
        err = cushim_api_context_create(context, device, flags);
    return err ? err : push(*context);
}

/* A GPU gives a context some of its multiprocessors only under MPS. */
cudaError_t cushim_cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count, unsigned flags,
                                  CUdevice device)
{
    return affinities && count > 0 ? cudaErrorUnsupportedExecAffinity : cushim_cuCtxCreate_v2(context, flags, device);
}

cudaError_t cushim_cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *params, unsigned flags, CUdevice device)
{
    if (!params)
        return cushim_cuCtxCreate_v2(context, flags, device);
    return params->cigParams ? cudaErrorNotSupported
                             : cushim_cuCtxCreate_v3(context, params->execAffinityParams, params->numExecAffinityParams,
                                                     flags, device);
}

static cudaError_t end_by(cudaError_t (*end)(CUcontext context), CUcontext context)
{
    if (!context)
        return cudaErrorInvalidValue;
    cudaError_t err =
        context->is_primary ? cudaErrorDeviceUninitialized : AFTER(cushim_driver_find_context(&context), end(context));
    if (!err && !context->is_active && context == cushim_api_thread.context)
        pop();
    return err;
}

FORWARD(cuCtxDestroy_v2, (CUcontext context), end_by(cushim_api_context_end, context))
FIRST_AS_SECOND(cuCtxDestroy)
FORWARD(cuCtxDetach, (CUcontext context),
        context == cushim_api_thread.context ? end_by(cushim_api_context_release, context)
                                             : cudaErrorDeviceUninitialized)

cudaError_t cushim_cuCtxAttach(CUcontext *context, unsigned flags)
{
    cudaError_t err = IN_CONTEXT(cushim_api_require(context && flags == 0));
    return err ? err : cushim_api_context_retain(*context = cushim_api_thread.context);
}

/* Primary contexts */

cudaError_t cushim_cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    cudaError_t err = IF_VALID(context, cushim_api_check_ordinal(device));
    if (!err)
        err = cushim_api_context_retain(cushim_api_primary(device));
    if (!err)
        *context = cushim_api_primary(device);
    return err;
}

FORWARD(cuDevicePrimaryCtxRelease_v2, (CUdevice device),
        AFTER(cushim_api_check_ordinal(device), cushim_api_context_release(cushim_api_primary(device))))
FIRST_AS_SECOND(cuDevicePrimaryCtxRelease)
FORWARD(cuDevicePrimaryCtxReset_v2, (CUdevice device),
        AFTER(cushim_api_check_ordinal(device), cushim_api_context_end(cushim_api_primary(device))))
FIRST_AS_SECOND(cuDevicePrimaryCtxReset)

/* Whether it maps the host's memory was settled when it was made. */
static cudaError_t set_flags(CUcontext context, unsigned flags)
{
    if (!are_flags(flags) || flags & CU_CTX_MAP_HOST)
        return cudaErrorInvalidValue;
    context->flags = flags | (context->flags & CU_CTX_MAP_HOST);
    return cudaSuccess;
}

FORWARD(cuDevicePrimaryCtxSetFlags_v2, (CUdevice device, unsigned flags),
        AFTER(cushim_api_check_ordinal(device), set_flags(cushim_api_primary(device), flags)))
FIRST_AS_SECOND(cuDevicePrimaryCtxSetFlags)

cudaError_t cushim_cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active)
{
    cudaError_t err = IF_VALID(flags && is_active, cushim_api_check_ordinal(device));
    if (err)
        return err;
    CUcontext primary = cushim_api_primary(device);
    *flags = primary->flags;
    *is_active = primary->is_active;
    return cudaSuccess;
}

/* What any context says of itself */

cudaError_t cushim_cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    if (!device)
        return cudaErrorInvalidValue;
    if (!context && !(context = cushim_api_thread.context))
        return cudaErrorDeviceUninitialized;
    *device = context->device;
    return cudaSuccess;
}

FORWARD(cuCtxGetDevice, (CUdevice * device), cushim_cuCtxGetDevice_v2(device, NULL))

cudaError_t cushim_cuCtxGetId(CUcontext context, unsigned long long *id)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = IF_VALID(id, cushim_driver_find_context(&context));
    if (!err)
        *id = context->id;
    return err;
}

cudaError_t cushim_cuCtxGetApiVersion(CUcontext context, unsigned *version)
{
    cudaError_t err = AFTER(cushim_driver_find_context(&context), cushim_api_require(version));
    if (!err)
        *version = API_VERSION;
    return err;
}

cudaError_t cushim_cuCtxGetFlags(unsigned *flags)
{
    CUcontext context = NULL;
    cudaError_t err = IF_VALID(flags, cushim_driver_find_context(&context));
    if (!err)
        *flags = cushim_api_context_flags(context);
    return err;
}

cudaError_t cushim_cuCtxSetFlags(unsigned flags)
{
    CUcontext context = NULL;
    return AFTER(cushim_driver_find_context(&context), set_flags(context, flags & ~(unsigned)CU_CTX_MAP_HOST));
}

FORWARD(cuCtxSetLimit, (CUlimit limit, size_t value), cushim_call_device_set_limit((enum cudaLimit)limit, value))
FORWARD(cuCtxGetLimit, (size_t *value, CUlimit limit), cushim_call_device_get_limit(value, (enum cudaLimit)limit))
FORWARD(cuCtxSetCacheConfig, (CUfunc_cache config), cushim_call_device_set_cache_config((enum cudaFuncCache)config))
FORWARD(cuCtxGetCacheConfig, (CUfunc_cache * config), cushim_call_device_get_cache_config((enum cudaFuncCache *)config))
FORWARD(cuCtxSetSharedMemConfig, (CUsharedconfig config),
        cushim_call_device_set_shared_mem_config((enum cudaSharedMemConfig)config))
FORWARD(cuCtxGetSharedMemConfig, (CUsharedconfig * config),
        cushim_call_device_get_shared_mem_config((enum cudaSharedMemConfig *)config))
FORWARD(cuCtxGetStreamPriorityRange, (int *least, int *greatest),
        cushim_call_device_get_stream_priority_range(least, greatest))
FORWARD(cuCtxResetPersistingL2Cache, (void), cushim_api_enter(NULL))
FORWARD(cuProfilerStart, (void), cushim_api_enter(NULL))
FORWARD(cuProfilerStop, (void), cushim_api_enter(NULL))

/* Waiting, and peers */

FORWARD(cuCtxSynchronize, (void), cushim_call_device_synchronize())

cudaError_t cushim_cuCtxSynchronize_v2(CUcontext context)
{
    cudaError_t err = cushim_driver_find_context(&context);
    if (err)
        return err;
    CUSHIM_DRIVER_WITHIN(context);
    return cushim_call_device_synchronize();
}

FORWARD(cuCtxEnablePeerAccess, (CUcontext peer, unsigned flags),
        peer && peer->is_active ? cushim_call_device_enable_peer_access(peer->device, flags)
                                : cudaErrorDeviceUninitialized)
FORWARD(cuCtxDisablePeerAccess, (CUcontext peer),
        peer && peer->is_active ? cushim_call_device_disable_peer_access(peer->device) : cudaErrorDeviceUninitialized)
