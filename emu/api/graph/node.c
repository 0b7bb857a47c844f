/* node.c: adds nodes of any type from their parameters, and changes them. */
#include "emu/api/context.h"
#include "emu/api/copy.h"
#include "emu/api/event.h"
#include "emu/api/graph/allocation.h"
#include "emu/api/graph/graph.h"
#include "emu/api/launch.h"
#include "emu/api/module.h"
#include "emu/api/operation.h"

#include <string.h>

static cudaLaunchConfig_t config_of(const struct cudaKernelNodeParams *kernel)
{
    return (cudaLaunchConfig_t){
        .gridDim = kernel->gridDim, .blockDim = kernel->blockDim, .dynamicSmemBytes = kernel->sharedMemBytes};
}

void cushim_api_node_preload(const struct cudaGraphNodeParams *params)
{
    if (!params || params->type != cudaGraphNodeTypeKernel)
        return;
    cudaLaunchConfig_t config = config_of(&params->kernel);
    cushim_api_preload(&config, params->kernel.func);
}

static cudaError_t prepare_kernel(struct cushim_api_operation *operation, const struct cudaKernelNodeParams *kernel)
{
    if (kernel->extra)
        return kernel->kernelParams ? cushim_api_result(cudaErrorInvalidValue)
                                    : cushim_api_result(cudaErrorNotSupported);
    cudaLaunchConfig_t config = config_of(kernel);
    const void *function = kernel->func;
    cudaError_t err = cushim_api_localize_kernel(&function);
    if (!err)
        err = cushim_api_prepare_launch(operation, &config, function, kernel->kernelParams);
    if (!err)
        err = cushim_api_check_code(&operation->grid);
    return err == cudaErrorNoKernelImageForDevice ? cushim_api_result(cudaErrorInvalidResourceHandle) : err;
}

