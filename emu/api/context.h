/* context.h: what every call starts from: the calling thread's state, its context, and the API's lock. */
#ifndef CUSHIM_API_CONTEXT_H
#define CUSHIM_API_CONTEXT_H

#include "emu/core/exec/gpu.h"

#include <cuda_runtime_api.h>

/* For cuda.h: here each of the driver's names means the very symbol. */
#define CUSHIM_INSIDE_DRIVER

/* A context owns what was made while it was current, and is a tenant of its device while it is active. One that is
 * destroyed keeps its memory, since other threads may have it current. */
struct CUctx_st {
    int device;
    _Atomic int tenant;
    bool is_primary;
    _Atomic bool is_active;
    _Atomic bool has_runtime; /* which is then one of the users of a primary one */
    _Atomic unsigned flags;
    _Atomic enum cudaFuncCache cache_config;
    /* The API's lock guards the rest. */
    unsigned users;
    unsigned long long id;
    size_t limits[CUSHIM_LIMIT_COUNT];
    struct CUctx_st *next; /* of the device */
};

struct cushim_api_thread {
    struct CUctx_st *context; /* the top of its stack, or null */
    int device;               /* of that, or of the last that it had */
    bool in_driver_call;
    bool in_host_function;   /* from which CUDA permits no calls */
    bool per_thread_default; /* stream 0 is cudaStreamPerThread during this call */
    enum cudaStreamCaptureMode capture_mode;
};

extern __thread struct cushim_api_thread cushim_api_thread;

/* An error is recorded where it arises, so whatever function of emu/api returns one has recorded it already. */
extern __thread cudaError_t cushim_api_last_error;

/* Returns `err`, and records it for the runtime unless it is cudaSuccess or the call is the driver's. */
static inline cudaError_t cushim_api_result(cudaError_t err)
{
    if (err && !cushim_api_thread.in_driver_call)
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

struct cushim_api_device {
    struct CUctx_st primary;  /* which heads the list of its contexts */
    _Atomic cudaError_t lost; /* the fault after which it was reset: a GPU does not recover within a process */
    bool is_ending_context;   /* under the API's lock */
};

extern struct cushim_api_device cushim_api_devices[CUSHIM_MAX_DEVICES];

/* By cuInit, or by any use of the runtime. */
extern _Atomic bool cushim_api_is_initialized;

/* Contexts */

struct CUctx_st *cushim_api_primary(int device);
/* Its primary one if that is active, or else another that is; or null. */
struct CUctx_st *cushim_api_any_context(int device);
/* These three expect the API's lock held, and the first two may let go of it for a while. Ending a context may reset
 * its device, so meanwhile no other starts or ends there. */
void cushim_api_await_ending(int device);
/* A context that is active already stays as it is. */
cudaError_t cushim_api_activate(struct CUctx_st *context);
void cushim_api_finish_ending(int device);
/* The runtime's way: it revives a primary context, and stays its user until that is reset. */
cudaError_t cushim_api_attach_runtime(struct CUctx_st *context);

/* Replaces the top of the thread's stack, and returns what was there. Either may be null. */
static inline struct CUctx_st *cushim_api_switch(struct CUctx_st *context)
{
    struct CUctx_st *before = cushim_api_thread.context;
    cushim_api_thread.context = context;
    if (context)
        cushim_api_thread.device = context->device;
    return before;
}

/* Entering a call */

/* Whether a device of this number exists. */
cudaError_t cushim_api_check_ordinal(int device);
cudaError_t cushim_api_check_pair(int device, int peer);
/* Whether this thread may give the device work: fails with its sticky error. */
cudaError_t cushim_api_check_usable(int device);
/* The same for the current context, whose device it also gives unless `device` is null. Where there is none, the
 * runtime makes a primary one current, and the driver fails. */
cudaError_t cushim_api_enter(int *device);
/* The same for a call on something that knows its own context, for which the driver needs none. */
cudaError_t cushim_api_enter_with_handle(void);

/* Waits until no work can still be using memory of `device`, and returns that device's sticky error. If the memory has
 * an owner, the device's only other context to be waited for is the current one. */
cudaError_t cushim_api_drain(int device, const struct CUctx_st *owner);

/* Calls a program's function, which may not call CUDA. */
void cushim_api_call_host(cudaHostFn_t function, void *data);

/* Holds the API's one lock to the end of the scope; a thread may take it again. It guards handles, events, pools,
 * captures and graphs. Launches and copies outside a capture never take it. Do not wait, submit or load code
 * while holding it. */
#define CUSHIM_API_LOCKED const int held __attribute__((cleanup(cushim_api_unlock), unused)) = cushim_api_lock()

int cushim_api_lock(void);
void cushim_api_unlock(const int *held);

#endif
