/* cuda.h: what the parts of the tap on NVIDIA's runtime share.
 *
 * The linker's --wrap sends the program's calls of the functions in cuda_calls.def to __wrap_NAME, which reaches the
 * runtime's own as __real_NAME. Each goes straight there unless the program is being traced. */
#ifndef CUSHIM_TRACE_TAP_CUDA_H
#define CUSHIM_TRACE_TAP_CUDA_H

#include "runtime/trace/tap/tap.h"

#include <cuda_runtime_api.h>

/* Begins a wrapper's definition. The real function is weak, since some belong to only some versions of CUDA. */
#define WRAPPER(result, name, ...)                                                                                     \
    __attribute__((weak)) result __real_##name(__VA_ARGS__);                                                           \
    result __wrap_##name(__VA_ARGS__);                                                                                 \
    result __wrap_##name(__VA_ARGS__)

/* Calls DEFINE(name, what stream 0 means) for both forms of a function. */
#define BOTH_STREAM_FORMS(DEFINE, name) DEFINE(name, cudaStreamLegacy) DEFINE(name##_ptsz, cudaStreamPerThread)

extern const struct trace_tap cushim_trace_cuda_tap;

/* Whether work on this stream is to be traced: it runs now, rather than being captured into a graph. */
bool cushim_trace_cuda_follows(cudaStream_t stream);

/* Whether any stream is being captured. */
bool cushim_trace_cuda_is_capturing(void);

bool cushim_trace_cuda_is_busy(const struct trace_launch *launch);
bool cushim_trace_cuda_wait(const struct trace_launch *launch, bool whole_device);
void cushim_trace_cuda_follow(const struct trace_launch *launch);

/* Rises when the tracer starts a copy and when that is done, so it is odd in between. */
extern _Atomic uint64_t cushim_trace_cuda_copy_steps;

/* Queues a copy between part of an array and pinned memory. */
cudaError_t cushim_trace_cuda_copy_array(const struct trace_memory *array, size_t offset, char *host, size_t size,
                                         bool is_write, cudaStream_t stream);

/* Clears new memory and makes it known. */
void cushim_trace_cuda_announce_new(struct trace_memory memory);

/* Makes known the variables of the current device. */
void cushim_trace_cuda_announce_variables(void);

#endif
