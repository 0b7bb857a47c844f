/* backend_gpu.inc: a back end over a vendor's runtime. CUDA's and HIP's differ only in their names.
 *
 * Needs: GPU(name), GPU_NAME, GPU_BACKEND, GPU_REGISTER(prefix) and gpu_properties. */
#include "runtime/backend.h"

#include <stdio.h>
#include <stdlib.h>

/* Kernels. The compiler's start-up code tells the runtime of each; the linker's --wrap sends that call here first. */

struct registered_kernel {
    struct registered_kernel *next;
    const char *symbol;
    const void *stub;
};

static struct registered_kernel *_Atomic registered;

typedef void register_function(void **module, const void *stub, char *function, const char *symbol, int thread_limit,
                               void *thread, void *block, void *block_size, void *grid_size, int *warp_size);
register_function GPU_REGISTER(__real_), GPU_REGISTER(__wrap_);

void GPU_REGISTER(__wrap_)(void **module, const void *stub, char *function, const char *symbol, int thread_limit,
                           void *thread, void *block, void *block_size, void *grid_size, int *warp_size)
{
    struct registered_kernel *kernel = malloc(sizeof *kernel);
    if (kernel) {
        *kernel = (struct registered_kernel){atomic_load(&registered), symbol, stub};
        while (!atomic_compare_exchange_weak(&registered, &kernel->next, kernel)) {
        }
    }
    GPU_REGISTER(__real_)(module, stub, function, symbol, thread_limit, thread, block, block_size, grid_size,
                          warp_size);
}

static void gpu_visit_kernels(cushim_kernel_visitor *visit, void *context)
{
    for (const struct registered_kernel *kernel = atomic_load(&registered); kernel; kernel = kernel->next)
        visit(context, kernel->symbol, kernel->stub);
}

/* Errors */

static cushim_status status_of(GPU(Error_t) error, cushim_status refusal)
{
    if (error == GPU(Success))
        return CUSHIM_OK;
    (void)GPU(GetLastError)(); /* it is reported here, and should not meet the program's own next check */
    cushim_status status = CUSHIM_ERROR_DEVICE;
    if (error == GPU(ErrorMemoryAllocation))
        status = CUSHIM_ERROR_MEMORY;
    else if (error == GPU(ErrorInvalidValue) || error == GPU(ErrorInvalidConfiguration) ||
             error == GPU(ErrorLaunchOutOfResources))
        status = refusal;
    return cushim_fail(status, GPU_NAME ": %s", GPU(GetErrorString)(error));
}

/* Asking is cheaper than setting, and this comes before every launch. */
static GPU(Error_t) make_current(int device)
{
    int current;
    return GPU(GetDevice)(&current) == GPU(Success) && current == device ? GPU(Success) : GPU(SetDevice)(device);
}

#define ON_DEVICE(device, call)                                                                                        \
    status_of(make_current(device) == GPU(Success) ? (call) : GPU(GetLastError)(), CUSHIM_ERROR_ARGUMENT)

/* Devices */

static cushim_status gpu_count(int *devices)
{
    int count = 0;
    GPU(Error_t) error = GPU(GetDeviceCount)(&count);
    if (error == GPU(Success) && count > 0) {
        *devices = count;
        return CUSHIM_OK;
    }
    return cushim_fail(CUSHIM_ERROR_BACKEND, "back end " GPU_NAME " finds no usable GPU and driver (%s)",
                       GPU(GetErrorName)(error == GPU(Success) ? GPU(ErrorNoDevice) : error));
}

static cushim_status gpu_describe(int device, char *name, size_t name_bytes)
{
    gpu_properties properties;
    cushim_status status = status_of(GPU(GetDeviceProperties)(&properties, device), CUSHIM_ERROR_BACKEND);
    if (status == CUSHIM_OK)
        snprintf(name, name_bytes, "%s", properties.name);
    return status;
}

static cushim_status gpu_synchronize(int device)
{
    return ON_DEVICE(device, GPU(DeviceSynchronize)());
}

/* Memory and launches */

