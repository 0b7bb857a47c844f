/* per_thread.c: the entry points of code that was built with --default-stream per-thread. */
#include "emu/api/context.h"

#define CUSHIM_FAMILY(title)
#define CUSHIM_CALL(support, name, parameters)
#define CUSHIM_QUERY(type, name, parameters)
#define CUSHIM_REFUSED(name)
#define CUSHIM_STREAM_CALL(support, name, parameters, arguments) PER_THREAD(name##_ptsz, name, parameters, arguments)
#define CUSHIM_BLOCKING_CALL(support, name, parameters, arguments) PER_THREAD(name##_ptds, name, parameters, arguments)
#define PER_THREAD(symbol, name, parameters, arguments)                                                                \
    cudaError_t symbol parameters;                                                                                     \
    cudaError_t symbol parameters                                                                                      \
    {                                                                                                                  \
        cushim_api_thread.per_thread_default = true;                                                                   \
        cudaError_t err = name arguments;                                                                              \
        cushim_api_thread.per_thread_default = false;                                                                  \
        return err;                                                                                                    \
    }
#include <cushim/runtime_api.def>

/* A kernel's host stub is shared between translation units, so the choice is made where the launch is written. */
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    return __cudaPushCallConfiguration(grid, block, shared_bytes, stream ? stream : cudaStreamPerThread);
}
