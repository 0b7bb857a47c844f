/* context.h: what every call starts from: the calling thread's state, the devices' state, and the API's lock. */
#ifndef CUSHIM_API_CONTEXT_H
#define CUSHIM_API_CONTEXT_H

#include "emu/api/error.h"
#include "emu/core/os/settings.h"

struct cushim_api_thread {
    int device;
    bool in_host_function;   /* from which CUDA permits no calls */
    bool per_thread_default; /* stream 0 is cudaStreamPerThread during this call */
    enum cudaStreamCaptureMode capture_mode;
};

extern __thread struct cushim_api_thread cushim_api_thread;

/* What a reset returns to zero. */
struct cushim_api_device {
    _Atomic unsigned flags;
    _Atomic enum cudaFuncCache cache_config;
    _Atomic bool lost; /* it was reset after a fault, which a GPU does not recover from within a process */
};

extern struct cushim_api_device cushim_api_devices[CUSHIM_MAX_DEVICES];

/* Whether a device of this number exists. */
cudaError_t cushim_api_check_ordinal(int device);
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
