/* context.c: the calling thread's state and context, and the API's lock. */
#include "emu/api/context.h"

#include "emu/core/module/tenant.h"
#include "emu/core/sched/process.h"
#include "emu/core/sched/queue.h"

#include <pthread.h>

__thread struct cushim_api_thread cushim_api_thread;
__thread cudaError_t cushim_api_last_error;
_Atomic bool cushim_api_is_initialized;

static unsigned long long last_context_id; /* under the lock */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_ended = PTHREAD_COND_INITIALIZER;
static __thread int lock_depth;

cudaError_t cushim_api_fault_result(enum cushim_fault fault)
{
    switch (fault) {
    case CUSHIM_FAULT_NONE:
        return cudaSuccess;
    case CUSHIM_FAULT_ASSERT:
        return cushim_api_result(cudaErrorAssert);
    case CUSHIM_FAULT_ADDRESS:
    case CUSHIM_FAULT_STACK_OVERFLOW:
        return cushim_api_result(cudaErrorIllegalAddress);
    case CUSHIM_FAULT_MISALIGNED:
        return cushim_api_result(cudaErrorMisalignedAddress);
    case CUSHIM_FAULT_INSTRUCTION:
        return cushim_api_result(cudaErrorIllegalInstruction);
    case CUSHIM_FAULT_TIMEOUT:
        return cushim_api_result(cudaErrorLaunchTimeout);
    case CUSHIM_FAULT_RESOURCES:
        return cushim_api_result(cudaErrorLaunchOutOfResources);
    case CUSHIM_FAULT_FORKED:
        return cushim_api_result(cudaErrorInitializationError);
    case CUSHIM_FAULT_TRAP:
    case CUSHIM_FAULT_DEADLOCK:
        break;
    }
    return cushim_api_result(cudaErrorLaunchFailure);
}

struct CUctx_st *cushim_api_primary(int device)
{
    CUSHIM_API_LOCKED;
    struct CUctx_st *primary = &cushim_api_devices[device].primary;
    if (!primary->is_primary) {
        primary->tenant = primary->device = device;
        primary->is_primary = true;
    }
    return primary;
}

struct CUctx_st *cushim_api_any_context(int device)
{
    struct CUctx_st *context = &cushim_api_devices[device].primary;
    if (context->is_active)
        return context;
    CUSHIM_API_LOCKED;
    while (context && !context->is_active)
        context = context->next;
    return context;
}

void cushim_api_await_ending(int device)
{
    while (cushim_api_devices[device].is_ending_context)
        pthread_cond_wait(&has_ended, &lock);
}

void cushim_api_finish_ending(int device)
{
    cushim_api_devices[device].is_ending_context = false;
    pthread_cond_broadcast(&has_ended);
}

static int find_tenant(int device)
{
    for (const struct CUctx_st *each = cushim_api_primary(device); each; each = each->next)
        if (each->is_active && each->tenant == device)
            return cushim_tenant_open(device);
    return device;
}

cudaError_t cushim_api_activate(struct CUctx_st *context)
{
    if (!context->is_active)
        cushim_api_await_ending(context->device);
    if (context->is_active)
        return cudaSuccess;
    int tenant = find_tenant(context->device);
    if (tenant < 0)
        return cushim_api_result(cudaErrorMemoryAllocation);
    context->tenant = tenant;
    context->id = ++last_context_id;
    /* Another context may have lowered the device's limits. */
    for (enum cushim_limit limit = 0; limit < CUSHIM_LIMIT_COUNT; limit++)
        if (cushim_gpu_limit(context->device, limit) < (context->limits[limit] = cushim_default_limits[limit]))
            cushim_gpu_set_limit(context->device, limit, context->limits[limit]);
    context->is_active = true;
    return cudaSuccess;
}

