/* stream.h: streams. Each is a queue of the core, and may be capturing. */
#ifndef CUSHIM_API_STREAM_H
#define CUSHIM_API_STREAM_H

#include "emu/api/context.h"
#include "emu/api/handle.h"
#include "emu/core/sched/queue.h"

enum cushim_api_stream_role { CUSHIM_API_CREATED_STREAM, CUSHIM_API_LEGACY_STREAM, CUSHIM_API_PER_THREAD_STREAM };

struct CUstream_st {
    struct cushim_api_handle handle;
    struct cushim_queue *queue;
    int device, tenant;
    unsigned flags;
    enum cushim_api_stream_role role;
    unsigned long long id;
    /* The API's lock guards the rest, but `capture` may be tested without it. */
    _Atomic(struct cushim_api_capture *) capture;
    cushim_api_nodes capture_tips;    /* the nodes that its next captured operation follows */
    cudaGraphEdgeData *capture_edges; /* as last handed to the program */
    cudaLaunchAttributeValue attributes[cudaLaunchAttributeMemSyncDomain + 1];
};

/* Replaces a handle, which may be one of the default streams', by the stream. Fails with its device's sticky error. */
cudaError_t cushim_api_stream_find(cudaStream_t *stream);

/* The same for a call that gives the stream work or waits for it, which on the legacy stream spoils some captures. */
cudaError_t cushim_api_stream_enter(cudaStream_t *stream);

/* The same for a call that cannot be captured. */
cudaError_t cushim_api_stream_enter_uncaptured(cudaStream_t *stream);

/* A default stream passes to its tenant's next context, so one is the current context's. */
static inline struct CUctx_st *cushim_api_stream_context(cudaStream_t stream)
{
    return stream->role == CUSHIM_API_CREATED_STREAM ? stream->handle.context : cushim_api_thread.context;
}

void cushim_api_streams_reset(const struct CUctx_st *context);

/* Whether it is a live one, and no default stream's name. */
bool cushim_api_is_stream(cudaStream_t stream);
/* Null if the host is out of memory. */
cudaStream_t cushim_api_stream_create(int tenant, enum cushim_api_stream_role role, unsigned flags);
void cushim_api_stream_destroy(cudaStream_t stream);

#endif
