/* context.h: what every call starts from: the calling thread's state, the devices' state, and the API's lock. */
#ifndef CUSHIM_API_CONTEXT_H
#define CUSHIM_API_CONTEXT_H

#include "emu/core/exec/gpu.h"

#include <cuda_runtime_api.h>

struct cushim_api_thread {
    int device;
    bool in_host_function;   /* from which CUDA permits no calls */
    bool per_thread_default; /* stream 0 is cudaStreamPerThread during this call */
    enum cudaStreamCaptureMode capture_mode;
};

extern __thread struct cushim_api_thread cushim_api_thread;

/* An error is recorded where it arises, so whatever function of emu/api returns one has recorded it already. */
extern __thread cudaError_t cushim_api_last_error;

/* Records `err` unless it is cudaSuccess, and returns it. */
static inline cudaError_t cushim_api_result(cudaError_t err)
{
    if (err)
        cushim_api_last_error = err;
    return err;
}

/* The same for a device's fault. */
cudaError_t cushim_api_fault_result(enum cushim_fault fault);

/* The same for a step that fails only when the host is out of memory. */
static inline cudaError_t cushim_api_memory_result(bool succeeded)
{
    return succeeded ? cudaSuccess : cushim_api_result(cudaErrorMemoryAllocation);
}

/* The same for a condition on the arguments. */
static inline cudaError_t cushim_api_require(bool valid)
{
    return valid ? cudaSuccess : cushim_api_result(cudaErrorInvalidValue);
}

/* What a reset returns to zero. */
struct cushim_api_device {
    _Atomic unsigned flags;
    _Atomic enum cudaFuncCache cache_config;
    _Atomic bool lost; /* it was reset after a fault, which a GPU does not recover from within a process */
};

extern struct cushim_api_device cushim_api_devices[CUSHIM_MAX_DEVICES];

/* Whether a device of this number exists. */
cudaError_t cushim_api_check_ordinal(int device);
cudaError_t cushim_api_check_pair(int device, int peer);
/* Whether this thread may give the device work: fails with its sticky error. */
cudaError_t cushim_api_check_usable(int device);
/* The same for the current device, whose number it also gives unless `device` is null. */
cudaError_t cushim_api_enter(int *device);

/* Waits until no work can still be using memory of `device`, and returns that device's sticky error. */
cudaError_t cushim_api_drain(int device);

/* Calls a program's function, which may not call CUDA. */
void cushim_api_call_host(cudaHostFn_t function, void *data);

/* Holds the API's one lock to the end of the scope; a thread may take it again. It guards handles, events, pools,
 * captures and graphs. Launches and copies outside a capture never take it. Do not wait or submit while holding it. */
#define CUSHIM_API_LOCKED const int held __attribute__((cleanup(cushim_api_unlock), unused)) = cushim_api_lock()

int cushim_api_lock(void);
void cushim_api_unlock(const int *held);

#endif
