/* stream.c: streams and their captures, the words that they write and wait for, and events. */
#include "emu/api/stream.h"
#include "emu/api/driver/driver.h"
#include "emu/api/operation.h"

FORWARD(cuStreamCreate, (CUstream * stream, unsigned flags), cushim_call_stream_create_with_flags(stream, flags))
FORWARD(cuStreamCreateWithPriority, (CUstream * stream, unsigned flags, int priority),
        cushim_call_stream_create_with_priority(stream, flags, priority))
FORWARD(cuStreamDestroy_v2, (CUstream stream), cushim_call_stream_destroy(stream))
FIRST_AS_SECOND(cuStreamDestroy)
FORWARD(cuStreamQuery, (CUstream stream), cushim_call_stream_query(stream))
FORWARD(cuStreamSynchronize, (CUstream stream), cushim_call_stream_synchronize(stream))
FORWARD(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags),
        cushim_call_stream_wait_event(stream, event, flags))
FORWARD(cuStreamAddCallback, (CUstream stream, CUstreamCallback callback, void *data, unsigned flags),
        cushim_call_stream_add_callback(stream, (cudaStreamCallback_t)(void (*)(void))callback, data, flags))
FORWARD(cuStreamGetFlags, (CUstream stream, unsigned *flags), cushim_call_stream_get_flags(stream, flags))
FORWARD(cuStreamGetId, (CUstream stream, unsigned long long *id), cushim_call_stream_get_id(stream, id))
FORWARD(cuStreamGetDevice, (CUstream stream, CUdevice *device), cushim_call_stream_get_device(stream, device))
FORWARD(cuStreamGetPriority, (CUstream stream, int *priority), cushim_call_stream_get_priority(stream, priority))
FORWARD(cuStreamGetAttribute, (CUstream stream, CUstreamAttrID id, CUstreamAttrValue *value),
        cushim_call_stream_get_attribute(stream, (cudaLaunchAttributeID)id, (cudaLaunchAttributeValue *)value))
FORWARD(cuStreamSetAttribute, (CUstream stream, CUstreamAttrID id, const CUstreamAttrValue *value),
        cushim_call_stream_set_attribute(stream, (cudaLaunchAttributeID)id, (const cudaLaunchAttributeValue *)value))
FORWARD(cuStreamCopyAttributes, (CUstream to, CUstream from), cushim_call_stream_copy_attributes(to, from))

cudaError_t cushim_cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green)
{
    cudaError_t err = IF_VALID(context || green, cushim_api_stream_find(&stream));
    if (!err && context)
        *context = cushim_api_stream_context(stream);
    if (!err && green)
        *green = NULL;
    return err;
}

FORWARD(cuStreamGetCtx, (CUstream stream, CUcontext *context), cushim_cuStreamGetCtx_v2(stream, context, NULL))
FORWARD(cuStreamGetGreenCtx, (CUstream stream, CUgreenCtx *green), cushim_cuStreamGetCtx_v2(stream, NULL, green))

/* Capture */

FORWARD(cuStreamBeginCapture_v2, (CUstream stream, CUstreamCaptureMode mode),
        cushim_call_stream_begin_capture(stream, (enum cudaStreamCaptureMode)mode))
FORWARD(cuStreamBeginCapture, (CUstream stream), cushim_call_stream_begin_capture(stream, cudaStreamCaptureModeRelaxed))
FORWARD(cuStreamBeginCaptureToGraph,
        (CUstream stream, CUgraph graph, const CUgraphNode *dependencies, const CUgraphEdgeData *edges, size_t count,
         CUstreamCaptureMode mode),
        cushim_call_stream_begin_capture_to_graph(stream, graph, dependencies, (const cudaGraphEdgeData *)edges, count,
                                                  (enum cudaStreamCaptureMode)mode))
FORWARD(cuStreamEndCapture, (CUstream stream, CUgraph *graph), cushim_call_stream_end_capture(stream, graph))
FORWARD(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus *status),
        cushim_call_stream_is_capturing(stream, (enum cudaStreamCaptureStatus *)status))
FORWARD(cuStreamGetCaptureInfo_v3,
        (CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
         const CUgraphNode **dependencies, const CUgraphEdgeData **edges, size_t *count),
        cushim_call_stream_get_capture_info(stream, (enum cudaStreamCaptureStatus *)status, (unsigned long long *)id,
                                            graph, dependencies, (const cudaGraphEdgeData **)edges, count))
