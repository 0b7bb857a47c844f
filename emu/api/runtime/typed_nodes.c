/* typed_nodes.c: the calls that name a node's type. Each is cudaGraphAddNode, cudaGraphNodeSetParams or
 * cudaGraphExecNodeSetParams with its arguments in a cudaGraphNodeParams. */
#include "emu/api/copy.h"
#include "emu/api/runtime/symbol.h"

/* These give parameters of a type that no node has when there are none, which the general calls then refuse. */

static struct cudaGraphNodeParams no_params(void)
{
    return (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeCount};
}

static struct cudaGraphNodeParams of_kernel(const struct cudaKernelNodeParams *params)
{
    return params ? (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeKernel, .kernel = *params} : no_params();
}

static struct cudaGraphNodeParams of_copy(const struct cudaMemcpy3DParms *params)
{
    return params ? (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeMemcpy, .memcpy.copyParams = *params}
                  : no_params();
}

static struct cudaGraphNodeParams of_fill(const struct cudaMemsetParams *params)
{
    return params ? (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeMemset, .memset = *params} : no_params();
}

static struct cudaGraphNodeParams of_host(const struct cudaHostNodeParams *params)
{
    return params ? (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeHost, .host = *params} : no_params();
}

static struct cudaGraphNodeParams of_child(cudaGraph_t child)
{
    return (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeGraph, .graph.graph = child};
}

static struct cudaGraphNodeParams of_record(cudaEvent_t event)
{
    return (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeEventRecord, .eventRecord.event = event};
}

static struct cudaGraphNodeParams of_wait(cudaEvent_t event)
{
    return (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeWaitEvent, .eventWait.event = event};
}

/* Adding a node */

static cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                       size_t dependency_count, struct cudaGraphNodeParams params)
{
    return cudaGraphAddNode(node, graph, dependencies, NULL, dependency_count, &params);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                  size_t dependency_count)
{
    return add(node, graph, dependencies, dependency_count,
               (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeEmpty});
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                     size_t dependency_count, struct cudaMemAllocNodeParams *params)
{
    if (!params)
        return cushim_api_result(cudaErrorInvalidValue);
    struct cudaGraphNodeParams general = {.type = cudaGraphNodeTypeMemAlloc, .alloc = *params};
    cudaError_t err = cudaGraphAddNode(node, graph, dependencies, NULL, dependency_count, &general);
    params->dptr = general.alloc.dptr;
    return err;
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                    size_t dependency_count, void *pointer)
{
    return add(node, graph, dependencies, dependency_count,
               (struct cudaGraphNodeParams){.type = cudaGraphNodeTypeMemFree, .free.dptr = pointer});
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t dependency_count, const struct cudaKernelNodeParams *params)
{
    return add(node, graph, dependencies, dependency_count, of_kernel(params));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t dependency_count, const struct cudaMemcpy3DParms *params)
{
    return add(node, graph, dependencies, dependency_count, of_copy(params));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                   size_t dependency_count, const struct cudaMemsetParams *params)
{
    return add(node, graph, dependencies, dependency_count, of_fill(params));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                 size_t dependency_count, const struct cudaHostNodeParams *params)
{
    return add(node, graph, dependencies, dependency_count, of_host(params));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                       size_t dependency_count, cudaGraph_t child)
{
    return add(node, graph, dependencies, dependency_count, of_child(child));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                        size_t dependency_count, cudaEvent_t event)
{
    return add(node, graph, dependencies, dependency_count, of_record(event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                      size_t dependency_count, cudaEvent_t event)
{
    return add(node, graph, dependencies, dependency_count, of_wait(event));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                     size_t dependency_count, void *to, const void *from, size_t bytes,
                                     enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy = cushim_api_linear_copy(to, from, bytes, kind);
    return add(node, graph, dependencies, dependency_count, of_copy(&copy));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t dependency_count,
                                           const void *symbol, const void *from, size_t bytes, size_t offset,
                                           enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_to_symbol(&copy, symbol, from, bytes, offset, kind);
    return err ? err : add(node, graph, dependencies, dependency_count, of_copy(&copy));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t dependency_count, void *to,
                                             const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_from_symbol(&copy, to, symbol, bytes, offset, kind);
    return err ? err : add(node, graph, dependencies, dependency_count, of_copy(&copy));
}

/* Changing a node of a graph */

static cudaError_t set(cudaGraphNode_t node, struct cudaGraphNodeParams params)
{
    return cudaGraphNodeSetParams(node, &params);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const struct cudaKernelNodeParams *params)
{
    return set(node, of_kernel(params));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const struct cudaMemcpy3DParms *params)
{
    return set(node, of_copy(params));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const struct cudaMemsetParams *params)
{
    return set(node, of_fill(params));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const struct cudaHostNodeParams *params)
{
    return set(node, of_host(params));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    return set(node, of_record(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    return set(node, of_wait(event));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from, size_t bytes,
                                           enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy = cushim_api_linear_copy(to, from, bytes, kind);
    return set(node, of_copy(&copy));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol, const void *from,
                                                 size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_to_symbol(&copy, symbol, from, bytes, offset, kind);
    return err ? err : set(node, of_copy(&copy));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const void *symbol, size_t bytes,
                                                   size_t offset, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_from_symbol(&copy, to, symbol, bytes, offset, kind);
    return err ? err : set(node, of_copy(&copy));
}

/* Changing a node of an instance */

static cudaError_t update(cudaGraphExec_t exec, cudaGraphNode_t node, struct cudaGraphNodeParams params)
{
    return cudaGraphExecNodeSetParams(exec, node, &params);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *params)
{
    return update(exec, node, of_kernel(params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *params)
{
    return update(exec, node, of_copy(params));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *params)
{
    return update(exec, node, of_fill(params));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *params)
{
    return update(exec, node, of_host(params));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraph_t child)
{
    return update(exec, node, of_child(child));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node, cudaEvent_t event)
{
    return update(exec, node, of_record(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node, cudaEvent_t event)
{
    return update(exec, node, of_wait(event));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to, const void *from,
                                               size_t bytes, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy = cushim_api_linear_copy(to, from, bytes, kind);
    return update(exec, node, of_copy(&copy));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, const void *symbol,
                                                     const void *from, size_t bytes, size_t offset,
                                                     enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_to_symbol(&copy, symbol, from, bytes, offset, kind);
    return err ? err : update(exec, node, of_copy(&copy));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                                       const void *symbol, size_t bytes, size_t offset,
                                                       enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_from_symbol(&copy, to, symbol, bytes, offset, kind);
    return err ? err : update(exec, node, of_copy(&copy));
}