static cushim_status gpu_alloc(int device, void **address, size_t bytes)
{
    return ON_DEVICE(device, GPU(Malloc)(address, bytes));
}

static cushim_status gpu_free(int device, void *address)
{
    return ON_DEVICE(device, GPU(Free)(address));
}

static cushim_status gpu_copy(int device, void *stream, void *to, const void *from, size_t bytes,
                              enum cushim_direction way)
{
    static const enum GPU(MemcpyKind) kinds[] = {
        [CUSHIM_TO_DEVICE] = GPU(MemcpyHostToDevice),
        [CUSHIM_TO_HOST] = GPU(MemcpyDeviceToHost),
        [CUSHIM_WITHIN_DEVICE] = GPU(MemcpyDeviceToDevice),
    };
    return ON_DEVICE(device, GPU(MemcpyAsync)(to, from, bytes, kinds[way], stream));
}

static cushim_status gpu_fill(int device, void *to, unsigned char value, size_t bytes)
{
    return ON_DEVICE(device, GPU(Memset)(to, value, bytes));
}

static cushim_status gpu_launch(int device, const struct cushim_launch *launch)
{
    dim3 grid = {launch->grid.x, launch->grid.y, launch->grid.z};
    dim3 block = {launch->block.x, launch->block.y, launch->block.z};
    GPU(Error_t) error = make_current(device);
    if (error == GPU(Success))
        error = GPU(LaunchKernel)(launch->kernel, grid, block, launch->arguments, launch->shared_bytes, launch->stream);
    return status_of(error, CUSHIM_ERROR_CONFIGURATION);
}

/* Streams and events */

static cushim_status gpu_stream_create(int device, void **stream)
{
    GPU(Stream_t) created = NULL;
    cushim_status status = ON_DEVICE(device, GPU(StreamCreate)(&created));
    *stream = created;
    return status;
}

static void gpu_stream_destroy(int device, void *stream)
{
    ON_DEVICE(device, GPU(StreamDestroy)(stream));
}

static cushim_status gpu_stream_synchronize(int device, void *stream)
{
    return ON_DEVICE(device, GPU(StreamSynchronize)(stream));
}

static cushim_status gpu_stream_wait(int device, void *stream, void *event)
{
    return ON_DEVICE(device, GPU(StreamWaitEvent)(stream, event, 0));
}

static cushim_status gpu_event_record(int device, void **event, void *stream)
{
    GPU(Event_t) handle = *event;
    cushim_status status = handle ? CUSHIM_OK : ON_DEVICE(device, GPU(EventCreate)(&handle));
    if (status != CUSHIM_OK)
        return status;
    *event = handle;
    return ON_DEVICE(device, GPU(EventRecord)(handle, stream));
}

static void gpu_event_destroy(int device, void *event)
{
    ON_DEVICE(device, GPU(EventDestroy)(event));
}

static cushim_status gpu_event_synchronize(int device, void *event)
{
    return ON_DEVICE(device, GPU(EventSynchronize)(event));
}

static cushim_status gpu_event_elapsed(void *start, void *end, float *milliseconds)
{
    return status_of(GPU(EventElapsedTime)(milliseconds, start, end), CUSHIM_ERROR_ARGUMENT);
}

const struct cushim_backend GPU_BACKEND = {
    .name = GPU_NAME,
    .count = gpu_count,
    .describe = gpu_describe,
    .synchronize = gpu_synchronize,
    .alloc = gpu_alloc,
    .free = gpu_free,
    .copy = gpu_copy,
    .fill = gpu_fill,
    .visit_kernels = gpu_visit_kernels,
    .launch = gpu_launch,
    .stream_create = gpu_stream_create,
    .stream_destroy = gpu_stream_destroy,
    .stream_synchronize = gpu_stream_synchronize,
    .stream_wait = gpu_stream_wait,
    .event_record = gpu_event_record,
    .event_destroy = gpu_event_destroy,
    .event_synchronize = gpu_event_synchronize,
    .event_elapsed = gpu_event_elapsed,
};
