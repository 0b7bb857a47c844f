/* cuda_overlap.c: reads the outputs of a kernel that the host has not waited for, on an NVIDIA GPU.
 *
 * A thread waits for the kernel and has its outputs read, while a callback holds back its stream. But a call that waits
 * for that stream within the driver, such as cudaMemcpy, keeps all other threads out. So the common ones wait here
 * first; and if another gets in the way, the callback gives up, and the launch counts as not compared. */
#include "runtime/trace/tap/cuda.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { LOOK_MICROSECONDS = 200, MOST_VAIN_LOOKS = 10000 };

/* The thread and the callback share it, and the later to finish frees it. */
struct gate {
    int device;
    cudaEvent_t end;
    atomic_bool has_ended, is_open;
    atomic_int users;
};

static void let_go(struct gate *gate)
{
    if (--gate->users == 0)
        free(gate);
}

static void *watch(void *argument)
{
    struct gate *gate = argument;
    bool has_faulted = cudaSetDevice(gate->device) || cudaEventSynchronize(gate->end);
    cudaEventDestroy(gate->end);
    gate->has_ended = true;
    TRACER(finished, has_faulted);
    gate->is_open = true;
    let_go(gate);
    return NULL;
}

static void CUDART_CB hold_back(cudaStream_t stream, cudaError_t status, void *argument)
{
    (void)stream, (void)status;
    struct gate *gate = argument;
    uint64_t steps = cushim_trace_cuda_copy_steps;
    for (int vain_looks = 0; !gate->is_open && vain_looks < MOST_VAIN_LOOKS; usleep(LOOK_MICROSECONDS)) {
        uint64_t before = steps;
        steps = cushim_trace_cuda_copy_steps;
        vain_looks = !gate->has_ended || (steps == before && steps % 2) ? vain_looks + 1 : 0;
    }
    if (!gate->is_open)
        TRACER(outputs_escaped);
    let_go(gate);
}

void cushim_trace_cuda_follow(const struct trace_launch *launch)
{
    struct gate *gate = trace_zeroed(1, sizeof *gate);
    gate->device = launch->device;
    gate->users = 2;
    if (cudaEventCreateWithFlags(&gate->end, cudaEventBlockingSync | cudaEventDisableTiming) ||
        cudaEventRecord(gate->end, launch->stream) || cudaStreamAddCallback(launch->stream, hold_back, gate, 0)) {
        free(gate);
        TRACER(finished, true);
        return;
    }
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, gate) != 0)
        TAP_FAIL("cannot start a thread");
    pthread_detach(thread);
}

/* Calls that wait */

static bool is_overlapping(void)
{
    return cushim_trace_attach() && TRACER(is_overlapping);
}

/* Only for a while, since not every copy waits. */
static void await(cudaStream_t stream)
{
    TRACER(await_stream, &(struct trace_launch){&cushim_trace_cuda_tap, .stream = stream});
}

/* None has more than eight arguments, each of one word. */
#define COPY(name, stream)                                                                                             \
    WRAPPER(cudaError_t, name, void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h)                 \
    {                                                                                                                  \
        if (is_overlapping())                                                                                          \
            await(stream);                                                                                             \
        return __real_##name(a, b, c, d, e, f, g, h);                                                                  \
    }

#define WRAP(name)
#define WRAP_BOTH(name)
#define WRAP_COPY(name) COPY(name, cudaStreamLegacy) COPY(name##_ptds, cudaStreamPerThread)
#include "runtime/trace/tap/cuda_calls.def"

static bool is_pageable(const void *address)
{
    struct cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, address) == cudaSuccess &&
           attributes.type == cudaMemoryTypeUnregistered;
}

#define COPY_ASYNC(name, default_stream)                                                                               \
    WRAPPER(cudaError_t, name, void *to, const void *from, size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) \
    {                                                                                                                  \
        cudaStream_t actual = stream ? stream : default_stream;                                                        \
        if (is_overlapping() && cushim_trace_cuda_follows(actual) && (is_pageable(to) || is_pageable(from)))           \
            await(actual);                                                                                             \
        return __real_##name(to, from, size, kind, stream);                                                            \
    }

BOTH_STREAM_FORMS(COPY_ASYNC, cudaMemcpyAsync)
