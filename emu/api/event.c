/* event.c: ties events to markers. */
#include "emu/api/event.h"

#include "emu/api/context.h"

static struct cushim_api_kind events = {CUSHIM_API_ON_DEVICE(struct CUevent_st)};

bool cushim_api_is_event(cudaEvent_t event)
{
    return cushim_api_handle_is(event, &events);
}

cudaError_t cushim_api_event_create(cudaEvent_t *event, int device, unsigned flags)
{
    CUSHIM_API_LOCKED;
    cudaEvent_t created = cushim_api_handle_create(&events);
    if (!created)
        return cushim_api_result(cudaErrorMemoryAllocation);
    created->device = device;
    created->flags = flags;
    *event = created;
    return cudaSuccess;
}

void cushim_api_event_destroy(void *object)
{
    cudaEvent_t event = object;
    cushim_marker_release(event->marker);
    CLEAR(&event->captured_nodes);
    cushim_api_handle_destroy(event);
}

void cushim_api_events_reset(const struct CUctx_st *context)
{
    cushim_api_handle_visit_own(&events, cushim_api_event_destroy, context);
}

cudaError_t cushim_api_event_mark(cudaEvent_t event, struct cushim_queue *queue)
{
    struct cushim_marker *marker = cushim_queue_mark(queue);
    if (!marker)
        return cushim_api_result(cudaErrorMemoryAllocation);
    CUSHIM_API_LOCKED;
    if (cushim_api_is_event(event)) {
        cushim_marker_release(event->marker);
        event->marker = marker;
        event->capture_id = 0;
    } else {
        cushim_marker_release(marker);
    }
    return cudaSuccess;
}

struct cushim_marker *cushim_api_event_marker(cudaEvent_t event)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_event(event) || !event->marker)
        return NULL;
    cushim_marker_retain(event->marker);
    return event->marker;
}

cudaError_t cushim_api_event_follow(cudaEvent_t event, struct cushim_queue *queue)
{
    struct cushim_marker *marker = cushim_api_event_marker(event);
    bool followed = !marker || cushim_queue_follow(queue, marker);
    cushim_marker_release(marker);
    return cushim_api_memory_result(followed);
}
