/* typed_nodes.c: the calls that name a node's type. Each is cudaGraphAddNode, cudaGraphNodeSetParams or
 * cudaGraphExecNodeSetParams with its arguments in a cudaGraphNodeParams. */
#include "emu/api/runtime/copy.h"

/* A call's arguments as the general calls take them, unless they are refused. */
struct general {
    cudaError_t err;
    struct cudaGraphNodeParams params;
};

#define OF(Type, member, value) ((struct general){.params = {.type = cudaGraphNodeType##Type, .member = (value)}})
#define OF_POINTER(Type, member, pointer)                                                                              \
    ((pointer) ? OF(Type, member, *(pointer)) : (struct general){.err = cushim_api_result(cudaErrorInvalidValue)})

static struct general of_copy(struct cudaMemcpy3DParms copy)
{
    return OF(Memcpy, memcpy.copyParams, copy);
}

static struct general to_symbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                                enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_to_symbol(&copy, symbol, from, bytes, offset, kind);
    return err ? (struct general){.err = err} : of_copy(copy);
}

static struct general from_symbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms copy;
    cudaError_t err = cushim_api_copy_from_symbol(&copy, to, symbol, bytes, offset, kind);
    return err ? (struct general){.err = err} : of_copy(copy);
}

static cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                       size_t dependency_count, struct general general)
{
    return general.err ? general.err
                       : cudaGraphAddNode(node, graph, dependencies, NULL, dependency_count, &general.params);
}

static cudaError_t set(cudaGraphNode_t node, struct general general)
{
    return general.err ? general.err : cudaGraphNodeSetParams(node, &general.params);
}

static cudaError_t update(cudaGraphExec_t exec, cudaGraphNode_t node, struct general general)
{
    return general.err ? general.err : cudaGraphExecNodeSetParams(exec, node, &general.params);
}

/* The calls that add a node, change it in a graph, and change it in an instance. All end in the same parameters. */
#define NODE_CALLS(Add, Set, general, ...)                                                                             \
    cudaError_t cudaGraphAdd##Add(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,       \
                                  size_t dependency_count, __VA_ARGS__)                                                \
    {                                                                                                                  \
        return add(node, graph, dependencies, dependency_count, general);                                              \
    }                                                                                                                  \
    cudaError_t cudaGraph##Set(cudaGraphNode_t node, __VA_ARGS__)                                                      \
    {                                                                                                                  \
        return set(node, general);                                                                                     \
    }                                                                                                                  \
    cudaError_t cudaGraphExec##Set(cudaGraphExec_t exec, cudaGraphNode_t node, __VA_ARGS__)                            \
    {                                                                                                                  \
        return update(exec, node, general);                                                                            \
    }

NODE_CALLS(KernelNode, KernelNodeSetParams, OF_POINTER(Kernel, kernel, params),
           const struct cudaKernelNodeParams *params)
NODE_CALLS(MemcpyNode, MemcpyNodeSetParams, OF_POINTER(Memcpy, memcpy.copyParams, params),
           const struct cudaMemcpy3DParms *params)
NODE_CALLS(MemsetNode, MemsetNodeSetParams, OF_POINTER(Memset, memset, params), const struct cudaMemsetParams *params)
NODE_CALLS(HostNode, HostNodeSetParams, OF_POINTER(Host, host, params), const struct cudaHostNodeParams *params)
NODE_CALLS(EventRecordNode, EventRecordNodeSetEvent, OF(EventRecord, eventRecord.event, event), cudaEvent_t event)
NODE_CALLS(EventWaitNode, EventWaitNodeSetEvent, OF(WaitEvent, eventWait.event, event), cudaEvent_t event)
NODE_CALLS(MemcpyNode1D, MemcpyNodeSetParams1D, of_copy(cushim_api_linear_copy(to, from, bytes, kind)), void *to,
           const void *from, size_t bytes, enum cudaMemcpyKind kind)
NODE_CALLS(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, to_symbol(symbol, from, bytes, offset, kind),
           const void *symbol, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
NODE_CALLS(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, from_symbol(to, symbol, bytes, offset, kind), void *to,
           const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)

/* The types that lack some of the three */

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                  size_t dependency_count)
{
    return add(node, graph, dependencies, dependency_count, (struct general){.params.type = cudaGraphNodeTypeEmpty});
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
    return add(node, graph, dependencies, dependency_count, OF(MemFree, free.dptr, pointer));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                       size_t dependency_count, cudaGraph_t child)
{
    return add(node, graph, dependencies, dependency_count, OF(Graph, graph.graph, child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraph_t child)
{
    return update(exec, node, OF(Graph, graph.graph, child));
}
