/* operation.c: hands operations to queues and captures, and runs the program's host functions and callbacks. */
#include "emu/api/operation.h"

#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/stream.h"

#include <stdlib.h>

/* After a fault a callback is told of it, and a host function is skipped. */
static void run_host_call(void *data, enum cushim_fault fault)
{
    struct cushim_api_host_call *call = data;
    cushim_api_thread.in_host_function = true;
    if (call->callback)
        call->callback(call->stream, cushim_api_fault_result(fault), call->data);
    else if (fault == CUSHIM_FAULT_NONE)
        call->function(call->data);
    cushim_api_thread.in_host_function = false;
    free(call);
}

cudaError_t cushim_api_enqueue_host_call(struct cushim_queue *queue, struct cushim_api_host_call model)
{
    struct cushim_api_host_call *call = malloc(sizeof *call);
    if (!call)
        return cushim_api_result(cudaErrorMemoryAllocation);
    *call = model;
    if (cushim_queue_call(queue, run_host_call, call))
        return cudaSuccess;
    free(call);
    return cushim_api_result(cudaErrorMemoryAllocation);
}

cudaError_t cushim_api_enqueue(struct cushim_queue *queue, const struct cushim_api_operation *operation)
{
    if (operation->type == CUSHIM_API_WORDS_NODE)
        return cushim_api_words_enqueue(queue, &operation->words);
    switch (operation->type) {
    case cudaGraphNodeTypeKernel:
        return cushim_api_memory_result(cushim_queue_launch(queue, &operation->grid));
    case cudaGraphNodeTypeMemcpy:
        return cushim_api_memory_result(cushim_queue_copy(queue, &operation->copy.transfer));
    case cudaGraphNodeTypeMemset:
        return cushim_api_memory_result(cushim_queue_fill(queue, &operation->fill));
    default:
        return cushim_api_enqueue_host_call(
            queue, (struct cushim_api_host_call){.function = operation->host.fn, .data = operation->host.userData});
    }
}

cudaError_t cushim_api_submit(cudaStream_t stream, const struct cushim_api_operation *operation)
{
    return stream->capture ? cushim_api_capture_operation(stream, operation)
                           : cushim_api_enqueue(stream->queue, operation);
}

cudaError_t cushim_api_submit_now(cudaStream_t stream, const struct cushim_api_operation *operation)
{
    cudaError_t err = cushim_api_capture_refuse(stream);
    return err ? err : cushim_api_enqueue(stream->queue, operation);
}
