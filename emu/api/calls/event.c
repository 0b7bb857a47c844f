/* event.c: records events, and makes streams and the host wait for them. */
#include "emu/api/event.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory_pool.h"
#include "emu/api/operation.h"
#include "emu/api/stream.h"

enum { EVENT_FLAGS = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess };

static cudaError_t check_event(cudaEvent_t event)
{
    return cushim_api_is_event(event) ? cushim_api_check_usable(event->device)
                                      : cushim_api_result(cudaErrorInvalidResourceHandle);
}

cudaError_t cushim_call_event_create_with_flags(cudaEvent_t *event, unsigned flags)
{
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (err)
        return err;
    if (!event || (flags & ~EVENT_FLAGS) || ((flags & cudaEventInterprocess) && !(flags & cudaEventDisableTiming)))
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_event_create(event, device, flags);
}

cudaError_t cushim_call_event_destroy(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = check_event(event);
    if (err)
        return err;
    cushim_api_event_destroy(event);
    return cudaSuccess;
}

static cudaError_t enter_with_event(cudaStream_t *stream, cudaEvent_t event, unsigned flags)
{
    cudaError_t err = cushim_api_stream_enter(stream);
    if (err)
        return err;
    if (!cushim_api_is_event(event))
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    return cushim_api_require(flags <= cudaEventRecordExternal);
}

/* With its External flag, recording or waiting becomes a node of the graph that is being captured. */
static cudaError_t capture_as_node(cudaStream_t stream, enum cudaGraphNodeType type, cudaEvent_t event)
{
    if (!stream->capture)
        return cushim_api_result(cudaErrorIllegalState);
    return cushim_api_capture_operation(
        stream, &(struct cushim_api_operation){.type = type, .device = stream->device, .event = event});
}

cudaError_t cushim_call_event_record_with_flags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    cudaError_t err = enter_with_event(&stream, event, flags);
    if (err)
        return err;
    if (event->handle.context != cushim_api_stream_context(stream))
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    if (flags == cudaEventRecordExternal)
        return capture_as_node(stream, cudaGraphNodeTypeEventRecord, event);
    return stream->capture ? cushim_api_capture_record(stream, event) : cushim_api_event_mark(event, stream->queue);
}

cudaError_t cushim_call_event_record(cudaEvent_t event, cudaStream_t stream)
{
    return cushim_call_event_record_with_flags(event, stream, cudaEventRecordDefault);
}

static bool is_captured(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    return event->capture_id != 0;
}

cudaError_t cushim_call_stream_wait_event(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    cudaError_t err = enter_with_event(&stream, event, flags);
    if (err)
        return err;
    if (flags == cudaEventWaitExternal)
        return capture_as_node(stream, cudaGraphNodeTypeWaitEvent, event);
    return stream->capture || is_captured(event) ? cushim_api_capture_wait(stream, event)
                                                 : cushim_api_event_follow(event, stream->queue);
}

static cudaError_t enter_to_watch(cudaEvent_t event)
{
    cudaError_t err = check_event(event);
    if (err)
        return err;
    return is_captured(event) ? cushim_api_capture_refuse_event(event) : cushim_api_capture_check_unsafe();
}

cudaError_t cushim_call_event_query(cudaEvent_t event)
{
    cudaError_t err = enter_to_watch(event);
    if (err)
        return err;
    struct cushim_marker *marker = cushim_api_event_marker(event);
    bool reached = !marker || cushim_marker_is_reached(marker);
    cushim_marker_release(marker);
    err = check_event(event);
    return err || reached ? err : cudaErrorNotReady; /* which is no failure, and is not recorded */
}

cudaError_t cushim_call_event_synchronize(cudaEvent_t event)
{
    cudaError_t err = enter_to_watch(event);
    if (err)
        return err;
    struct cushim_marker *marker = cushim_api_event_marker(event);
    if (marker)
        err = cushim_api_synchronized(cushim_marker_wait(marker));
    cushim_marker_release(marker);
    return err;
}

static cudaError_t check_timed(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = check_event(event);
    if (err)
        return err;
    if (event->capture_id)
        return cushim_api_capture_refuse_event(event);
    return event->marker && !(event->flags & cudaEventDisableTiming)
               ? cudaSuccess
               : cushim_api_result(cudaErrorInvalidResourceHandle);
}

static bool read_time(uint64_t *nanoseconds, cudaEvent_t event)
{
    struct cushim_marker *marker = cushim_api_event_marker(event);
    bool reached = marker && cushim_marker_is_reached(marker);
    if (reached)
        *nanoseconds = cushim_marker_nanoseconds(marker);
    cushim_marker_release(marker);
    return reached;
}

cudaError_t cushim_call_event_elapsed_time(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    cudaError_t err = milliseconds ? check_timed(start) : cushim_api_result(cudaErrorInvalidValue);
    if (!err)
        err = check_timed(end);
    if (err)
        return err;
    if (start->handle.context != end->handle.context)
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    uint64_t from;
    uint64_t to;
    if (!read_time(&from, start) || !read_time(&to, end))
        return cudaErrorNotReady;
    *milliseconds = (float)((double)(int64_t)(to - from) / 1e6);
    return check_event(end);
}
