/* capture.h: stream capture, as the other families see it.
 *
 * A call that a capture cannot allow fails, and spoils the capture, which then ends without a graph. While nothing is
 * being captured each check is one atomic load. */
#ifndef CUSHIM_API_GRAPH_CAPTURE_H
#define CUSHIM_API_GRAPH_CAPTURE_H

#include "emu/api/operation.h"

/* What a capturing stream does in place of the work. */
cudaError_t cushim_api_capture_operation(cudaStream_t stream, const struct cushim_api_operation *operation);
cudaError_t cushim_api_capture_record(cudaStream_t stream, cudaEvent_t event);
/* Also for any stream, if the event was recorded in a capture. */
cudaError_t cushim_api_capture_wait(cudaStream_t stream, cudaEvent_t event);

/* For a call that cannot be captured, on a stream that may be capturing. */
cudaError_t cushim_api_capture_refuse(cudaStream_t stream);
/* For a query of an event that was recorded in a capture. */
cudaError_t cushim_api_capture_refuse_event(cudaEvent_t event);
/* For a call that waits for a whole device. */
cudaError_t cushim_api_capture_check_device(int device);
/* For a use of a device's legacy stream, which would join any blocking stream that is capturing. */
cudaError_t cushim_api_capture_check_legacy(int device);
/* For a call that the capture modes govern. */
cudaError_t cushim_api_capture_check_unsafe(void);

/* Spoils the stream's capture, if there is one. */
void cushim_api_capture_spoil(cudaStream_t stream);
/* Takes a stream that is being destroyed out of its capture, if there is one. */
void cushim_api_capture_leave(cudaStream_t stream);

#endif
