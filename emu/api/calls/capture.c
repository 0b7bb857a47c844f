/* capture.c: begins, ends and looks into captures. */
#include "emu/api/graph/capture.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/graph.h"
#include "emu/api/stream.h"

#include <stdlib.h>

cudaError_t cushim_call_thread_exchange_stream_capture_mode(enum cudaStreamCaptureMode *mode)
{
    if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed)
        return cushim_api_result(cudaErrorInvalidValue);
    enum cudaStreamCaptureMode before = cushim_api_thread.capture_mode;
    cushim_api_thread.capture_mode = *mode;
    *mode = before;
    return cudaSuccess;
}

static cudaError_t begin_capture(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                 size_t count, enum cudaStreamCaptureMode mode)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = (unsigned)mode > cudaStreamCaptureModeRelaxed ? cushim_api_result(cudaErrorInvalidValue)
                                                                    : cushim_api_stream_find(&stream);
    return err ? err : cushim_api_capture_begin(stream, graph, dependencies, count, mode);
}

cudaError_t cushim_call_stream_begin_capture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    return begin_capture(stream, NULL, NULL, 0, mode);
}

cudaError_t cushim_call_stream_begin_capture_to_graph(cudaStream_t stream, cudaGraph_t graph,
                                                      const cudaGraphNode_t *dependencies,
                                                      const cudaGraphEdgeData *edges, size_t count,
                                                      enum cudaStreamCaptureMode mode)
{
    (void)edges;
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_check_dependencies(graph, dependencies, count);
    return err ? err : begin_capture(stream, graph, dependencies, count, mode);
}

cudaError_t cushim_call_stream_end_capture(cudaStream_t stream, cudaGraph_t *graph)
{
    CUSHIM_API_LOCKED;
    if (graph)
        *graph = NULL;
    cudaError_t err = cushim_api_stream_find(&stream);
    return err ? err : cushim_api_capture_end(stream, graph);
}

/* The edges from a stream's tips, which are all of the default type. */
static const cudaGraphEdgeData *describe_edges(cudaStream_t stream)
{
    free(stream->capture_edges);
    size_t count = stream->capture_tips.count;
    stream->capture_edges = count ? calloc(count, sizeof *stream->capture_edges) : NULL;
    return stream->capture_edges;
}

cudaError_t cushim_call_stream_get_capture_info(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                                unsigned long long *id, cudaGraph_t *graph,
                                                const cudaGraphNode_t **dependencies, const cudaGraphEdgeData **edges,
                                                size_t *count)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = status ? cushim_api_stream_find(&stream) : cushim_api_result(cudaErrorInvalidValue);
    if (!err)
        err = cushim_api_capture_check_query(stream);
    if (err)
        return err;
    const struct cushim_api_capture *capture = stream->capture;
    *status = cudaStreamCaptureStatusNone;
    if (capture)
        *status = capture->spoiled ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    if (id)
        *id = capture ? capture->id : 0;
    if (graph)
        *graph = capture ? capture->graph : NULL;
    if (dependencies || edges || count)
        cushim_api_capture_tips(stream);
    if (dependencies)
        *dependencies = stream->capture_tips.items;
    if (edges)
        *edges = describe_edges(stream);
    if (count)
        *count = stream->capture_tips.count;
    return cudaSuccess;
}

cudaError_t cushim_call_stream_is_capturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return cushim_call_stream_get_capture_info(stream, status, NULL, NULL, NULL, NULL, NULL);
}

cudaError_t cushim_call_stream_update_capture_dependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                           const cudaGraphEdgeData *edges, size_t count, unsigned flags)
{
    (void)edges;
    CUSHIM_API_LOCKED;
    cudaError_t err = flags <= cudaStreamSetCaptureDependencies ? cushim_api_stream_find(&stream)
                                                                : cushim_api_result(cudaErrorInvalidValue);
    if (!err)
        err = cushim_api_capture_check_active(stream);
    if (!err)
        err = cushim_api_check_dependencies(((struct cushim_api_capture *)stream->capture)->graph, dependencies, count);
    if (err)
        return err;
    if (flags == cudaStreamSetCaptureDependencies)
        stream->capture_tips.count = 0;
    return cushim_api_memory_result(TRY_EXTEND(&stream->capture_tips, dependencies, count));
}
