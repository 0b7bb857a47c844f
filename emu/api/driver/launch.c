/* launch.c: every form of launch, and the two ways to give its arguments. */
#include "emu/api/driver/driver.h"
#include "emu/api/graph/capture.h"
#include "emu/api/stream.h"

#include <string.h>

/* A buffer may be shorter than the parameters, but not longer, even by the padding at the end of a struct. */
static cudaError_t unpack(struct cushim_driver_arguments *arguments, const struct cushim_kernel *kernel,
                          const void *buffer, size_t bytes)
{
    uint32_t count = kernel->parameter_count;
    size_t room = count ? (size_t)kernel->parameters[count - 1].offset + kernel->parameters[count - 1].size : 0;
    if (bytes > room)
        return cudaErrorLaunchOutOfResources;
    if (count == 0)
        return cudaSuccess;
    if (!buffer || bytes == 0)
        return cudaErrorInvalidValue;
    void **pointers = calloc(1, count * sizeof *pointers + room);
    if (!pointers)
        return cudaErrorMemoryAllocation;
    char *values = memcpy(pointers + count, buffer, bytes);
    for (uint32_t i = 0; i < count; i++)
        pointers[i] = values + kernel->parameters[i].offset;
    *arguments = (struct cushim_driver_arguments){pointers, pointers};
    return cudaSuccess;
}

cudaError_t cushim_driver_read_arguments(struct cushim_driver_arguments *arguments, const struct cushim_kernel *kernel,
                                         void **pointers, void **extra)
{
    *arguments = (struct cushim_driver_arguments){pointers, NULL};
    const void *buffer = NULL;
    size_t bytes = 0;
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1])
            bytes = *(const size_t *)extra[1];
        else
            return cudaErrorInvalidValue;
    }
    if (!pointers)
        return unpack(arguments, kernel, buffer, bytes);
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        if (!pointers[i])
            return cudaErrorInvalidValue;
    return cushim_api_require(!buffer);
}

static cudaError_t prepare(struct cushim_driver_arguments *arguments, CUfunction function, void **pointers,
                           void **extra)
{
    struct cushim_function *found;
    cudaError_t err = cushim_driver_find_function(&found, function);
    return err ? err : cushim_driver_read_arguments(arguments, found->kernel, pointers, extra);
}

cudaError_t cushim_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **pointers, void **extra)
{
    if (!config)
        return cudaErrorInvalidValue;
    cudaStream_t stream = config->hStream;
    cudaError_t err = cushim_api_stream_find(&stream);
    if (err)
        return err;
    CUSHIM_DRIVER_WITHIN(cushim_api_stream_context(stream));
    struct cushim_driver_arguments arguments;
    err = prepare(&arguments, function, pointers, extra);
    if (err) {
        cushim_api_capture_spoil(stream);
        return err;
    }
    cudaLaunchConfig_t general = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                                  {config->blockDimX, config->blockDimY, config->blockDimZ},
                                  config->sharedMemBytes,
                                  stream,
                                  (cudaLaunchAttribute *)config->attrs,
                                  config->numAttrs};
    err = cushim_call_launch_kernel_ex(&general, function, arguments.pointers);
    free(arguments.memory);
    return err;
}

cudaError_t cushim_cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                  CUstream stream, void **pointers, void **extra)
{
    CUlaunchConfig config = {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream, NULL, 0};
    return cushim_cuLaunchKernelEx(&config, function, pointers, extra);
}

cudaError_t cushim_cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                             unsigned block_x, unsigned block_y, unsigned block_z,
                                             unsigned shared_bytes, CUstream stream, void **pointers)
{
    CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream, &cooperative, 1};
    return cushim_cuLaunchKernelEx(&config, function, pointers, NULL);
}

FORWARD(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void *data),
        cushim_call_launch_host_func(stream, function, data))
