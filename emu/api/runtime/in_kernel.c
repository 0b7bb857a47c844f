/* in_kernel.c: the runtime API as kernels call it. It borrows the host's functions, under a state of its own. */
#include <cushim/device_runtime_calls.h>

#include "emu/api/context.h"
#include "emu/api/launch.h"
#include "emu/api/runtime/in_kernel_by_name.h"
#include "emu/core/exec/runner.h"
#include "emu/core/memory/storage.h"
#include "emu/core/sched/nested.h"

#include <string.h>

/* A kernel may be running on a host thread that waits for it, whose own state must survive. */
struct host_state {
    struct cushim_api_thread thread;
    cudaError_t last_error;
};

static struct host_state enter(void)
{
    cushim_runner_shield(cushim_current_runner(), true);
    struct host_state host = {cushim_api_thread, cushim_api_last_error};
    int device = cushim_in_kernel_device();
    /* As the driver's calls do, a kernel's take a context as they find it. */
    struct CUctx_st *context = cushim_api_any_context(device);
    cushim_api_thread = (struct cushim_api_thread){.context = context, .device = device, .in_driver_call = context};
    return host;
}

static cudaError_t leave(const struct host_state *host, cudaError_t err)
{
    cushim_api_thread = host->thread;
    cushim_api_last_error = host->last_error;
    cushim_runner_shield(cushim_current_runner(), false);
    return cushim_in_kernel_result(err);
}

cudaError_t cushim_in_kernel_result(cudaError_t err)
{
    if (err)
        *cushim_nested_last_error() = err;
    return err;
}

cudaError_t cushim_in_kernel_last_error(int clear)
{
    uint32_t *last_error = cushim_nested_last_error();
    cudaError_t err = *last_error;
    if (clear)
        *last_error = cudaSuccess;
    return err;
}

/* A lasting copy of one of our strings, where kernels can read it. Null if there is no memory. */
static const char *for_kernels(const char *text)
{
    static struct copy {
        struct copy *next;
        const char *original;
        char text[];
    } *copies;
    struct host_state host = enter();
    struct copy *copy;
    {
        CUSHIM_API_LOCKED;
        for (copy = copies; copy && copy->original != text;)
            copy = copy->next;
        size_t bytes = strlen(text) + 1;
        struct cushim_storage storage;
        if (!copy && cushim_storage_acquire(&storage, 0, CUSHIM_ZONE_SHARED_WITH_HOST, sizeof *copy + bytes)) {
            copy = (struct copy *)storage.address;
            *copy = (struct copy){copies, text};
            memcpy(copy->text, text, bytes);
            copies = copy;
        }
    }
    leave(&host, cudaSuccess);
    return copy ? copy->text : NULL;
}

const char *cushim_in_kernel_error_name(cudaError_t err)
{
    return for_kernels(cudaGetErrorName(err));
}

const char *cushim_in_kernel_error_string(cudaError_t err)
{
    return for_kernels(cudaGetErrorString(err));
}

int cushim_in_kernel_device(void)
{
    return cushim_current_runner()->device;
}

int cushim_in_kernel_device_count(void)
{
    return cushim_gpu_count();
}

cudaError_t cushim_in_kernel_attribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    struct host_state host = enter();
    return leave(&host, cudaDeviceGetAttribute(value, attribute, device));
}

cudaError_t cushim_in_kernel_limit(size_t *value, enum cudaLimit limit)
{
    struct host_state host = enter();
    return leave(&host, cudaDeviceGetLimit(value, limit));
}

cudaError_t cushim_in_kernel_cache_config(enum cudaFuncCache *config)
{
    struct host_state host = enter();
    return leave(&host, cudaDeviceGetCacheConfig(config));
}

cudaError_t cushim_in_kernel_function_attributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    struct host_state host = enter();
    return leave(&host, cudaFuncGetAttributes(attributes, kernel));
}

cudaError_t cushim_in_kernel_occupancy(int *blocks, const void *kernel, int block_size, size_t shared_bytes,
                                       unsigned flags)
{
    struct host_state host = enter();
    return leave(
        &host, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, block_size, shared_bytes, flags));
}

void *cushim_in_kernel_handle(void)
{
    return (void *)(uintptr_t)cushim_nested_new_name();
}

static uint64_t queue_of(cudaStream_t stream)
{
    if (!stream || stream == cudaStreamLegacy)
        return cushim_nested_block_queue();
    if (stream == cudaStreamPerThread)
        return cushim_nested_thread_queue();
    if (stream == cudaStreamTailLaunch)
        return CUSHIM_NESTED_TAIL;
    return stream == cudaStreamFireAndForget ? cushim_nested_new_name() : (uintptr_t)stream;
}

cudaError_t cushim_in_kernel_record(cudaEvent_t event, cudaStream_t stream)
{
    struct host_state host = enter();
    return leave(&host, cushim_api_memory_result(cushim_nested_mark(queue_of(stream), (uintptr_t)event)));
}

cudaError_t cushim_in_kernel_wait(cudaStream_t stream, cudaEvent_t event)
{
    struct host_state host = enter();
    return leave(&host, cushim_api_memory_result(cushim_nested_follow(queue_of(stream), (uintptr_t)event)));
}

