/* capture.c: turns the work that streams are given into a graph. The API's lock guards all that is here. */
#include "emu/api/graph/capture.h"

#include "emu/api/event.h"
#include "emu/api/graph/graph.h"
#include "emu/api/stream.h"

#include <stdlib.h>

static _Atomic(struct cushim_api_capture *) captures;
static unsigned long long last_id;

static cudaError_t spoil(struct cushim_api_capture *capture, cudaError_t err)
{
    capture->spoiled = true;
    return cushim_api_result(err);
}

cudaError_t cushim_api_capture_check_active(cudaStream_t stream)
{
    struct cushim_api_capture *capture = stream->capture;
    if (!capture)
        return cushim_api_result(cudaErrorIllegalState);
    return capture->spoiled ? cushim_api_result(cudaErrorStreamCaptureInvalidated) : cudaSuccess;
}

static struct cushim_api_capture *capture_of(cudaEvent_t event)
{
    struct cushim_api_capture *capture = captures;
    while (capture && capture->id != event->capture_id)
        capture = capture->next;
    return capture;
}

/* Waiting for an event only appends to a stream's tips. They are made distinct here, when they are needed. */
cushim_api_nodes *cushim_api_capture_tips(cudaStream_t stream)
{
    cushim_api_nodes *tips = &stream->capture_tips;
    for (size_t i = tips->count; i-- > 0;)
        tips->items[i]->scratch = i;
    size_t count = 0;
    for (size_t i = 0; i < tips->count; i++)
        if (tips->items[i]->scratch == i)
            tips->items[count++] = tips->items[i];
    tips->count = count;
    return tips;
}

static bool assign(cushim_api_nodes *list, const cudaGraphNode_t *nodes, size_t count)
{
    list->count = 0;
    return TRY_EXTEND(list, nodes, count);
}

/* Capturing */

cudaError_t cushim_api_capture_operation(cudaStream_t stream, const struct cushim_api_operation *operation)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_capture_check_active(stream);
    if (err)
        return err;
    struct cushim_api_capture *capture = stream->capture;
    cushim_api_nodes *tips = cushim_api_capture_tips(stream);
    cudaGraphNode_t node;
    struct cushim_api_operation own = *operation;
    own.context = cushim_api_stream_context(stream);
    err = cushim_api_node_add(&node, capture->graph, tips->items, tips->count, &own);
    if (!err)
        err = cushim_api_memory_result(assign(tips, &node, 1));
    return err ? spoil(capture, err) : cudaSuccess;
}

cudaError_t cushim_api_capture_record(cudaStream_t stream, cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_capture_check_active(stream);
    if (err)
        return err;
    struct cushim_api_capture *capture = stream->capture;
    const cushim_api_nodes *tips = cushim_api_capture_tips(stream);
    if (!assign(&event->captured_nodes, tips->items, tips->count))
        return spoil(capture, cudaErrorMemoryAllocation);
    event->capture_id = capture->id;
    return cudaSuccess;
}

static cudaError_t join(cudaStream_t stream, struct cushim_api_capture *capture)
{
    if (stream->role == CUSHIM_API_LEGACY_STREAM)
        return spoil(capture, cudaErrorStreamCaptureImplicit);
    if (!TRY_APPEND(&capture->streams, stream))
        return spoil(capture, cudaErrorMemoryAllocation);
    stream->capture = capture;
    return cudaSuccess;
}

cudaError_t cushim_api_capture_wait(cudaStream_t stream, cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_capture *own = stream->capture;
    if (!event->capture_id)
        return own && event->marker ? spoil(own, cudaErrorStreamCaptureIsolation)
                                    : cushim_api_capture_check_active(stream);
    struct cushim_api_capture *capture = capture_of(event);
    if (!capture)
        return cushim_api_result(cudaErrorInvalidValue);
    if (own && own != capture)
        return spoil(own, spoil(capture, cudaErrorStreamCaptureMerge));
    cudaError_t err = own ? cudaSuccess : join(stream, capture);
    if (!err)
        err = cushim_api_capture_check_active(stream);
    if (!err && !TRY_EXTEND(&stream->capture_tips, event->captured_nodes.items, event->captured_nodes.count))
        err = spoil(capture, cudaErrorMemoryAllocation);
    return err;
}

