/* operation.h: one piece of work, checked and ready. A stream runs it or captures it; a graph's node holds one. */
#ifndef CUSHIM_API_OPERATION_H
#define CUSHIM_API_OPERATION_H

#include "emu/api/context.h"
#include "emu/api/words.h"
#include "emu/core/sched/queue.h"

struct cushim_api_copy {
    struct cudaMemcpy3DParms request; /* as a node reports it */
    struct cushim_transfer transfer;
};

struct cushim_api_conditional {
    struct cushim_api_condition *condition;
    enum cudaGraphConditionalNodeType type;
};

struct cushim_api_operation {
    enum cudaGraphNodeType type;
    int device;
    const struct CUctx_st *context; /* of a node: whose variables it sees; or null */
    union {
        struct cushim_grid grid;
        struct cushim_api_copy copy;
        struct cushim_fill fill;
        struct cudaHostNodeParams host;
        struct cushim_api_words words;
        cudaEvent_t event;
        struct cushim_api_graph_memory *memory;
        struct cushim_api_conditional conditional;
    };
};

/* Submits a kernel, a copy, a fill, a host function, or writes and waits for words. */
cudaError_t cushim_api_enqueue(struct cushim_queue *queue, const struct cushim_api_operation *operation);

/* The same for a stream that has been entered, which captures the operation instead if it is capturing. */
cudaError_t cushim_api_submit(cudaStream_t stream, const struct cushim_api_operation *operation);

/* The same as a call without Async does it, which cannot be captured. */
cudaError_t cushim_api_submit_now(cudaStream_t stream, const struct cushim_api_operation *operation);

struct cushim_api_host_call {
    cudaHostFn_t function; /* or else the callback */
    cudaStreamCallback_t callback;
    cudaStream_t stream;
    void *data;
};

cudaError_t cushim_api_enqueue_host_call(struct cushim_queue *queue, struct cushim_api_host_call model);

#endif
