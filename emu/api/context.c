/* context.c: the calling thread's state, and the API's lock. */
#include "emu/api/context.h"

#include "emu/core/sched/queue.h"

#include <pthread.h>

__thread struct cushim_api_thread cushim_api_thread;
__thread cudaError_t cushim_api_last_error;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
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

cudaError_t cushim_api_check_ordinal(int device)
{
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
    enum cushim_fault fault = cushim_gpu_fault(device);
    return fault ? cushim_api_fault_result(fault) : cudaSuccess;
}

cudaError_t cushim_api_enter(int *device)
{
    if (device)
        *device = cushim_api_thread.device;
    return cushim_api_check_usable(cushim_api_thread.device);
}

cudaError_t cushim_api_drain(int device)
{
    for (int other = 0; other < cushim_gpu_count(); other++)
        if (other != device)
            cushim_gpu_wait(other);
    return cushim_api_fault_result(cushim_gpu_wait(device));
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
    if (lock_depth == 0)
        pthread_mutex_lock(&lock);
    return lock_depth++;
}

void cushim_api_unlock(const int *held)
{
    lock_depth = *held;
    if (lock_depth == 0)
        pthread_mutex_unlock(&lock);
}
