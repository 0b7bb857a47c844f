/* cuda_memory.c: shows the tracer the allocations and variables on an NVIDIA GPU, and copies to and from them. */
#include "runtime/trace/tap/cuda.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DEVICES = 64 };

struct variable {
    void **module; /* for a managed one, whose address the symbol holds; else null */
    void *symbol;
    const char *name;
    size_t size;
};

__attribute__((weak)) char __cudaInitModule(void **module);
__attribute__((weak)) cudaError_t __real_cudaHostAlloc(void **address, size_t size, unsigned flags);

/* The tracer's own way to a device, which must stay open while the program waits in a copy or on any stream. */
struct channel {
    cudaStream_t stream;
    char *staging; /* pinned */
};

_Atomic uint64_t cushim_trace_cuda_copy_steps;

static pthread_mutex_t channels_lock = PTHREAD_MUTEX_INITIALIZER;
static struct channel channels[MOST_DEVICES];

static pthread_mutex_t variables_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct variable) variables;
static size_t announced_count;
static int announced_device;

static int current_device(void)
{
    int device = 0;
    cudaGetDevice(&device);
    return device % MOST_DEVICES;
}

/* Streams of one priority share the hardware's queues, where work can stand behind another stream's. */
static cudaError_t open_channel(struct channel *channel)
{
    int least, greatest;
    cudaError_t error = cudaDeviceGetStreamPriorityRange(&least, &greatest);
    if (!error)
        error = __real_cudaHostAlloc((void **)&channel->staging, TRACE_WINDOW_BYTES, cudaHostAllocDefault);
    return error ? error : cudaStreamCreateWithPriority(&channel->stream, cudaStreamNonBlocking, greatest);
}

static cudaError_t queue_copy(const struct channel *channel, const struct trace_memory *memory, size_t offset,
                              size_t size, bool is_write)
{
    if (memory->kind == TRACE_ARRAY)
        return cushim_trace_cuda_copy_array(memory, offset, channel->staging, size, is_write, channel->stream);
    char *place = (char *)memory->address + offset;
    return cudaMemcpyAsync(is_write ? place : channel->staging, is_write ? channel->staging : place, size,
                           cudaMemcpyDefault, channel->stream);
}

static cudaError_t queue_clearing(const struct channel *channel, const struct trace_memory *memory)
{
    if (memory->kind != TRACE_ARRAY)
        return cudaMemsetAsync(memory->address, 0, memory->size, channel->stream);
    memset(channel->staging, 0, trace_piece(memory->size, 0, TRACE_WINDOW_BYTES));
    cudaError_t error = cudaSuccess;
    for (size_t offset = 0; !error && offset < memory->size; offset += TRACE_WINDOW_BYTES)
        error = queue_copy(channel, memory, offset, trace_piece(memory->size, offset, TRACE_WINDOW_BYTES), true);
    return error;
}

/* Moves at most a window; or, with neither end given, clears all the memory. The relaxed mode allows this while some
 * stream is being captured. */
static bool transfer(const struct trace_memory *memory, size_t offset, void *to, const void *from, size_t size)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    pthread_mutex_lock(&channels_lock);
    cushim_trace_cuda_copy_steps++;
    struct channel *channel = &channels[current_device()];
    cudaError_t error = channel->stream ? cudaSuccess : open_channel(channel);
    if (!error && from)
        memcpy(channel->staging, from, size);
    if (!error)
        error = to || from ? queue_copy(channel, memory, offset, size, !to) : queue_clearing(channel, memory);
    if (!error)
        error = cudaStreamSynchronize(channel->stream);
    if (!error && to)
        memcpy(to, channel->staging, size);
    cushim_trace_cuda_copy_steps++;
    pthread_mutex_unlock(&channels_lock);
    cudaThreadExchangeStreamCaptureMode(&mode);
    return !error;
}

static bool read_memory(const struct trace_memory *memory, size_t offset, void *to, size_t size)
{
    if (memory->kind != TRACE_PINNED)
        return transfer(memory, offset, to, NULL, size);
    memcpy(to, (const char *)memory->address + offset, size);
    return true;
}