/* Refusing */

static cudaError_t spoil_stream(cudaStream_t stream, cudaError_t err)
{
    CUSHIM_API_LOCKED;
    return stream->capture ? spoil(stream->capture, err) : cudaSuccess;
}

cudaError_t cushim_api_capture_refuse(cudaStream_t stream)
{
    return stream->capture ? spoil_stream(stream, cudaErrorStreamCaptureUnsupported) : cudaSuccess;
}

void cushim_api_capture_spoil(cudaStream_t stream)
{
    spoil_stream(stream, cudaSuccess);
}

cudaError_t cushim_api_capture_refuse_event(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_capture *capture = capture_of(event);
    return capture ? spoil(capture, cudaErrorCapturedEvent) : cushim_api_result(cudaErrorInvalidValue);
}

typedef bool capture_test(const struct cushim_api_capture *capture, int tenant);

static bool has_stream(const struct cushim_api_capture *capture, int tenant, unsigned unwanted_flags)
{
    FOR_EACH (stream, capture->streams)
        if (stream->tenant == tenant && !(stream->flags & unwanted_flags))
            return true;
    return false;
}

static bool is_of_tenant(const struct cushim_api_capture *capture, int tenant)
{
    return has_stream(capture, tenant, 0);
}

static bool blocks_legacy_stream(const struct cushim_api_capture *capture, int tenant)
{
    return has_stream(capture, tenant, cudaStreamNonBlocking);
}

static bool forbids_unsafe_calls(const struct cushim_api_capture *capture, int tenant)
{
    (void)tenant;
    if (capture->mode == cudaStreamCaptureModeRelaxed || cushim_api_thread.capture_mode == cudaStreamCaptureModeRelaxed)
        return false;
    return capture->thread == &cushim_api_thread || (capture->mode == cudaStreamCaptureModeGlobal &&
                                                     cushim_api_thread.capture_mode == cudaStreamCaptureModeGlobal);
}

static cudaError_t spoil_each(capture_test *test, int tenant, cudaError_t refusal)
{
    if (!captures)
        return cudaSuccess;
    CUSHIM_API_LOCKED;
    cudaError_t err = cudaSuccess;
    for (struct cushim_api_capture *capture = captures; capture; capture = capture->next)
        if (test(capture, tenant))
            err = spoil(capture, refusal);
    return err;
}

cudaError_t cushim_api_capture_check_context(int tenant)
{
    return spoil_each(is_of_tenant, tenant, cudaErrorStreamCaptureUnsupported);
}

cudaError_t cushim_api_capture_check_legacy(int tenant)
{
    return spoil_each(blocks_legacy_stream, tenant, cudaErrorStreamCaptureImplicit);
}

cudaError_t cushim_api_capture_check_unsafe(void)
{
    return spoil_each(forbids_unsafe_calls, 0, cudaErrorStreamCaptureUnsupported);
}

cudaError_t cushim_api_enter_unsafe(int *device)
{
    cudaError_t err = cushim_api_enter(device);
    return err ? err : cushim_api_capture_check_unsafe();
}

cudaError_t cushim_api_enter_to_free(void)
{
    cudaError_t err = cushim_api_enter_with_handle();
    return err ? err : cushim_api_capture_check_unsafe();
}

/* Beginning and ending */

static void detach(cudaStream_t stream)
{
    stream->capture = NULL;
    CLEAR(&stream->capture_tips);
    free(stream->capture_edges);
    stream->capture_edges = NULL;
}

static void end_capture(struct cushim_api_capture *capture)
{
    FOR_EACH (stream, capture->streams)
        detach(stream);
    if (capture->spoiled && capture->owns_graph && cushim_api_is_graph(capture->graph))
        cushim_api_graph_destroy(capture->graph);
    if (captures == capture)
        captures = capture->next;
    for (struct cushim_api_capture *each = captures; each; each = each->next)
        if (each->next == capture)
            each->next = capture->next;
    CLEAR(&capture->streams);
    free(capture);
}

