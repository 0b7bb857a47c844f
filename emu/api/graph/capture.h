/* capture.h: stream capture.
 *
 * A call that a capture cannot allow fails, and spoils the capture, which then ends without a graph. While nothing is
 * being captured each check is one atomic load. */
#ifndef CUSHIM_API_GRAPH_CAPTURE_H
#define CUSHIM_API_GRAPH_CAPTURE_H

#include "emu/api/context.h"
#include "emu/api/handle.h"
#include "emu/api/operation.h"

struct cushim_api_capture {
    unsigned long long id;
    cudaGraph_t graph;
    bool owns_graph, spoiled;
    enum cudaStreamCaptureMode mode;
    const struct cushim_api_thread *thread; /* that began it */
    LIST(cudaStream_t) streams;             /* the one that began it, then those that joined */
    struct cushim_api_capture *next;
};

/* What a capturing stream does in place of the work. */
cudaError_t cushim_api_capture_operation(cudaStream_t stream, const struct cushim_api_operation *operation);
cudaError_t cushim_api_capture_record(cudaStream_t stream, cudaEvent_t event);
/* Also for any stream, if the event was recorded in a capture. */
cudaError_t cushim_api_capture_wait(cudaStream_t stream, cudaEvent_t event);

/* For a call that cannot be captured, on a stream that may be capturing. */
cudaError_t cushim_api_capture_refuse(cudaStream_t stream);
/* For a query of an event that was recorded in a capture. */
cudaError_t cushim_api_capture_refuse_event(cudaEvent_t event);
/* For a call that waits for a whole context. */
cudaError_t cushim_api_capture_check_context(int tenant);
/* For a use of a context's legacy stream, which would join any blocking stream that is capturing. */
cudaError_t cushim_api_capture_check_legacy(int tenant);
/* For a call that the capture modes govern. */
cudaError_t cushim_api_capture_check_unsafe(void);
/* Enters a call that a capture forbids, as it does all that allocate or free at once. */
cudaError_t cushim_api_enter_unsafe(int *device);
cudaError_t cushim_api_enter_to_free(void);

/* Spoils the stream's capture, if there is one. */
void cushim_api_capture_spoil(cudaStream_t stream);
/* Takes a stream that is being destroyed out of its capture, if there is one. */
void cushim_api_capture_leave(cudaStream_t stream);

/* The rest expect the API's lock held. */

/* A null `graph` asks for a new one. */
cudaError_t cushim_api_capture_begin(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                     size_t count, enum cudaStreamCaptureMode mode);
cudaError_t cushim_api_capture_end(cudaStream_t stream, cudaGraph_t *graph);
/* Fails unless the stream's capture can go on. Another thread may have ended it since the caller looked. */
cudaError_t cushim_api_capture_check_active(cudaStream_t stream);
/* Asking about the legacy stream is refused when using it would be, but spoils nothing. */
cudaError_t cushim_api_capture_check_query(cudaStream_t stream);
/* The nodes that the stream's next operation follows. */
cushim_api_nodes *cushim_api_capture_tips(cudaStream_t stream);

#endif