/* Checks the parameters of a kernel, copy, fill, host or event node, and makes its operation. */
static cudaError_t prepare_node(struct cushim_api_operation *operation, const struct cudaGraphNodeParams *params)
{
    *operation = (struct cushim_api_operation){
        .type = params->type, .device = cushim_api_thread.device, .context = cushim_api_thread.context};
    if (params->type == CUSHIM_API_WORDS_NODE && cushim_api_thread.in_driver_call) {
        memcpy(&operation->words, params->reserved1, sizeof operation->words);
        return cushim_api_words_check(&operation->words);
    }
    switch (params->type) {
    case cudaGraphNodeTypeKernel:
        return prepare_kernel(operation, &params->kernel);
    case cudaGraphNodeTypeMemcpy:
        return cushim_api_prepare_copy(operation, &params->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        return cushim_api_prepare_fill(operation, &params->memset);
    case cudaGraphNodeTypeHost:
        operation->host = params->host;
        return cushim_api_require(params->host.fn);
    case cudaGraphNodeTypeEventRecord:
        operation->event = params->eventRecord.event;
        return cushim_api_require(cushim_api_is_event(operation->event));
    case cudaGraphNodeTypeWaitEvent:
        operation->event = params->eventWait.event;
        return cushim_api_require(cushim_api_is_event(operation->event));
    default:
        return cushim_api_result(cudaErrorInvalidValue);
    }
}

/* Adding */

/* Where a new node goes. */
struct site {
    cudaGraph_t graph;
    const cudaGraphNode_t *dependencies;
    size_t count;
};

static cudaError_t add_at(cudaGraphNode_t *node, const struct site *site, const struct cushim_api_operation *operation)
{
    return cushim_api_node_add(node, site->graph, site->dependencies, site->count, operation);
}

static cudaGraph_t enclosing_graph(cudaGraph_t graph)
{
    return graph->owner ? graph->owner->graph : NULL;
}

static cudaError_t check_child(cudaGraph_t graph, const struct cudaChildGraphNodeParams *child)
{
    if (!cushim_api_is_graph(child->graph))
        return cushim_api_result(cudaErrorInvalidValue);
    if (child->ownership == cudaGraphChildGraphOwnershipClone)
        return cushim_api_graph_is_unique(child->graph) ? cushim_api_result(cudaErrorNotSupported) : cudaSuccess;
    while (graph && graph != child->graph)
        graph = enclosing_graph(graph);
    return cushim_api_require(!graph && !child->graph->owner);
}

static cudaError_t give_up(cudaGraphNode_t node)
{
    cushim_api_node_destroy(node);
    return cushim_api_result(cudaErrorMemoryAllocation);
}

static cudaError_t add_child(cudaGraphNode_t *node, const struct site *site,
                             const struct cudaChildGraphNodeParams *child)
{
    cudaError_t err = check_child(site->graph, child);
    if (err)
        return err;
    /* Clone first: the child may be the very graph that gets the node. */
    cudaGraph_t body = child->ownership == cudaGraphChildGraphOwnershipClone
                           ? cushim_api_graph_clone(child->graph, false)
                           : child->graph;
    if (!body)
        return cushim_api_result(cudaErrorMemoryAllocation);
    err = add_at(node, site, &(struct cushim_api_operation){.type = cudaGraphNodeTypeGraph});
    if (!err)
        return cushim_api_node_add_body(*node, body) ? cudaSuccess : give_up(*node);
    if (body != child->graph)
        cushim_api_graph_destroy(body);
    return err;
}

static struct cushim_api_condition *find_condition(cudaGraph_t graph, cudaGraphConditionalHandle handle)
{
    for (; graph; graph = enclosing_graph(graph))
        for (size_t i = graph->conditions.count; i-- > 0;)
            if ((uintptr_t)graph->conditions.items[i] == handle)
                return graph->conditions.items[i];
    return NULL;
}

static cudaError_t add_conditional(cudaGraphNode_t *node, const struct site *site,
                                   struct cudaConditionalNodeParams *params)
{
    static const unsigned most_bodies[] = {
        [cudaGraphCondTypeIf] = 2, [cudaGraphCondTypeWhile] = 1, [cudaGraphCondTypeSwitch] = UINT_MAX};
    struct cushim_api_operation operation = {
        .type = cudaGraphNodeTypeConditional,
        .device = cushim_api_thread.device,
        .context = cushim_api_thread.context,
        .conditional = {find_condition(site->graph, params->handle), params->type},
    };
    if (!operation.conditional.condition || (unsigned)params->type > cudaGraphCondTypeSwitch || params->size == 0 ||
        params->size > most_bodies[params->type])
        return cushim_api_result(cudaErrorInvalidValue);
    cudaError_t err = add_at(node, site, &operation);
    if (err)
        return err;
    for (unsigned i = 0; i < params->size; i++)
        if (!cushim_api_node_add_body(*node, cushim_api_graph_create()))
            return give_up(*node);
    params->phGraph_out = (*node)->bodies.items;
    return cudaSuccess;
}

static cudaError_t add_allocation(cudaGraphNode_t *node, const struct site *site, struct cudaMemAllocNodeParams *params)
{
    struct cushim_api_operation operation;
    cudaError_t err = cushim_api_prepare_allocation(&operation, params);
    if (err)
        return err;
    err = add_at(node, site, &operation);
    if (!err)
        params->dptr = operation.memory->params.dptr;
    cushim_api_graph_memory_release(operation.memory);
    return err;
}

cudaError_t cushim_api_node_create(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t count, struct cudaGraphNodeParams *params)
{
    const struct site *site = &(struct site){graph, dependencies, count};
    struct cushim_api_operation operation = {.type = cudaGraphNodeTypeEmpty};
    cudaError_t err = cudaSuccess;
    switch (params->type) {
    case cudaGraphNodeTypeGraph:
        return add_child(node, site, &params->graph);
    case cudaGraphNodeTypeConditional:
        return add_conditional(node, site, &params->conditional);
    case cudaGraphNodeTypeMemAlloc:
        return add_allocation(node, site, &params->alloc);
    case cudaGraphNodeTypeMemFree:
        err = cushim_api_prepare_free(&operation, params->free.dptr);
        break;
    case cudaGraphNodeTypeEmpty:
        break;
    default:
        err = prepare_node(&operation, params);
    }
    return err ? err : add_at(node, site, &operation);
}

/* Changing */

cudaError_t cushim_api_node_set(cudaGraphNode_t node, const struct cudaGraphNodeParams *params)
{
    if (!params || !cushim_api_node_is(node, params->type))
        return cushim_api_result(cudaErrorInvalidValue);
    struct cushim_api_operation operation;
    cudaError_t err = prepare_node(&operation, params);
    if (err)
        return err;
    operation.device = node->operation.device;
    operation.context = node->operation.context;
    if (operation.type == cudaGraphNodeTypeKernel && node->operation.grid.cooperative)
        err = cushim_api_apply_attribute(&operation, cudaLaunchAttributeCooperative,
                                         &(cudaLaunchAttributeValue){.cooperative = 1});
    return err ? err : cushim_api_memory_result(cushim_api_node_assign(node, &operation));
}

cudaError_t cushim_api_node_replace_child(cudaGraphNode_t node, cudaGraph_t child)
{
    cudaError_t err = check_child(node->graph, &(struct cudaChildGraphNodeParams){.graph = child});
    if (err)
        return err;
    cudaGraph_t body = cushim_api_graph_clone(child, false);
    if (!body)
        return cushim_api_result(cudaErrorMemoryAllocation);
    cushim_api_graph_destroy(node->bodies.items[0]);
    node->bodies.items[0] = body;
    body->owner = node;
    return cudaSuccess;
}