/* `parameters`, unless null, holds the values in place of `arguments`. */
static cudaError_t launch(const void *kernel, const cudaLaunchConfig_t *config, void **arguments,
                          const void *parameters)
{
    struct host_state host = enter();
    struct cushim_api_operation operation;
    cudaError_t err = cushim_api_prepare_launch(&operation, config, kernel, arguments);
    if (err == cudaErrorInvalidValue)
        err = cudaErrorInvalidConfiguration;
    operation.grid.parameters = parameters;
    if (!err)
        err = cushim_api_find_code(&operation.grid.kernel, &operation.grid);
    if (!err)
        err = cushim_api_memory_result(cushim_nested_launch(queue_of(config->stream), &operation.grid));
    return leave(&host, err);
}

cudaError_t cushim_in_kernel_launch(const void *kernel, const dim3 *grid, const dim3 *block, size_t shared_bytes,
                                    cudaStream_t stream, void **arguments)
{
    return launch(kernel, &(cudaLaunchConfig_t){*grid, *block, shared_bytes, stream, NULL, 0}, arguments, NULL);
}

cudaError_t cushim_in_kernel_launch_packed(const void *kernel, void *parameters, const dim3 *grid, const dim3 *block,
                                           unsigned shared_bytes, cudaStream_t stream)
{
    return launch(kernel, &(cudaLaunchConfig_t){*grid, *block, shared_bytes, stream, NULL, 0}, &parameters, parameters);
}

/* It lies where kernels can write, and is kept for the next launch. */
struct parameter_buffer {
    _Alignas(64) char parameters[4096];
    const void *kernel;
    cudaLaunchConfig_t config;
    struct parameter_buffer *next; /* itself while a kernel has it */
};

static struct parameter_buffer *spare_buffers; /* under the API's lock */

void *cushim_in_kernel_buffer(size_t bytes)
{
    struct host_state host = enter();
    struct parameter_buffer *buffer = NULL;
    if (bytes <= sizeof buffer->parameters) {
        CUSHIM_API_LOCKED;
        struct cushim_storage storage;
        if ((buffer = spare_buffers))
            spare_buffers = buffer->next;
        else if (cushim_storage_acquire(&storage, 0, CUSHIM_ZONE_SHARED_WITH_HOST, sizeof *buffer))
            buffer = (struct parameter_buffer *)storage.address;
    }
    if (buffer)
        buffer->next = buffer;
    leave(&host, buffer ? cudaSuccess : cudaErrorLaunchOutOfResources);
    return buffer;
}

void *cushim_in_kernel_prepare(const void *kernel, const dim3 *grid, const dim3 *block, unsigned shared_bytes)
{
    struct parameter_buffer *buffer = cushim_in_kernel_buffer(0);
    if (buffer) {
        buffer->kernel = kernel;
        buffer->config = (cudaLaunchConfig_t){*grid, *block, shared_bytes, NULL, NULL, 0};
    }
    return buffer;
}

cudaError_t cushim_in_kernel_launch_buffer(const void *kernel, void *buffer, const dim3 *grid, const dim3 *block,
                                           unsigned shared_bytes, cudaStream_t stream)
{
    if (buffer && ((struct parameter_buffer *)buffer)->next != buffer)
        return cushim_in_kernel_result(cudaErrorInvalidValue);
    cudaError_t err = cushim_in_kernel_launch_packed(kernel, buffer, grid, block, shared_bytes, stream);
    struct host_state host = enter();
    if (buffer) {
        CUSHIM_API_LOCKED;
        ((struct parameter_buffer *)buffer)->next = spare_buffers;
        spare_buffers = buffer;
    }
    return leave(&host, err);
}

cudaError_t cushim_in_kernel_launch_prepared(void *buffer, cudaStream_t stream)
{
    const struct parameter_buffer *prepared = buffer;
    if (!prepared)
        return cushim_in_kernel_result(cudaErrorInvalidValue);
    return cushim_in_kernel_launch_buffer(prepared->kernel, buffer, &prepared->config.gridDim,
                                          &prepared->config.blockDim, (unsigned)prepared->config.dynamicSmemBytes,
                                          stream);
}

cudaError_t cushim_in_kernel_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t row_bytes,
                                  size_t rows, cudaStream_t stream)
{
    if (!row_bytes || !rows)
        return cudaSuccess;
    if (!to || !from || row_bytes > to_pitch || row_bytes > from_pitch)
        return cushim_in_kernel_result(cudaErrorInvalidValue);
    struct host_state host = enter();
    const struct cushim_transfer transfer = {to, from, {row_bytes, rows, 1}, {to_pitch, 0}, {from_pitch, 0}, false};
    return leave(&host, cushim_api_memory_result(cushim_nested_copy(queue_of(stream), &transfer)));
}

cudaError_t cushim_in_kernel_fill(void *to, size_t pitch, int value, size_t row_bytes, size_t rows, cudaStream_t stream)
{
    if (!row_bytes || !rows)
        return cudaSuccess;
    if (!to || row_bytes > pitch)
        return cushim_in_kernel_result(cudaErrorInvalidValue);
    struct host_state host = enter();
    const struct cushim_fill fill = {to, {row_bytes, rows, 1}, {pitch, 0}, (uint32_t)value, 1};
    return leave(&host, cushim_api_memory_result(cushim_nested_fill(queue_of(stream), &fill)));
}
