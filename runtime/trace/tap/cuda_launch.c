/* cuda_launch.c: shows the tracer the launches on an NVIDIA GPU. */
#include "runtime/trace/tap/cuda.h"

#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>

struct request {
    const void *function; /* the host's stub, or a cudaKernel_t */
    dim3 grid, block;
    void **arguments;
    size_t shared_bytes;
    cudaStream_t stream;
};

static atomic_int captures; /* streams that are being captured, during which the device may not be waited for */

/* The driver's, because the runtime's ways to count parameters and to poll end in errors that the program would see. */
static int (*query_stream)(cudaStream_t stream);
static int (*kernel_name)(const char **name, cudaKernel_t kernel);
static int (*kernel_parameter)(cudaKernel_t kernel, size_t index, size_t *offset, size_t *size);

static void load_driver(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (driver) {
        *(void **)&query_stream = dlsym(driver, "cuStreamQuery");
        *(void **)&kernel_name = dlsym(driver, "cuKernelGetName");
        *(void **)&kernel_parameter = dlsym(driver, "cuKernelGetParamInfo");
    }
    if (!query_stream || !kernel_name || !kernel_parameter)
        TAP_FAIL("tracing on a GPU needs NVIDIA's driver for CUDA 12.4 or later");
}

bool cushim_trace_cuda_is_capturing(void)
{
    return captures;
}

bool cushim_trace_cuda_follows(cudaStream_t stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return cushim_trace_attach() && (!captures || (cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
                                                   status == cudaStreamCaptureStatusNone));
}

bool cushim_trace_cuda_is_busy(const struct trace_launch *launch)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    bool is_busy = query_stream(launch->stream) == cudaErrorNotReady;
    cudaThreadExchangeStreamCaptureMode(&mode);
    return is_busy;
}

bool cushim_trace_cuda_wait(const struct trace_launch *launch, bool whole_device)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t error = whole_device && !captures ? cudaDeviceSynchronize() : cudaStreamSynchronize(launch->stream);
    cudaThreadExchangeStreamCaptureMode(&mode);
    return error == cudaSuccess;
}

/* A stub is code of the program; a cudaKernel_t is on the heap. */
static cudaKernel_t kernel_of(const void *function)
{
    Dl_info object;
    cudaKernel_t kernel = (cudaKernel_t)function;
    return !dladdr(function, &object) || cudaGetKernel(&kernel, function) == cudaSuccess ? kernel : NULL;
}

static int by_address(const void *left, const void *right)
{
    return trace_order((uintptr_t)left, (uintptr_t)right);
}

static bool is_new(const void *function)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *seen;
    pthread_mutex_lock(&lock);
    bool is_unseen = !tfind(function, &seen, by_address) && tsearch(function, &seen, by_address);
    pthread_mutex_unlock(&lock);
    return is_unseen;
}

/* Returns false for a launch that is not traced, or is bound to fail. */
static bool begin(struct trace_launch *launch, const struct request *request)
{
    if (!request->function || !cushim_trace_cuda_follows(request->stream))
        return false;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    const dim3 *grid = &request->grid, *block = &request->block;
    *launch = (struct trace_launch){
        .tap = &cushim_trace_cuda_tap,
        .call.geometry = {{grid->x, grid->y, grid->z}, {block->x, block->y, block->z}, request->shared_bytes},
        .may_wait = true,
        .stream = request->stream,
    };
    if (is_new(request->function)) /* loading it may wait for the device */
        TRACER(await_overlap);
    cudaKernel_t kernel = kernel_of(request->function);
    if (!kernel || kernel_name(&launch->kernel, kernel) != 0)
        return false;
    cudaGetDevice(&launch->device);
    cushim_trace_cuda_announce_variables();
    for (size_t i = 0, offset, size; request->arguments && kernel_parameter(kernel, i, &offset, &size) == 0; i++)
        cushim_trace_add_argument(launch, request->arguments[i], size);
    return TRACER(begin, launch);
}

static cudaError_t end(struct trace_launch *launch, cudaError_t error)
{
    cushim_trace_end(launch, error == cudaSuccess);
    return error;
}

#define LAUNCH(name, default_stream)                                                                                   \
    WRAPPER(cudaError_t, name, const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,     \
            cudaStream_t stream)                                                                                       \
    {                                                                                                                  \
        struct request request = {function, grid, block, arguments, shared_bytes, stream ? stream : default_stream};   \
        struct trace_launch launch;                                                                                    \
        bool traced = begin(&launch, &request);                                                                        \
        cudaError_t error = __real_##name(function, grid, block, arguments, shared_bytes, stream);                     \
        return traced ? end(&launch, error) : error;                                                                   \
    }

#define LAUNCH_CONFIGURED(name, default_stream)                                                                        \
    WRAPPER(cudaError_t, name, const cudaLaunchConfig_t *config, const void *function, void **arguments)               \
    {                                                                                                                  \
        if (!config)                                                                                                   \
            return __real_##name(config, function, arguments);                                                         \
        struct request request = {                                                                                     \
            function,  config->gridDim,          config->blockDim,                                                     \
            arguments, config->dynamicSmemBytes, config->stream ? config->stream : default_stream};                    \
        struct trace_launch launch;                                                                                    \
        bool traced = begin(&launch, &request);                                                                        \
        cudaError_t error = __real_##name(config, function, arguments);                                                \
        return traced ? end(&launch, error) : error;                                                                   \
    }

/* The first is what <<<>>> calls since CUDA 13. */
BOTH_STREAM_FORMS(LAUNCH, __cudaLaunchKernel)
BOTH_STREAM_FORMS(LAUNCH, cudaLaunchKernel)
BOTH_STREAM_FORMS(LAUNCH, cudaLaunchCooperativeKernel)
BOTH_STREAM_FORMS(LAUNCH_CONFIGURED, cudaLaunchKernelExC)

static cudaError_t count_capture(cudaError_t error)
{
    captures += error == cudaSuccess;
    return error;
}

#define BEGIN_CAPTURE(name, default_stream)                                                                            \
    WRAPPER(cudaError_t, name, cudaStream_t stream, enum cudaStreamCaptureMode mode)                                   \
    {                                                                                                                  \
        return count_capture(__real_##name(stream, mode));                                                             \
    }

#define BEGIN_CAPTURE_TO_GRAPH(name, default_stream)                                                                   \
    WRAPPER(cudaError_t, name, cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *nodes,                   \
            const void *edges, size_t count, enum cudaStreamCaptureMode mode)                                          \
    {                                                                                                                  \
        return count_capture(__real_##name(stream, graph, nodes, edges, count, mode));                                 \
    }

#define END_CAPTURE(name, default_stream)                                                                              \
    WRAPPER(cudaError_t, name, cudaStream_t stream, cudaGraph_t *graph)                                                \
    {                                                                                                                  \
        cudaError_t error = __real_##name(stream, graph);                                                              \
        captures -= error == cudaSuccess || error == cudaErrorStreamCaptureInvalidated ||                              \
                    error == cudaErrorStreamCaptureUnjoined;                                                           \
        return error;                                                                                                  \
    }

BOTH_STREAM_FORMS(BEGIN_CAPTURE, cudaStreamBeginCapture)
BOTH_STREAM_FORMS(BEGIN_CAPTURE_TO_GRAPH, cudaStreamBeginCaptureToGraph)
BOTH_STREAM_FORMS(END_CAPTURE, cudaStreamEndCapture)
