/* graph.c: graphs, their edges and their instances. */
#include "emu/api/driver/driver.h"

FORWARD(cuGraphCreate, (CUgraph * graph, unsigned flags), cushim_call_graph_create(graph, flags))
FORWARD(cuGraphDestroy, (CUgraph graph), cushim_call_graph_destroy(graph))
FORWARD(cuGraphClone, (CUgraph * clone, CUgraph original), cushim_call_graph_clone(clone, original))
FORWARD(cuGraphNodeFindInClone, (CUgraphNode * node, CUgraphNode original, CUgraph clone),
        cushim_call_graph_node_find_in_clone(node, original, clone))
FORWARD(cuGraphDestroyNode, (CUgraphNode node), cushim_call_graph_destroy_node(node))
FORWARD(cuGraphDebugDotPrint, (CUgraph graph, const char *path, unsigned flags),
        cushim_call_graph_debug_dot_print(graph, path, flags))
FORWARD(cuGraphConditionalHandleCreate,
        (CUgraphConditionalHandle * handle, CUgraph graph, CUcontext context, unsigned default_value, unsigned flags),
        IF_VALID(context, cushim_call_graph_conditional_handle_create((cudaGraphConditionalHandle *)handle, graph,
                                                                      default_value, flags)))

/* Nodes and edges */

FORWARD(cuGraphGetNodes, (CUgraph graph, CUgraphNode *nodes, size_t *count),
        cushim_call_graph_get_nodes(graph, nodes, count))
FORWARD(cuGraphGetRootNodes, (CUgraph graph, CUgraphNode *nodes, size_t *count),
        cushim_call_graph_get_root_nodes(graph, nodes, count))
FORWARD(cuGraphGetEdges_v2, (CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *edges, size_t *count),
        cushim_call_graph_get_edges(graph, from, to, (cudaGraphEdgeData *)edges, count))
FORWARD(cuGraphGetEdges, (CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count),
        cushim_call_graph_get_edges(graph, from, to, NULL, count))
FORWARD(cuGraphNodeGetDependencies_v2, (CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges, size_t *count),
        cushim_call_graph_node_get_dependencies(node, nodes, (cudaGraphEdgeData *)edges, count))
FORWARD(cuGraphNodeGetDependencies, (CUgraphNode node, CUgraphNode *nodes, size_t *count),
        cushim_call_graph_node_get_dependencies(node, nodes, NULL, count))
FORWARD(cuGraphNodeGetDependentNodes_v2, (CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges, size_t *count),
        cushim_call_graph_node_get_dependent_nodes(node, nodes, (cudaGraphEdgeData *)edges, count))
FORWARD(cuGraphNodeGetDependentNodes, (CUgraphNode node, CUgraphNode *nodes, size_t *count),
        cushim_call_graph_node_get_dependent_nodes(node, nodes, NULL, count))
FORWARD(cuGraphAddDependencies_v2,
        (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, const CUgraphEdgeData *edges, size_t count),
        cushim_call_graph_add_dependencies(graph, from, to, (const cudaGraphEdgeData *)edges, count))
FORWARD(cuGraphAddDependencies, (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count),
        cushim_call_graph_add_dependencies(graph, from, to, NULL, count))
FORWARD(cuGraphRemoveDependencies_v2,
        (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, const CUgraphEdgeData *edges, size_t count),
        cushim_call_graph_remove_dependencies(graph, from, to, (const cudaGraphEdgeData *)edges, count))
FORWARD(cuGraphRemoveDependencies, (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count),
        cushim_call_graph_remove_dependencies(graph, from, to, NULL, count))

/* Instances */

FORWARD(cuGraphInstantiateWithFlags, (CUgraphExec * exec, CUgraph graph, unsigned long long flags),
        cushim_call_graph_instantiate_with_flags(exec, graph, flags))
FORWARD(cuGraphInstantiateWithParams, (CUgraphExec * exec, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *params),
        cushim_call_graph_instantiate_with_params(exec, graph, (cudaGraphInstantiateParams *)params))
FORWARD(cuGraphExecDestroy, (CUgraphExec exec), cushim_call_graph_exec_destroy(exec))
FORWARD(cuGraphExecGetFlags, (CUgraphExec exec, cuuint64_t *flags),
        cushim_call_graph_exec_get_flags(exec, (unsigned long long *)flags))
FORWARD(cuGraphExecUpdate_v2, (CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *info),
        cushim_call_graph_exec_update(exec, graph, (cudaGraphExecUpdateResultInfo *)info))
FORWARD(cuGraphNodeSetEnabled, (CUgraphExec exec, CUgraphNode node, unsigned enabled),
        cushim_call_graph_node_set_enabled(exec, node, enabled))
FORWARD(cuGraphNodeGetEnabled, (CUgraphExec exec, CUgraphNode node, unsigned *enabled),
        cushim_call_graph_node_get_enabled(exec, node, enabled))
FORWARD(cuGraphLaunch, (CUgraphExec exec, CUstream stream), cushim_call_graph_launch(exec, stream))
FORWARD(cuGraphUpload, (CUgraphExec exec, CUstream stream), cushim_call_graph_upload(exec, stream))

cudaError_t cushim_cuGraphInstantiate_v2(CUgraphExec *exec, CUgraph graph, CUgraphNode *bad_node, char *log,
                                         size_t log_bytes)
{
    if (bad_node)
        *bad_node = NULL;
    if (log && log_bytes)
        *log = '\0';
    return cushim_call_graph_instantiate_with_flags(exec, graph, 0);
}
FIRST_AS_SECOND(cuGraphInstantiate)

cudaError_t cushim_cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphNode *bad_node,
                                     CUgraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo info;
    cudaError_t err = cushim_call_graph_exec_update(exec, graph, &info);
    if (bad_node)
        *bad_node = info.errorNode;
    if (result)
        *result = (CUgraphExecUpdateResult)info.result;
    return err;
}

/* User objects */

FORWARD(cuUserObjectCreate, (CUuserObject * object, void *data, CUhostFn destroy, unsigned references, unsigned flags),
        cushim_call_user_object_create(object, data, destroy, references, flags))
FORWARD(cuUserObjectRetain, (CUuserObject object, unsigned count), cushim_call_user_object_retain(object, count))
FORWARD(cuUserObjectRelease, (CUuserObject object, unsigned count), cushim_call_user_object_release(object, count))
FORWARD(cuGraphRetainUserObject, (CUgraph graph, CUuserObject object, unsigned count, unsigned flags),
        cushim_call_graph_retain_user_object(graph, object, count, flags))
FORWARD(cuGraphReleaseUserObject, (CUgraph graph, CUuserObject object, unsigned count),
        cushim_call_graph_release_user_object(graph, object, count))
