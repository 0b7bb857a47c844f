/* event.h: events. Each stands for the place where it was last recorded: a marker in a queue, or nodes in a capture. */
#ifndef CUSHIM_API_EVENT_H
#define CUSHIM_API_EVENT_H

#include "emu/api/context.h"
#include "emu/api/handle.h"
#include "emu/core/sched/queue.h"

struct CUevent_st {
    struct cushim_api_handle handle;
    int device;
    unsigned flags;
    /* The API's lock guards the rest. */
    struct cushim_marker *marker;
    unsigned long long capture_id; /* or 0 */
    cushim_api_nodes captured_nodes;
};

cudaError_t cushim_api_event_create(cudaEvent_t *event, int device, unsigned flags);
bool cushim_api_is_event(cudaEvent_t event);
/* Under the API's lock. */
void cushim_api_event_destroy(void *object);
void cushim_api_events_reset(const struct CUctx_st *context);

/* What recording and waiting do outside a capture. They pass over an event that has been destroyed. */
cudaError_t cushim_api_event_mark(cudaEvent_t event, struct cushim_queue *queue);
cudaError_t cushim_api_event_follow(cudaEvent_t event, struct cushim_queue *queue);

/* A reference to the event's marker, or null. */
struct cushim_marker *cushim_api_event_marker(cudaEvent_t event);

#endif
