/* lifetime.c: the beginning and the end of a context. */
#include "emu/api/lifetime.h"

#include "emu/api/array.h"
#include "emu/api/event.h"
#include "emu/api/managed.h"
#include "emu/api/memory_pool.h"
#include "emu/api/module.h"
#include "emu/api/stream.h"
#include "emu/api/texture_object.h"
#include "emu/core/memory/reach.h"
#include "emu/core/module/tenant.h"
#include "emu/core/module/variables.h"

#include <stdatomic.h>
#include <stdlib.h>

/* After a fault a GPU starts no context, even if the one that met it is gone. */
static cudaError_t check_start(int device)
{
    cudaError_t lost = cushim_api_devices[device].lost;
    return lost ? lost : cushim_api_check_usable(device);
}

cudaError_t cushim_api_context_create(struct CUctx_st **out, int device, unsigned flags)
{
    cudaError_t err = check_start(device);
    if (err)
        return err;
    struct CUctx_st *context = malloc(sizeof *context), *primary = cushim_api_primary(device);
    if (!context)
        return cudaErrorMemoryAllocation;
    CUSHIM_API_LOCKED;
    *context = (struct CUctx_st){.device = device, .flags = flags, .users = 1};
    err = cushim_api_activate(context);
    if (err) {
        free(context);
        return err;
    }
    context->next = primary->next;
    *out = primary->next = context;
    return cudaSuccess;
}

cudaError_t cushim_api_context_retain(struct CUctx_st *context)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = context->is_active ? cudaSuccess : check_start(context->device);
    if (!err)
        err = cushim_api_activate(context);
    context->users += !err;
    return err;
}

/* Fails if it was to end for want of users, and has found one since. */
static bool begin_ending(struct CUctx_st *context, bool only_if_unused, bool *was_active)
{
    CUSHIM_API_LOCKED;
    cushim_api_await_ending(context->device);
    if (only_if_unused && context->users)
        return false;
    cushim_api_devices[context->device].is_ending_context = true;
    context->users -= context->has_runtime && context->users;
    context->has_runtime = false;
    *was_active = atomic_exchange(&context->is_active, false);
    context->flags = 0;
    context->cache_config = cudaFuncCachePreferNone;
    return true;
}

static void free_memory(const struct CUctx_st *context)
{
    for (struct cushim_allocation each = {.address = NULL}; cushim_heap_next(each.address, &each);) {
        if (each.context != context)
            continue;
        if (each.kind == CUSHIM_MEMORY_MANAGED)
            cushim_api_advice_forget(each.address);
        cushim_heap_free(each.address);
    }
}

static void reset_device(int device)
{
    enum cushim_fault fault = cushim_gpu_wait(device);
    if (fault) {
        cudaError_t last = cushim_api_last_error;
        cushim_api_devices[device].lost = cushim_api_fault_result(fault);
        cushim_api_last_error = last;
    }
    cushim_api_pools_reset(device);
    cushim_api_advice_reset(device);
    cushim_gpu_reset(device);
    cushim_peers[device] = 0;
    for (int other = 0; other < cushim_gpu_count(); other++)
        cushim_peers[other] &= ~(1U << device);
}

static void vacate(const struct CUctx_st *context)
{
    cushim_api_streams_reset(context);
    /* Resetting the device will restore its first tenant's. */
    if (context->tenant != context->device || cushim_api_any_context(context->device))
        cushim_variables_reset_tenant(context->tenant);
    cushim_tenant_close(context->tenant);
}

static cudaError_t end(struct CUctx_st *context, bool only_if_unused)
{
    if (cushim_api_thread.in_host_function)
        return cushim_api_result(cudaErrorNotPermitted);
    if (context->is_active)
        cushim_tenant_wait(context->tenant);
    bool was_active;
    if (!begin_ending(context, only_if_unused, &was_active))
        return cudaSuccess;
    /* Otherwise its tenant may be another context's by now. */
    if (was_active)
        vacate(context);
    cushim_api_events_reset(context);
    cushim_texture_objects_reset(context);
    cushim_arrays_reset(context);
    cushim_api_modules_reset(context);
    if (cushim_api_any_context(context->device))
        free_memory(context);
    else
        reset_device(context->device);
    CUSHIM_API_LOCKED;
    cushim_api_finish_ending(context->device);
    return cudaSuccess;
}

cudaError_t cushim_api_context_end(struct CUctx_st *context)
{
    return end(context, false);
}

static cudaError_t drop_user(struct CUctx_st *context, bool *was_last)
{
    CUSHIM_API_LOCKED;
    if (context->users == 0)
        return cudaErrorDeviceUninitialized;
    *was_last = --context->users == 0;
    return cudaSuccess;
}

cudaError_t cushim_api_context_release(struct CUctx_st *context)
{
    bool was_last = false;
    cudaError_t err = drop_user(context, &was_last);
    return was_last ? end(context, true) : err;
}