cudaError_t cushim_api_attach_runtime(struct CUctx_st *context)
{
    if (context->has_runtime)
        return cudaSuccess;
    CUSHIM_API_LOCKED;
    cushim_api_is_initialized = true;
    if (cushim_api_devices[context->device].lost)
        return cushim_api_result(cudaErrorDevicesUnavailable);
    if (!context->is_primary && !context->is_active)
        return cushim_api_result(cudaErrorDeviceUninitialized);
    cudaError_t err = cushim_api_activate(context);
    if (err)
        return err;
    context->users += context->is_primary && !context->has_runtime;
    context->has_runtime = true;
    return cudaSuccess;
}

cudaError_t cushim_api_check_ordinal(int device)
{
    if (!cushim_api_is_initialized)
        cushim_api_is_initialized = true;
    return device >= 0 && device < cushim_gpu_count() ? cudaSuccess : cushim_api_result(cudaErrorInvalidDevice);
}

cudaError_t cushim_api_check_pair(int device, int peer)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    return err ? err : cushim_api_check_ordinal(peer);
}

cudaError_t cushim_api_check_usable(int device)
{
    if (cushim_api_thread.in_host_function)
        return cushim_api_result(cudaErrorNotPermitted);
    if (cushim_api_devices[device].lost)
        return cushim_api_result(cudaErrorDevicesUnavailable);
    /* The runtime gives a thread a context even for a call on a handle. */
    if (!cushim_api_thread.context && !cushim_api_thread.in_driver_call && device == cushim_api_thread.device) {
        cushim_api_switch(cushim_api_primary(device));
        cushim_api_attach_runtime(cushim_api_thread.context);
    }
    enum cushim_fault fault = cushim_gpu_fault(device);
    return fault ? cushim_api_fault_result(fault) : cudaSuccess;
}

static cudaError_t check_context(void)
{
    struct CUctx_st *context = cushim_api_thread.context;
    if (cushim_api_thread.in_host_function)
        return cushim_api_result(cudaErrorNotPermitted);
    if (cushim_api_thread.in_driver_call && !context)
        return cudaErrorDeviceUninitialized;
    if (cushim_api_thread.in_driver_call)
        return context->is_active ? cudaSuccess : cudaErrorContextIsDestroyed;
    if (!context)
        cushim_api_switch(context = cushim_api_primary(cushim_api_thread.device));
    return cushim_api_attach_runtime(context);
}

cudaError_t cushim_api_enter(int *device)
{
    if (device)
        *device = cushim_api_thread.device;
    const struct CUctx_st *context = cushim_api_thread.context;
    cudaError_t err = context && context->has_runtime ? cudaSuccess : check_context();
    return err ? err : cushim_api_check_usable(cushim_api_thread.device);
}

cudaError_t cushim_api_enter_with_handle(void)
{
    return cushim_api_thread.in_driver_call ? cushim_api_check_usable(cushim_api_thread.device)
                                            : cushim_api_enter(NULL);
}

cudaError_t cushim_api_drain(int device, const struct CUctx_st *owner)
{
    for (int other = 0; other < cushim_gpu_count(); other++)
        if (other != device)
            cushim_gpu_wait(other);
    const struct CUctx_st *current = cushim_api_thread.context;
    if (owner && current && current != owner && current->is_active)
        cushim_tenant_wait(current->tenant);
    return cushim_api_fault_result(owner ? cushim_tenant_wait(owner->tenant) : cushim_gpu_wait(device));
}

void cushim_api_call_host(cudaHostFn_t function, void *data)
{
    bool before = cushim_api_thread.in_host_function;
    cushim_api_thread.in_host_function = true;
    function(data);
    cushim_api_thread.in_host_function = before;
}

int cushim_api_lock(void)
{
    if (lock_depth == 0) {
        cushim_process_prepare();
        pthread_mutex_lock(&lock);
    }
    return lock_depth++;
}

void cushim_api_unlock(const int *held)
{
    lock_depth = *held;
    if (lock_depth == 0)
        pthread_mutex_unlock(&lock);
}