static bool write_memory(const struct trace_memory *memory, size_t offset, const void *from, size_t size)
{
    if (memory->kind != TRACE_PINNED)
        return transfer(memory, offset, NULL, from, size);
    memcpy((char *)memory->address + offset, from, size);
    return true;
}

static void describe(const struct trace_launch *launch, char *text, size_t size)
{
    struct cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, launch->device) == cudaSuccess)
        snprintf(text, size, "%s", properties.name);
}

const struct trace_tap cushim_trace_cuda_tap = {
    .backend = "cuda",
    .describe = describe,
    .read = read_memory,
    .write = write_memory,
    .is_busy = cushim_trace_cuda_is_busy,
    .wait = cushim_trace_cuda_wait,
    .follow = cushim_trace_cuda_follow,
};

static void announce(enum trace_buffer_kind kind, void *address, size_t size, size_t pitch, const char *name)
{
    TRACER(allocated,
           &(struct trace_memory){&cushim_trace_cuda_tap, current_device(), kind, address, size, pitch, .name = name});
}

/* It is cleared on the emulator's side too, so that bytes which the program never writes agree. */
void cushim_trace_cuda_announce_new(struct trace_memory memory)
{
    memory.tap = &cushim_trace_cuda_tap;
    memory.device = current_device();
    if (memory.kind == TRACE_PINNED)
        memset(memory.address, 0, memory.size);
    else
        transfer(&memory, 0, NULL, NULL, 0);
    TRACER(allocated, &memory);
}

static cudaError_t allocated(cudaError_t error, enum trace_buffer_kind kind, void *const *address, size_t size,
                             size_t pitch)
{
    if (!error && size && cushim_trace_attach())
        cushim_trace_cuda_announce_new((struct trace_memory){.kind = kind, *address, size, pitch});
    return error;
}

static cudaError_t allocated_in_order(cudaError_t error, void *const *address, size_t size, cudaStream_t stream)
{
    if (!error && size && cushim_trace_cuda_follows(stream)) {
        cudaMemsetAsync(*address, 0, size, stream);
        announce(TRACE_DEVICE, *address, size, 0, NULL);
    }
    return error;
}

static void *freeing(void *address)
{
    if (cushim_trace_attach())
        TRACER(freeing, address);
    return address;
}

static void *freeing_at_once(void *address)
{
    if (address && cushim_trace_attach())
        TRACER(await_overlap);
    return freeing(address);
}

WRAPPER(cudaError_t, cudaMalloc, void **address, size_t size)
{
    return allocated(__real_cudaMalloc(address, size), TRACE_DEVICE, address, size, 0);
}

WRAPPER(cudaError_t, cudaMallocPitch, void **address, size_t *pitch, size_t width, size_t height)
{
    cudaError_t error = __real_cudaMallocPitch(address, pitch, width, height);
    return error ? error : allocated(error, TRACE_DEVICE, address, *pitch * height, *pitch);
}

WRAPPER(cudaError_t, cudaMalloc3D, struct cudaPitchedPtr *pitched, struct cudaExtent extent)
{
    cudaError_t error = __real_cudaMalloc3D(pitched, extent);
    if (error)
        return error;
    return allocated(error, TRACE_DEVICE, &pitched->ptr, pitched->pitch * extent.height * extent.depth, pitched->pitch);
}

WRAPPER(cudaError_t, cudaMallocManaged, void **address, size_t size, unsigned flags)
{
    return allocated(__real_cudaMallocManaged(address, size, flags), TRACE_MANAGED, address, size, 0);
}

WRAPPER(cudaError_t, cudaMallocHost, void **address, size_t size)
{
    return allocated(__real_cudaMallocHost(address, size), TRACE_PINNED, address, size, 0);
}

WRAPPER(cudaError_t, cudaHostAlloc, void **address, size_t size, unsigned flags)
{
    return allocated(__real_cudaHostAlloc(address, size, flags), TRACE_PINNED, address, size, 0);
}

WRAPPER(cudaError_t, cudaHostRegister, void *address, size_t size, unsigned flags)
{
    cudaError_t error = __real_cudaHostRegister(address, size, flags);
    if (!error && cushim_trace_attach())
        announce(TRACE_PINNED, address, size, 0, NULL);
    return error;
}

