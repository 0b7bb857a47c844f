/* launch.c: every form of launch. */
#include "emu/api/launch.h"

/* A launch's arguments may launch too, so configurations stack. The stack is a ring because an argument that throws
 * leaves its configuration behind. */
enum { CONFIGURATION_RING = 32 };

__thread struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} cushim_api_configurations[CONFIGURATION_RING];
__thread size_t cushim_api_configuration_depth;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    cushim_api_configurations[cushim_api_configuration_depth++ % CONFIGURATION_RING] =
        (struct configuration){grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream)
{
    /* The caller launches whatever this returns, and a grid of no blocks is refused. */
    static const struct configuration missing;
    const struct configuration *top =
        cushim_api_configuration_depth
            ? &cushim_api_configurations[--cushim_api_configuration_depth % CONFIGURATION_RING]
            : &missing;
    *grid = top->grid;
    *block = top->block;
    *shared_bytes = top->shared_bytes;
    *(cudaStream_t *)stream = top->stream;
    return top == &missing ? cushim_api_result(cudaErrorMissingConfiguration) : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    return cushim_api_launch(&(cudaLaunchConfig_t){grid, block, shared_bytes, stream, NULL, 0}, function, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    cudaLaunchAttribute cooperative = {.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    return cushim_api_launch(&(cudaLaunchConfig_t){grid, block, shared_bytes, stream, &cooperative, 1}, function,
                             arguments);
}

/* What nvcc's stubs call. */
__typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((alias("cudaLaunchKernel"))), __cudaLaunchKernel_ptsz;

cudaError_t __cudaLaunchKernel_ptsz(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                                    cudaStream_t stream)
{
    return __cudaLaunchKernel(function, grid, block, arguments, shared_bytes, stream ? stream : cudaStreamPerThread);
}
