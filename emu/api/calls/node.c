/* node.c: adds and changes nodes, and reads them back. */
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/allocation.h"
#include "emu/api/graph/graph.h"
#include "emu/api/launch.h"
#include "emu/api/operation.h"

#include <stdlib.h>

cudaError_t cushim_call_graph_add_node(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                       const cudaGraphEdgeData *edges, size_t dependency_count,
                                       struct cudaGraphNodeParams *params)
{
    (void)edges;
    cushim_api_node_preload(params);
    CUSHIM_API_LOCKED;
    if (!node || !params || !cushim_api_is_graph(graph))
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_node_create(node, graph, dependencies, dependency_count, params);
}

cudaError_t cushim_call_graph_node_set_params(cudaGraphNode_t node, struct cudaGraphNodeParams *params)
{
    cushim_api_node_preload(params);
    CUSHIM_API_LOCKED;
    if (params && params->type == cudaGraphNodeTypeGraph && cushim_api_node_is(node, params->type))
        return cushim_api_node_replace_child(node, params->graph.graph);
    return cushim_api_node_set(node, params);
}

static cudaError_t check_attribute(cudaGraphNode_t node, cudaLaunchAttributeID id, const void *value)
{
    return cushim_api_require(cushim_api_node_is(node, cudaGraphNodeTypeKernel) && value && id > 0 &&
                              (int)id < CUSHIM_API_ATTRIBUTE_COUNT);
}

cudaError_t cushim_call_graph_kernel_node_set_attribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                                        const cudaLaunchAttributeValue *value)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = check_attribute(node, id, value);
    if (err)
        return err;
    if (!node->attributes)
        node->attributes = calloc(CUSHIM_API_ATTRIBUTE_COUNT, sizeof *node->attributes);
    err = node->attributes ? cushim_api_apply_attribute(&node->operation, id, value)
                           : cushim_api_result(cudaErrorMemoryAllocation);
    if (!err)
        node->attributes[id] = *value;
    return err;
}

cudaError_t cushim_call_graph_kernel_node_get_attribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                                        cudaLaunchAttributeValue *value)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = check_attribute(node, id, value);
    if (err)
        return err;
    *value = node->attributes ? node->attributes[id] : (cudaLaunchAttributeValue){0};
    if (id == cudaLaunchAttributeCooperative)
        value->cooperative = node->operation.grid.cooperative;
    return cudaSuccess;
}

cudaError_t cushim_call_graph_kernel_node_copy_attributes(cudaGraphNode_t to, cudaGraphNode_t from)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cudaSuccess;
    for (int id = 1; !err && id < CUSHIM_API_ATTRIBUTE_COUNT; id++) {
        cudaLaunchAttributeValue value;
        err = cushim_call_graph_kernel_node_get_attribute(from, id, &value);
        if (!err)
            err = cushim_call_graph_kernel_node_set_attribute(to, id, &value);
    }
    return err;
}

cudaError_t cushim_call_graph_node_get_type(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    CUSHIM_API_LOCKED;
    if (!type || !cushim_api_is_node(node))
        return cushim_api_result(cudaErrorInvalidValue);
    *type = node->operation.type;
    return cudaSuccess;
}

static struct cudaKernelNodeParams describe_grid(const struct cushim_grid *grid)
{
    return (struct cudaKernelNodeParams){
        .func = (void *)(grid->kernel->handle ? grid->kernel->handle : grid->kernel),
        .gridDim = {grid->size.x, grid->size.y, grid->size.z},
        .blockDim = {grid->block_size.x, grid->block_size.y, grid->block_size.z},
        .sharedMemBytes = grid->dynamic_shared_bytes,
        .kernelParams = (void **)grid->arguments,
    };
}

static struct cudaMemsetParams describe_fill(const struct cushim_fill *fill)
{
    size_t width = fill->box.row_bytes / fill->value_bytes;
    return (struct cudaMemsetParams){fill->to, fill->pitch.row, fill->value, fill->value_bytes, width, fill->box.rows};
}

/* A call that stores `value` through its `Pointer`, if the node has that type. */
#define GETTER(name, Type, Pointer, value)                                                                             \
    cudaError_t name(cudaGraphNode_t node, Pointer answer)                                                             \
    {                                                                                                                  \
        CUSHIM_API_LOCKED;                                                                                             \
        if (!answer || !cushim_api_node_is(node, cudaGraphNodeType##Type))                                             \
            return cushim_api_result(cudaErrorInvalidValue);                                                           \
        *(__typeof__(value) *)answer = (value);                                                                        \
        return cudaSuccess;                                                                                            \
    }

GETTER(cushim_call_graph_kernel_node_get_params, Kernel, struct cudaKernelNodeParams *,
       describe_grid(&node->operation.grid))
GETTER(cushim_call_graph_memcpy_node_get_params, Memcpy, struct cudaMemcpy3DParms *, node->operation.copy.request)
GETTER(cushim_call_graph_memset_node_get_params, Memset, struct cudaMemsetParams *,
       describe_fill(&node->operation.fill))
GETTER(cushim_call_graph_host_node_get_params, Host, struct cudaHostNodeParams *, node->operation.host)
GETTER(cushim_call_graph_child_graph_node_get_graph, Graph, cudaGraph_t *, node->bodies.items[0])
GETTER(cushim_call_graph_event_record_node_get_event, EventRecord, cudaEvent_t *, node->operation.event)
GETTER(cushim_call_graph_event_wait_node_get_event, WaitEvent, cudaEvent_t *, node->operation.event)
GETTER(cushim_call_graph_mem_alloc_node_get_params, MemAlloc, struct cudaMemAllocNodeParams *,
       node->operation.memory->params)
GETTER(cushim_call_graph_mem_free_node_get_params, MemFree, void *, node->operation.memory->params.dptr)
