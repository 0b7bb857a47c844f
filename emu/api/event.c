/* event.c: records events, and makes streams and the host wait for them. */
#include "emu/api/event.h"

#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory_pool.h"
#include "emu/api/stream.h"

enum { EVENT_FLAGS = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess };

static struct cushim_api_kind events = {.object_bytes = sizeof(struct CUevent_st)};

bool cushim_api_is_event(cudaEvent_t event)
{
    return cushim_api_handle_is(event, &events);
}

static cudaError_t check_event(cudaEvent_t event)
{
    return cushim_api_is_event(event) ? cushim_api_check_usable(event->device)
                                      : cushim_api_result(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (err)
        return err;
    if (!event || (flags & ~EVENT_FLAGS) || ((flags & cudaEventInterprocess) && !(flags & cudaEventDisableTiming)))
        return cushim_api_result(cudaErrorInvalidValue);
    CUSHIM_API_LOCKED;
    cudaEvent_t created = cushim_api_handle_create(&events);
    if (!created)
        return cushim_api_result(cudaErrorMemoryAllocation);
    created->device = device;
    created->flags = flags;
    *event = created;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

static void release_marker(struct cushim_marker *marker)
{
    if (marker)
        cushim_marker_release(marker);
}

static void destroy_if_on(void *object, int device)
{
    cudaEvent_t event = object;
    if (event->device != device)
        return;
    release_marker(event->marker);
    CLEAR(&event->captured_nodes);
    cushim_api_handle_destroy(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = check_event(event);
    if (err)
        return err;
    destroy_if_on(event, event->device);
    return cudaSuccess;
}

void cushim_api_events_reset(int device)
{
    cushim_api_handle_visit(&events, destroy_if_on, device);
}

cudaError_t cushim_api_event_mark(cudaEvent_t event, struct cushim_queue *queue)
{
    struct cushim_marker *marker = cushim_queue_mark(queue);
    if (!marker)
        return cushim_api_result(cudaErrorMemoryAllocation);
    CUSHIM_API_LOCKED;
    if (cushim_api_is_event(event)) {
        release_marker(event->marker);
        event->marker = marker;
        event->capture_id = 0;
    } else {
        release_marker(marker);
    }
    return cudaSuccess;
}

/* A reference to the event's marker, or null. */
static struct cushim_marker *retain_marker(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_event(event) || !event->marker)
        return NULL;
    cushim_marker_retain(event->marker);
    return event->marker;
}

cudaError_t cushim_api_event_follow(cudaEvent_t event, struct cushim_queue *queue)
{
    struct cushim_marker *marker = retain_marker(event);
    bool followed = !marker || cushim_queue_follow(queue, marker);
    release_marker(marker);
    return cushim_api_memory_result(followed);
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

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    cudaError_t err = enter_with_event(&stream, event, flags);
    if (err)
        return err;
    if (event->device != stream->device)
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    if (flags == cudaEventRecordExternal)
        return capture_as_node(stream, cudaGraphNodeTypeEventRecord, event);
    return stream->capture ? cushim_api_capture_record(stream, event) : cushim_api_event_mark(event, stream->queue);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

static bool is_captured(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    return event->capture_id != 0;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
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

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    cudaError_t err = enter_to_watch(event);
    if (err)
        return err;
    struct cushim_marker *marker = retain_marker(event);
    bool reached = !marker || cushim_marker_is_reached(marker);
    release_marker(marker);
    err = check_event(event);
    return err || reached ? err : cudaErrorNotReady; /* which is no failure, and is not recorded */
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    cudaError_t err = enter_to_watch(event);
    if (err)
        return err;
    struct cushim_marker *marker = retain_marker(event);
    if (marker)
        err = cushim_api_synchronized(cushim_marker_wait(marker));
    release_marker(marker);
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
    struct cushim_marker *marker = retain_marker(event);
    bool reached = marker && cushim_marker_is_reached(marker);
    if (reached)
        *nanoseconds = cushim_marker_nanoseconds(marker);
    release_marker(marker);
    return reached;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    cudaError_t err = milliseconds ? check_timed(start) : cushim_api_result(cudaErrorInvalidValue);
    if (!err)
        err = check_timed(end);
    if (err)
        return err;
    if (start->device != end->device)
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    uint64_t from;
    uint64_t to;
    if (!read_time(&from, start) || !read_time(&to, end))
        return cudaErrorNotReady;
    *milliseconds = (float)((double)(int64_t)(to - from) / 1e6);
    return check_event(end);
}
