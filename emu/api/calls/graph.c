/* graph.c: creates, instantiates and launches graphs, and gives them user objects. */
#include "emu/api/graph/graph.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/exec.h"
#include "emu/api/graph/user_object.h"
#include "emu/api/stream.h"

#include <stdlib.h>

static bool is_count(unsigned count)
{
    return count > 0 && count <= INT_MAX;
}

cudaError_t cushim_call_user_object_create(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                           unsigned references, unsigned flags)
{
    if (!object || !destroy || !is_count(references) || flags != cudaUserObjectNoDestructorSync)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_user_object_create(object, data, destroy, references);
}

cudaError_t cushim_call_user_object_retain(cudaUserObject_t object, unsigned count)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_user_object(object) || !is_count(count))
        return cushim_api_result(cudaErrorInvalidValue);
    object->references += count;
    return cudaSuccess;
}

cudaError_t cushim_call_user_object_release(cudaUserObject_t object, unsigned count)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_user_object(object) || !is_count(count) || count > object->references)
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_user_object_release(object, count);
    return cudaSuccess;
}

cudaError_t cushim_call_graph_retain_user_object(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                                 unsigned flags)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || !cushim_api_is_user_object(object) || !is_count(count) ||
        (flags & ~cudaGraphUserObjectMove) || (flags && count > object->references))
        return cushim_api_result(cudaErrorInvalidValue);
    for (unsigned i = 0; i < count; i++)
        if (!cushim_api_user_object_hold(&graph->user_objects, object))
            return cushim_api_result(cudaErrorMemoryAllocation);
    if (flags == cudaGraphUserObjectMove)
        cushim_api_user_object_release(object, count);
    return cudaSuccess;
}

cudaError_t cushim_call_graph_release_user_object(cudaGraph_t graph, cudaUserObject_t object, unsigned count)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || !is_count(count))
        return cushim_api_result(cudaErrorInvalidValue);
    for (unsigned i = 0; i < count; i++) {
        if (!REMOVE(&graph->user_objects, object))
            return cushim_api_result(cudaErrorInvalidValue);
        cushim_api_user_object_release(object, 1);
    }
    return cudaSuccess;
}

cudaError_t cushim_call_graph_create(cudaGraph_t *graph, unsigned flags)
{
    if (!graph || flags)
        return cushim_api_result(cudaErrorInvalidValue);
    *graph = cushim_api_graph_create();
    return cushim_api_memory_result(*graph);
}

cudaError_t cushim_call_graph_destroy(cudaGraph_t graph)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || graph->owner)
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_graph_destroy(graph);
    return cudaSuccess;
}

cudaError_t cushim_call_graph_clone(cudaGraph_t *clone, cudaGraph_t original)
{
    CUSHIM_API_LOCKED;
    if (!clone || !cushim_api_is_graph(original))
        return cushim_api_result(cudaErrorInvalidValue);
    if (cushim_api_graph_is_unique(original))
        return cushim_api_result(cudaErrorNotSupported);
    *clone = cushim_api_graph_clone(original, false);
    return cushim_api_memory_result(*clone);
}

cudaError_t cushim_call_graph_node_find_in_clone(cudaGraphNode_t *node, cudaGraphNode_t original, cudaGraph_t clone)
{
    CUSHIM_API_LOCKED;
    if (!node || !cushim_api_is_node(original) || !cushim_api_is_graph(clone))
        return cushim_api_result(cudaErrorInvalidValue);
    cudaGraphNode_t copy = cushim_api_graph_find_copy(clone, original);
    if (copy)
        *node = copy;
    return cushim_api_require(copy);
}

cudaError_t cushim_call_graph_destroy_node(cudaGraphNode_t node)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_node(node))
        return cushim_api_result(cudaErrorInvalidValue);
    if (node->graph->memory_nodes)
        return cushim_api_result(cudaErrorNotSupported);
    cushim_api_node_destroy(node);
    return cudaSuccess;
}

cudaError_t cushim_call_graph_conditional_handle_create(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                                        unsigned default_value, unsigned flags)
{
    CUSHIM_API_LOCKED;
    if (!handle || !cushim_api_is_graph(graph) || (flags & ~cudaGraphCondAssignDefault))
        return cushim_api_result(cudaErrorInvalidValue);
    struct cushim_api_condition *condition = malloc(sizeof *condition);
    if (!condition || !TRY_APPEND(&graph->conditions, condition)) {
        free(condition);
        return cushim_api_result(cudaErrorMemoryAllocation);
    }
    *condition =
        (struct cushim_api_condition){.default_value = default_value, .assigns_default = flags, .references = 1};
    *handle = (uintptr_t)condition;
    return cudaSuccess;
}

cudaError_t cushim_call_graph_instantiate_with_flags(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    return cushim_api_exec_create(exec, graph, flags);
}

cudaError_t cushim_call_graph_instantiate_with_params(cudaGraphExec_t *exec, cudaGraph_t graph,
                                                      cudaGraphInstantiateParams *params)
{
    if (!params)
        return cushim_api_result(cudaErrorInvalidValue);
    cudaError_t err = cushim_call_graph_instantiate_with_flags(exec, graph, params->flags);
    bool has_cycle = err == cudaErrorInvalidValue && exec && cushim_api_is_graph(graph) &&
                     params->flags <= CUSHIM_API_INSTANTIATE_FLAGS;
    params->errNode_out = NULL;
    params->result_out = cudaGraphInstantiateSuccess;
    if (err)
        params->result_out = has_cycle ? cudaGraphInstantiateInvalidStructure : cudaGraphInstantiateError;
    return err;
}

cudaError_t cushim_call_graph_exec_destroy(cudaGraphExec_t exec)
{
    return cushim_api_exec_destroy(exec);
}

cudaError_t cushim_call_graph_exec_get_flags(cudaGraphExec_t exec, unsigned long long *flags)
{
    if (!flags || !cushim_api_is_exec(exec))
        return cushim_api_result(cudaErrorInvalidValue);
    *flags = exec->flags;
    return cudaSuccess;
}

cudaError_t cushim_call_graph_exec_update(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info)
{
    return cushim_api_exec_update(exec, graph, info);
}

cudaError_t cushim_call_graph_exec_node_set_params(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                   struct cudaGraphNodeParams *params)
{
    cushim_api_node_preload(params);
    return cushim_api_exec_set_node(exec, node, params);
}

static bool can_be_disabled(cudaGraphNode_t node)
{
    return node->operation.type <= cudaGraphNodeTypeMemset;
}

cudaError_t cushim_call_graph_node_set_enabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_exec_find_node_to_change(exec, &node);
    if (err)
        return err;
    if (!can_be_disabled(node))
        return cushim_api_result(cudaErrorInvalidValue);
    node->disabled = !enabled;
    return cudaSuccess;
}

cudaError_t cushim_call_graph_node_get_enabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_exec_find_node(exec, &node);
    if (err)
        return err;
    if (!enabled || !can_be_disabled(node))
        return cushim_api_result(cudaErrorInvalidValue);
    *enabled = !node->disabled;
    return cudaSuccess;
}

cudaError_t cushim_call_graph_launch(cudaGraphExec_t exec, cudaStream_t stream)
{
    return cushim_api_exec_launch(exec, stream);
}

cudaError_t cushim_call_graph_upload(cudaGraphExec_t exec, cudaStream_t stream)
{
    return cushim_api_is_exec(exec) ? cushim_api_stream_enter(&stream) : cushim_api_result(cudaErrorInvalidValue);
}
