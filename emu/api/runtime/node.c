/* node.c: adds and changes nodes, and reads them back. */
#include "emu/api/context.h"
#include "emu/api/graph/allocation.h"
#include "emu/api/graph/graph.h"
#include "emu/api/launch.h"
#include "emu/api/operation.h"

#include <stdlib.h>

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                             const cudaGraphEdgeData *edges, size_t dependency_count,
                             struct cudaGraphNodeParams *params)
{
    (void)edges;
    CUSHIM_API_LOCKED;
    if (!node || !params || !cushim_api_is_graph(graph))
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_node_create(node, graph, dependencies, dependency_count, params);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *params)
{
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

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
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

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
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

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cudaSuccess;
    for (int id = 1; !err && id < CUSHIM_API_ATTRIBUTE_COUNT; id++) {
        cudaLaunchAttributeValue value;
        err = cudaGraphKernelNodeGetAttribute(from, id, &value);
        if (!err)
            err = cudaGraphKernelNodeSetAttribute(to, id, &value);
    }
    return err;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    CUSHIM_API_LOCKED;
    if (!type || !cushim_api_is_node(node))
        return cushim_api_result(cudaErrorInvalidValue);
    *type = node->operation.type;
    return cudaSuccess;
}

static cudaError_t read_operation(struct cushim_api_operation *operation, cudaGraphNode_t node,
                                  enum cudaGraphNodeType type, const void *answer)
{
    CUSHIM_API_LOCKED;
    if (!answer || !cushim_api_node_is(node, type))
        return cushim_api_result(cudaErrorInvalidValue);
    *operation = node->operation;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *params)
{
    struct cushim_api_operation operation;
    cudaError_t err = read_operation(&operation, node, cudaGraphNodeTypeKernel, params);
    if (err)
        return err;
    const struct cushim_grid *grid = &operation.grid;
    *params = (struct cudaKernelNodeParams){
        .func = (void *)(grid->kernel->handle ? grid->kernel->handle : grid->kernel),
        .gridDim = {grid->size.x, grid->size.y, grid->size.z},
        .blockDim = {grid->block_size.x, grid->block_size.y, grid->block_size.z},
        .sharedMemBytes = grid->dynamic_shared_bytes,
        .kernelParams = (void **)grid->arguments,
    };
    return cudaSuccess;
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *params)
{
    struct cushim_api_operation operation;
    cudaError_t err = read_operation(&operation, node, cudaGraphNodeTypeMemcpy, params);
    if (!err)
        *params = operation.copy.request;
    return err;
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *params)
{
    struct cushim_api_operation operation;
    cudaError_t err = read_operation(&operation, node, cudaGraphNodeTypeMemset, params);
    if (err)
        return err;
    const struct cushim_fill *fill = &operation.fill;
    *params = (struct cudaMemsetParams){
        fill->to,      fill->pitch.row, fill->value, fill->value_bytes, fill->box.row_bytes / fill->value_bytes,
        fill->box.rows};
    return cudaSuccess;
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *params)
{
    struct cushim_api_operation operation;
    cudaError_t err = read_operation(&operation, node, cudaGraphNodeTypeHost, params);
    if (!err)
        *params = operation.host;
    return err;
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child)
{
    CUSHIM_API_LOCKED;
    if (!child || !cushim_api_node_is(node, cudaGraphNodeTypeGraph))
        return cushim_api_result(cudaErrorInvalidValue);
    *child = node->bodies.items[0];
    return cudaSuccess;
}

static cudaError_t read_event(cudaGraphNode_t node, enum cudaGraphNodeType type, cudaEvent_t *event)
{
    struct cushim_api_operation operation;
    cudaError_t err = read_operation(&operation, node, type, event);
    if (!err)
        *event = operation.event;
    return err;
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return read_event(node, cudaGraphNodeTypeEventRecord, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return read_event(node, cudaGraphNodeTypeWaitEvent, event);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, struct cudaMemAllocNodeParams *params)
{
    struct cushim_api_operation operation;
    cudaError_t err = read_operation(&operation, node, cudaGraphNodeTypeMemAlloc, params);
    if (!err)
        *params = operation.memory->params;
    return err;
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer)
{
    struct cushim_api_operation operation;
    cudaError_t err = read_operation(&operation, node, cudaGraphNodeTypeMemFree, pointer);
    if (!err)
        *(void **)pointer = operation.memory->params.dptr;
    return err;
}
