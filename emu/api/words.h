/* words.h: a stream's own writes of words in memory, and its waits for them. */
#ifndef CUSHIM_API_WORDS_H
#define CUSHIM_API_WORDS_H

#include "emu/api/context.h"
#include "emu/core/sched/queue.h"

#include <cuda.h>

/* The runtime has no name for such a node. */
#define CUSHIM_API_WORDS_NODE ((enum cudaGraphNodeType)CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)

/* Laid out as the node's parameters are. */
struct cushim_api_words {
    CUcontext context;
    unsigned count;
    CUstreamBatchMemOpParams *steps;
    unsigned flags;
};

cudaError_t cushim_api_words_check(const struct cushim_api_words *words);
/* Replaces the steps by a copy, to be freed. Fails if the host is out of memory. */
bool cushim_api_words_own(struct cushim_api_words *words);
cudaError_t cushim_api_words_enqueue(struct cushim_queue *queue, const struct cushim_api_words *words);

#endif
