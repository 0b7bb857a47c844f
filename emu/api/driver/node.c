/* node.c: adds and changes a graph's nodes, and reads them back. Each call that names a type is a case of a general
 * one. */
#include "emu/api/driver/driver.h"
#include "emu/api/graph/graph.h"
#include "emu/api/module.h"

#include <string.h>

_Static_assert(sizeof(CUgraphNodeParams) == sizeof(struct cudaGraphNodeParams), "the two are laid out alike");

/* A node's parameters in the runtime's terms, which differ for kernels and copies. */
struct general {
    struct cudaGraphNodeParams params;
    struct cushim_driver_arguments arguments;
    CUcontext context; /* that the node is for, or null for the current one */
};

static cudaError_t read_kernel(struct general *general, const CUDA_KERNEL_NODE_PARAMS_v3 *kernel)
{
    void *handle = kernel->func ? (void *)kernel->func : kernel->kern;
    struct cushim_function *found;
    cudaError_t err = cushim_driver_find_function(&found, handle);
    if (!err)
        err = cushim_driver_read_arguments(&general->arguments, found->kernel, kernel->kernelParams, kernel->extra);
    if (err)
        return err;
    general->context = kernel->func ? cushim_api_context_of_code(found->module) : kernel->ctx;
    general->params.kernel =
        (struct cudaKernelNodeParamsV2){.func = handle,
                                        .gridDim = {kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ},
                                        .blockDim = {kernel->blockDimX, kernel->blockDimY, kernel->blockDimZ},
                                        .sharedMemBytes = kernel->sharedMemBytes,
                                        .kernelParams = general->arguments.pointers};
    return cudaSuccess;
}