cudaError_t cushim_api_capture_begin(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                     size_t count, enum cudaStreamCaptureMode mode)
{
    if (stream->role == CUSHIM_API_LEGACY_STREAM)
        return cushim_api_result(cudaErrorStreamCaptureUnsupported);
    if (stream->capture)
        return cushim_api_result(cudaErrorIllegalState);
    struct cushim_api_capture *capture = malloc(sizeof *capture);
    if (!capture)
        return cushim_api_result(cudaErrorMemoryAllocation);
    *capture = (struct cushim_api_capture){
        .id = ++last_id,
        .graph = graph ? graph : cushim_api_graph_create(),
        .owns_graph = !graph,
        .mode = mode,
        .thread = &cushim_api_thread,
        .next = captures,
    };
    captures = capture;
    if (capture->graph && !join(stream, capture) && assign(&stream->capture_tips, dependencies, count))
        return cudaSuccess;
    capture->spoiled = true;
    end_capture(capture);
    return cushim_api_result(cudaErrorMemoryAllocation);
}

/* Sets the scratch of these nodes and of all that they follow, and clears that of the graph's others. */
static bool mark_ancestors(cudaGraph_t graph, const cushim_api_nodes *nodes)
{
    FOR_EACH (node, graph->nodes)
        node->scratch = 0;
    cushim_api_nodes waiting = {0};
    bool succeeded = assign(&waiting, nodes->items, nodes->count);
    while (succeeded && waiting.count > 0) {
        cudaGraphNode_t node = waiting.items[--waiting.count];
        if (node->scratch)
            continue;
        node->scratch = 1;
        succeeded = TRY_EXTEND(&waiting, node->dependencies.items, node->dependencies.count);
    }
    CLEAR(&waiting);
    return succeeded;
}

/* The stream that began the capture must follow the work of every other. */
static cudaError_t check_joined(const struct cushim_api_capture *capture)
{
    cudaStream_t origin = capture->streams.items[0];
    if (capture->streams.count > 1 && !mark_ancestors(capture->graph, &origin->capture_tips))
        return cushim_api_result(cudaErrorMemoryAllocation);
    for (size_t i = 1; i < capture->streams.count; i++) {
        const cushim_api_nodes *tips = &capture->streams.items[i]->capture_tips;
        for (size_t j = 0; j < tips->count; j++)
            if (!tips->items[j]->scratch)
                return cushim_api_result(cudaErrorStreamCaptureUnjoined);
    }
    return cudaSuccess;
}

cudaError_t cushim_api_capture_end(cudaStream_t stream, cudaGraph_t *graph)
{
    struct cushim_api_capture *capture = stream->capture;
    if (!capture)
        return cushim_api_result(cudaErrorIllegalState);
    if (stream != capture->streams.items[0])
        return spoil(capture, cudaErrorStreamCaptureUnmatched);
    bool may_end = capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == &cushim_api_thread;
    cudaError_t err =
        may_end ? cushim_api_capture_check_active(stream) : cushim_api_result(cudaErrorStreamCaptureWrongThread);
    if (!err)
        err = check_joined(capture);
    if (!err && graph)
        *graph = capture->graph;
    capture->spoiled = err || !graph;
    end_capture(capture);
    return err;
}

void cushim_api_capture_leave(cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_capture *capture = stream->capture;
    if (!capture)
        return;
    if (stream == capture->streams.items[0]) {
        capture->spoiled = true;
        end_capture(capture);
    } else {
        REMOVE(&capture->streams, stream);
        detach(stream);
    }
}

/* Looking in */

cudaError_t cushim_api_capture_check_query(cudaStream_t stream)
{
    for (const struct cushim_api_capture *capture = captures; capture; capture = capture->next)
        if (stream->role == CUSHIM_API_LEGACY_STREAM && blocks_legacy_stream(capture, stream->tenant))
            return cushim_api_result(cudaErrorStreamCaptureImplicit);
    return cudaSuccess;
}
