/* allocation.h: the memory of allocation nodes.
 *
 * Its address is fixed when the node is made, so it stays on the heap for as long as a node names it or it is live. */
#ifndef CUSHIM_API_GRAPH_ALLOCATION_H
#define CUSHIM_API_GRAPH_ALLOCATION_H

#include "emu/api/operation.h"

struct cushim_api_graph_memory {
    struct cudaMemAllocNodeParams params;
    uint64_t serial;          /* on the heap */
    _Atomic unsigned sharers; /* as the heap has them */
    /* The API's lock guards the rest. */
    size_t references; /* from nodes, and one while it is live */
    bool live;         /* a launch has allocated it, and nothing has freed it since */
    bool counted;      /* in its device's attributes */
};

/* The memory that starts at this address, or null. */
struct cushim_api_graph_memory *cushim_api_graph_memory_at(const void *pointer);

/* The operations of the two kinds of node. The first holds a reference, for the caller to release. */
cudaError_t cushim_api_prepare_allocation(struct cushim_api_operation *operation,
                                          const struct cudaMemAllocNodeParams *params);
cudaError_t cushim_api_prepare_free(struct cushim_api_operation *operation, void *pointer);

void cushim_api_graph_memory_release(struct cushim_api_graph_memory *memory);
void cushim_api_graph_memory_set_live(struct cushim_api_graph_memory *memory, bool live);

/* Frees live memory from outside its graph: in a queue's order, or at once if that is null. */
cudaError_t cushim_api_graph_memory_free(void *pointer, struct cushim_queue *queue);

/* A device's account of it. */
cudaError_t cushim_api_graph_memory_trim(int device);
cudaError_t cushim_api_graph_memory_attribute(int device, enum cudaGraphMemAttributeType attribute, void *value);
cudaError_t cushim_api_graph_memory_set_attribute(int device, enum cudaGraphMemAttributeType attribute, void *value);

#endif