FORWARD(cuStreamGetCaptureInfo_v2,
        (CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
         const CUgraphNode **dependencies, size_t *count),
        cushim_cuStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, NULL, count))
FORWARD(cuStreamGetCaptureInfo, (CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id),
        cushim_cuStreamGetCaptureInfo_v3(stream, status, id, NULL, NULL, NULL, NULL))
FORWARD(cuStreamUpdateCaptureDependencies_v2,
        (CUstream stream, CUgraphNode *dependencies, const CUgraphEdgeData *edges, size_t count, unsigned flags),
        cushim_call_stream_update_capture_dependencies(stream, dependencies, (const cudaGraphEdgeData *)edges, count,
                                                       flags))
FORWARD(cuStreamUpdateCaptureDependencies, (CUstream stream, CUgraphNode *dependencies, size_t count, unsigned flags),
        cushim_call_stream_update_capture_dependencies(stream, dependencies, NULL, count, flags))
FORWARD(cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode * mode),
        cushim_call_thread_exchange_stream_capture_mode((enum cudaStreamCaptureMode *)mode))

/* Words */

cudaError_t cushim_cuStreamBatchMemOp_v2(CUstream stream, unsigned count, CUstreamBatchMemOpParams *steps,
                                         unsigned flags)
{
    cudaError_t err = cushim_api_stream_enter(&stream);
    if (err)
        return err;
    struct cushim_api_operation operation = {.type = CUSHIM_API_WORDS_NODE,
                                             .device = stream->device,
                                             .words = {cushim_api_stream_context(stream), count, steps, flags}};
    return AFTER(cushim_api_words_check(&operation.words), cushim_api_submit(stream, &operation));
}
FIRST_AS_SECOND(cuStreamBatchMemOp)

static cudaError_t wait_for(CUstream stream, CUstreamBatchMemOpType type, CUdeviceptr address, cuuint64_t value,
                            unsigned flags)
{
    CUstreamBatchMemOpParams step = {.waitValue = {type, address, .value64 = value, .flags = flags}};
    return cushim_cuStreamBatchMemOp_v2(stream, 1, &step, 0);
}

static cudaError_t write_word(CUstream stream, CUstreamBatchMemOpType type, CUdeviceptr address, cuuint64_t value,
                              unsigned flags)
{
    CUstreamBatchMemOpParams step = {.writeValue = {type, address, .value64 = value, .flags = flags}};
    return cushim_cuStreamBatchMemOp_v2(stream, 1, &step, 0);
}

FORWARD(cuStreamWaitValue32_v2, (CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags),
        wait_for(stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, address, value, flags))
FIRST_AS_SECOND(cuStreamWaitValue32)
FORWARD(cuStreamWaitValue64_v2, (CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags),
        wait_for(stream, CU_STREAM_MEM_OP_WAIT_VALUE_64, address, value, flags))
FIRST_AS_SECOND(cuStreamWaitValue64)
FORWARD(cuStreamWriteValue32_v2, (CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags),
        write_word(stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, address, value, flags))
FIRST_AS_SECOND(cuStreamWriteValue32)
FORWARD(cuStreamWriteValue64_v2, (CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags),
        write_word(stream, CU_STREAM_MEM_OP_WRITE_VALUE_64, address, value, flags))
FIRST_AS_SECOND(cuStreamWriteValue64)

/* Events */

FORWARD(cuEventCreate, (CUevent * event, unsigned flags), cushim_call_event_create_with_flags(event, flags))
FORWARD(cuEventDestroy_v2, (CUevent event), cushim_call_event_destroy(event))
FIRST_AS_SECOND(cuEventDestroy)
FORWARD(cuEventRecord, (CUevent event, CUstream stream), cushim_call_event_record(event, stream))
FORWARD(cuEventRecordWithFlags, (CUevent event, CUstream stream, unsigned flags),
        cushim_call_event_record_with_flags(event, stream, flags))
FORWARD(cuEventQuery, (CUevent event), cushim_call_event_query(event))
FORWARD(cuEventSynchronize, (CUevent event), cushim_call_event_synchronize(event))
FORWARD(cuEventElapsedTime_v2, (float *milliseconds, CUevent start, CUevent end),
        cushim_call_event_elapsed_time(milliseconds, start, end))
FIRST_AS_SECOND(cuEventElapsedTime)