static cudaError_t read_params(struct general *general, const CUgraphNodeParams *params)
{
    *general = (struct general){0};
    if (!params)
        return cudaErrorInvalidValue;
    memcpy(&general->params, params, sizeof *params);
    switch (params->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return read_kernel(general, &params->kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        general->context = params->memcpy.copyCtx;
        return cushim_driver_read_copy(&general->params.memcpy.copyParams, &params->memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        general->context = params->memset.ctx;
        break;
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        general->context = params->memOp.ctx;
        break;
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
        general->context = params->conditional.ctx;
        break;
    default:
        break;
    }
    return cudaSuccess;
}

cudaError_t cushim_cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                     const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *params)
{
    struct general general;
    cudaError_t err = read_params(&general, params);
    if (err)
        return err;
    CUSHIM_DRIVER_WITHIN(general.context);
    err =
        cushim_call_graph_add_node(node, graph, dependencies, (const cudaGraphEdgeData *)edges, count, &general.params);
    free(general.arguments.memory);
    if (!err && params->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
        params->alloc.dptr = (uintptr_t)general.params.alloc.dptr;
    if (!err && params->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
        params->conditional.phGraph_out = general.params.conditional.phGraph_out;
    return err;
}

FORWARD(cuGraphAddNode,
        (CUgraphNode * node, CUgraph graph, const CUgraphNode *dependencies, size_t count, CUgraphNodeParams *params),
        cushim_cuGraphAddNode_v2(node, graph, dependencies, NULL, count, params))

cudaError_t cushim_cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params)
{
    struct general general;
    cudaError_t err = read_params(&general, params);
    if (err)
        return err;
    CUSHIM_DRIVER_WITHIN(general.context);
    err = cushim_call_graph_node_set_params(node, &general.params);
    free(general.arguments.memory);
    return err;
}

cudaError_t cushim_cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams *params)
{
    struct general general;
    cudaError_t err = read_params(&general, params);
    if (err)
        return err;
    CUSHIM_DRIVER_WITHIN(general.context);
    err = cushim_call_graph_exec_node_set_params(exec, node, &general.params);
    free(general.arguments.memory);
    return err;
}

/* The calls that name a type. Its own struct is the start of what the general one holds. */

static CUgraphNodeParams *starting_with(CUgraphNodeParams *general, const void *params, size_t bytes)
{
    if (params)
        memcpy(general->reserved1, params, bytes);
    return params ? general : NULL;
}

#define OF(kind, ...) (&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_##kind, __VA_ARGS__})
#define OF_POINTER(kind, params) starting_with(OF(kind), params, sizeof *(params))
#define OF_COPY(params, context)                                                                                       \
    ((params) ? OF(MEMCPY, .memcpy = {.copyCtx = (context), .copyParams = *(params)}) : NULL)
#define OF_FILL(params, context) starting_with(OF(MEMSET, .memset.ctx = (context)), params, sizeof *(params))

#define ADDER(symbol, general, ...)                                                                                    \
    FORWARD(symbol, (CUgraphNode * node, CUgraph graph, const CUgraphNode *dependencies, size_t count, ##__VA_ARGS__), \
            cushim_cuGraphAddNode(node, graph, dependencies, count, general))
#define SETTER(symbol, general, ...)                                                                                   \
    FORWARD(symbol, (CUgraphNode node, __VA_ARGS__), cushim_cuGraphNodeSetParams(node, general))
#define UPDATER(symbol, general, ...)                                                                                  \
    FORWARD(symbol, (CUgraphExec exec, CUgraphNode node, __VA_ARGS__),                                                 \
            cushim_cuGraphExecNodeSetParams(exec, node, general))

/* All three, where they end in the same parameters. */
#define NODE_CALLS(Add, Set, general, ...)                                                                             \
    ADDER(cuGraphAdd##Add, general, __VA_ARGS__)                                                                       \
    SETTER(cuGraph##Set, general, __VA_ARGS__) UPDATER(cuGraphExec##Set, general, __VA_ARGS__)

NODE_CALLS(KernelNode_v2, KernelNodeSetParams_v2, OF_POINTER(KERNEL, params), const CUDA_KERNEL_NODE_PARAMS *params)
NODE_CALLS(KernelNode, KernelNodeSetParams, OF_POINTER(KERNEL, params), const CUDA_KERNEL_NODE_PARAMS_v1 *params)
NODE_CALLS(HostNode, HostNodeSetParams, OF_POINTER(HOST, params), const CUDA_HOST_NODE_PARAMS *params)
NODE_CALLS(BatchMemOpNode, BatchMemOpNodeSetParams, OF_POINTER(BATCH_MEM_OP, params),
           const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
NODE_CALLS(EventRecordNode, EventRecordNodeSetEvent, OF(EVENT_RECORD, .eventRecord.event = event), CUevent event)
NODE_CALLS(EventWaitNode, EventWaitNodeSetEvent, OF(WAIT_EVENT, .eventWait.event = event), CUevent event)
ADDER(cuGraphAddMemcpyNode, OF_COPY(params, context), const CUDA_MEMCPY3D *params, CUcontext context)
SETTER(cuGraphMemcpyNodeSetParams, OF_COPY(params, NULL), const CUDA_MEMCPY3D *params)
UPDATER(cuGraphExecMemcpyNodeSetParams, OF_COPY(params, context), const CUDA_MEMCPY3D *params, CUcontext context)
ADDER(cuGraphAddMemsetNode, OF_FILL(params, context), const CUDA_MEMSET_NODE_PARAMS *params, CUcontext context)
SETTER(cuGraphMemsetNodeSetParams, OF_FILL(params, NULL), const CUDA_MEMSET_NODE_PARAMS *params)
UPDATER(cuGraphExecMemsetNodeSetParams, OF_FILL(params, context), const CUDA_MEMSET_NODE_PARAMS *params,
        CUcontext context)
ADDER(cuGraphAddChildGraphNode, OF(GRAPH, .graph.graph = child), CUgraph child)
UPDATER(cuGraphExecChildGraphNodeSetParams, OF(GRAPH, .graph.graph = child), CUgraph child)
ADDER(cuGraphAddMemFreeNode, OF(MEM_FREE, .free.dptr = address), CUdeviceptr address)
ADDER(cuGraphAddEmptyNode, OF(EMPTY))

cudaError_t cushim_cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                          size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    CUgraphNodeParams *general = OF_POINTER(MEM_ALLOC, params);
    cudaError_t err = cushim_cuGraphAddNode(node, graph, dependencies, count, general);
    if (!err)
        params->dptr = general->alloc.dptr;
    return err;
}

/* Reading back */

cudaError_t cushim_cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params)
{
    CUSHIM_API_LOCKED;
    if (!params || !cushim_api_node_is(node, cudaGraphNodeTypeKernel))
        return cudaErrorInvalidValue;
    const struct cushim_grid *grid = &node->operation.grid;
    *params = (CUDA_KERNEL_NODE_PARAMS){(CUfunction)grid->kernel,
                                        grid->size.x,
                                        grid->size.y,
                                        grid->size.z,
                                        grid->block_size.x,
                                        grid->block_size.y,
                                        grid->block_size.z,
                                        grid->dynamic_shared_bytes,
                                        (void **)grid->arguments,
                                        .ctx = (CUcontext)node->operation.context};
    return cudaSuccess;
}

cudaError_t cushim_cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    CUDA_KERNEL_NODE_PARAMS whole;
    cudaError_t err = IF_VALID(params, cushim_cuGraphKernelNodeGetParams_v2(node, &whole));
    if (!err)
        memcpy(params, &whole, sizeof *params);
    return err;
}

cudaError_t cushim_cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params)
{
    struct cudaMemcpy3DParms request;
    cudaError_t err = IF_VALID(params, cushim_call_graph_memcpy_node_get_params(node, &request));
    if (!err)
        *params = cushim_driver_describe_copy(&request);
    return err;
}

cudaError_t cushim_cuGraphBatchMemOpNodeGetParams(CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    CUSHIM_API_LOCKED;
    if (!params || !cushim_api_node_is(node, CUSHIM_API_WORDS_NODE))
        return cudaErrorInvalidValue;
    const struct cushim_api_words *words = &node->operation.words;
    *params = (CUDA_BATCH_MEM_OP_NODE_PARAMS){words->context, words->count, words->steps, words->flags};
    return cudaSuccess;
}

FORWARD(cuGraphNodeGetType, (CUgraphNode node, CUgraphNodeType *type),
        cushim_call_graph_node_get_type(node, (enum cudaGraphNodeType *)type))
FORWARD(cuGraphMemsetNodeGetParams, (CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params),
        cushim_call_graph_memset_node_get_params(node, (struct cudaMemsetParams *)params))
FORWARD(cuGraphHostNodeGetParams, (CUgraphNode node, CUDA_HOST_NODE_PARAMS *params),
        cushim_call_graph_host_node_get_params(node, (struct cudaHostNodeParams *)params))
FORWARD(cuGraphChildGraphNodeGetGraph, (CUgraphNode node, CUgraph *child),
        cushim_call_graph_child_graph_node_get_graph(node, child))
FORWARD(cuGraphEventRecordNodeGetEvent, (CUgraphNode node, CUevent *event),
        cushim_call_graph_event_record_node_get_event(node, event))
FORWARD(cuGraphEventWaitNodeGetEvent, (CUgraphNode node, CUevent *event),
        cushim_call_graph_event_wait_node_get_event(node, event))
FORWARD(cuGraphMemAllocNodeGetParams, (CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params),
        cushim_call_graph_mem_alloc_node_get_params(node, (struct cudaMemAllocNodeParams *)params))
FORWARD(cuGraphMemFreeNodeGetParams, (CUgraphNode node, CUdeviceptr *address),
        cushim_call_graph_mem_free_node_get_params(node, address))
FORWARD(cuGraphKernelNodeGetAttribute, (CUgraphNode node, CUkernelNodeAttrID id, CUkernelNodeAttrValue *value),
        cushim_call_graph_kernel_node_get_attribute(node, (cudaLaunchAttributeID)id, (cudaLaunchAttributeValue *)value))
FORWARD(cuGraphKernelNodeSetAttribute, (CUgraphNode node, CUkernelNodeAttrID id, const CUkernelNodeAttrValue *value),
        cushim_call_graph_kernel_node_set_attribute(node, (cudaLaunchAttributeID)id,
                                                    (const cudaLaunchAttributeValue *)value))
FORWARD(cuGraphKernelNodeCopyAttributes, (CUgraphNode to, CUgraphNode from),
        cushim_call_graph_kernel_node_copy_attributes(to, from))