#define MALLOC_ASYNC(name, default_stream)                                                                             \
    WRAPPER(cudaError_t, name, void **address, size_t size, cudaStream_t stream)                                       \
    {                                                                                                                  \
        return allocated_in_order(__real_##name(address, size, stream), address, size,                                 \
                                  stream ? stream : default_stream);                                                   \
    }

#define MALLOC_FROM_POOL(name, default_stream)                                                                         \
    WRAPPER(cudaError_t, name, void **address, size_t size, cudaMemPool_t pool, cudaStream_t stream)                   \
    {                                                                                                                  \
        cudaError_t error = __real_##name(address, size, pool, stream);                                                \
        return allocated_in_order(error, address, size, stream ? stream : default_stream);                             \
    }

#define FREE_ASYNC(name, default_stream)                                                                               \
    WRAPPER(cudaError_t, name, void *address, cudaStream_t stream)                                                     \
    {                                                                                                                  \
        return __real_##name(freeing(address), stream);                                                                \
    }

#define FREE(name)                                                                                                     \
    WRAPPER(cudaError_t, name, void *address)                                                                          \
    {                                                                                                                  \
        return __real_##name(freeing_at_once(address));                                                                \
    }

BOTH_STREAM_FORMS(MALLOC_ASYNC, cudaMallocAsync)
BOTH_STREAM_FORMS(MALLOC_FROM_POOL, cudaMallocFromPoolAsync)
BOTH_STREAM_FORMS(FREE_ASYNC, cudaFreeAsync)
FREE(cudaFree)
FREE(cudaFreeHost)
FREE(cudaHostUnregister)

WRAPPER(cudaError_t, cudaDeviceReset, void)
{
    if (cushim_trace_attach()) {
        pthread_mutex_lock(&variables_lock);
        TRACER(forget_device, &cushim_trace_cuda_tap, current_device());
        announced_count = 0;
        pthread_mutex_unlock(&variables_lock);
        pthread_mutex_lock(&channels_lock);
        channels[current_device()] = (struct channel){0};
        pthread_mutex_unlock(&channels_lock);
    }
    return __real_cudaDeviceReset();
}

/* Variables. nvcc's constructors register them; they have addresses only once the runtime has started. */

static void remember(struct variable variable, bool is_extern)
{
    if (is_extern || !cushim_trace_attach())
        return;
    pthread_mutex_lock(&variables_lock);
    APPEND(&variables, variable);
    pthread_mutex_unlock(&variables_lock);
}

WRAPPER(void, __cudaRegisterVar, void **module, char *symbol, char *device_symbol, const char *name, int is_extern,
        size_t size, int is_constant, int is_global)
{
    __real___cudaRegisterVar(module, symbol, device_symbol, name, is_extern, size, is_constant, is_global);
    remember((struct variable){NULL, symbol, name, size}, is_extern);
}

WRAPPER(void, __cudaRegisterManagedVar, void **module, void **symbol, char *device_symbol, const char *name,
        int is_extern, size_t size, int is_constant, int is_global)
{
    __real___cudaRegisterManagedVar(module, symbol, device_symbol, name, is_extern, size, is_constant, is_global);
    remember((struct variable){module, symbol, name, size}, is_extern);
}

/* Returns null for one that the device linker has dropped. */
static void *address_of(const struct variable *variable)
{
    if (variable->module) {
        __cudaInitModule(variable->module);
        return *(void **)variable->symbol;
    }
    void *address = NULL;
    bool had_error = cudaPeekAtLastError() != cudaSuccess;
    if (cudaGetSymbolAddress(&address, variable->symbol) != cudaSuccess && !had_error)
        cudaGetLastError();
    return address;
}

void cushim_trace_cuda_announce_variables(void)
{
    pthread_mutex_lock(&variables_lock);
    if (announced_device != current_device()) {
        TRACER(forget_variables, &cushim_trace_cuda_tap);
        announced_device = current_device();
        announced_count = 0;
    }
    for (; announced_count < variables.count; announced_count++) {
        const struct variable *variable = &variables.items[announced_count];
        void *address = address_of(variable);
        if (address)
            announce(TRACE_VARIABLE, address, variable->size, 0, variable->name);
    }
    pthread_mutex_unlock(&variables_lock);
}
