/* exec.c: instantiates graphs, and changes the instances. */
#include "emu/api/graph/exec.h"

#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/launch.h"

#include <stdlib.h>

static struct cushim_api_kind execs = {.object_bytes = sizeof(struct CUgraphExec_st)};

bool cushim_api_is_exec(cudaGraphExec_t exec)
{
    return cushim_api_handle_is(exec, &execs);
}

/* Snapshots */

/* The ages of the nodes that are ready to be placed, as a binary heap with the oldest on top. */
struct ready {
    size_t *ages, count;
};

static void add_ready(struct ready *ready, size_t age)
{
    size_t hole = ready->count++;
    for (; hole && ready->ages[(hole - 1) / 2] > age; hole = (hole - 1) / 2)
        ready->ages[hole] = ready->ages[(hole - 1) / 2];
    ready->ages[hole] = age;
}

static size_t take_oldest(struct ready *ready)
{
    size_t oldest = ready->ages[0], last = ready->ages[--ready->count], hole = 0;
    for (size_t child; (child = 2 * hole + 1) < ready->count; hole = child) {
        child += child + 1 < ready->count && ready->ages[child + 1] < ready->ages[child];
        if (last < ready->ages[child])
            break;
        ready->ages[hole] = ready->ages[child];
    }
    ready->ages[hole] = last;
    return oldest;
}

/* Fills `order` with the nodes, always taking next the oldest whose dependencies are placed; a cycle stops it short.
 * Meanwhile a node's position is its age, and its scratch counts its dependencies that are not placed. */
static size_t place_nodes(cudaGraphNode_t *order, struct ready *ready, const cushim_api_nodes *nodes)
{
    for (size_t i = 0; i < nodes->count; i++) {
        cudaGraphNode_t node = nodes->items[i];
        node->scratch = node->dependencies.count;
        if (!node->scratch)
            add_ready(ready, i);
    }
    size_t placed = 0;
    while (ready->count) {
        cudaGraphNode_t node = nodes->items[take_oldest(ready)];
        node->position = placed;
        order[placed++] = node;
        FOR_EACH (dependent, node->dependents) {
            if (--dependent->scratch == 0)
                add_ready(ready, dependent->position);
        }
    }
    return placed;
}

static cudaError_t sort_nodes(cushim_api_nodes *nodes)
{
    if (nodes->count == 0)
        return cudaSuccess;
    cudaGraphNode_t *order = malloc(nodes->count * sizeof *order);
    struct ready ready = {malloc(nodes->count * sizeof *ready.ages), 0};
    cudaError_t err = order && ready.ages ? cushim_api_require(place_nodes(order, &ready, nodes) == nodes->count)
                                          : cushim_api_result(cudaErrorMemoryAllocation);
    for (size_t i = 0; !err && i < nodes->count; i++)
        nodes->items[i] = order[i];
    free(ready.ages);
    free(order);
    return err;
}

static cudaError_t sort_and_check(cudaGraph_t graph)
{
    cudaError_t err = sort_nodes(&graph->nodes);
    FOR_EACH (node, graph->nodes) {
        if (!err && node->operation.type == cudaGraphNodeTypeKernel)
            err = cushim_api_check_resources(&node->operation.grid);
        FOR_EACH (body, node->bodies)
            err = err ? err : sort_and_check(body);
    }
    return err;
}

static cudaError_t take_snapshot(cudaGraph_t *out, cudaGraph_t graph)
{
    if (!cushim_api_is_graph(graph))
        return cushim_api_result(cudaErrorInvalidValue);
    cudaGraph_t snapshot = cushim_api_graph_clone(graph, false);
    if (!snapshot)
        return cushim_api_result(cudaErrorMemoryAllocation);
    snapshot->references = 1;
    cudaError_t err = sort_and_check(snapshot);
    if (err)
        cushim_api_graph_destroy(snapshot);
    else
        *out = snapshot;
    return err;
}

void cushim_api_snapshot_release(cudaGraph_t snapshot)
{
    CUSHIM_API_LOCKED;
    if (--snapshot->references == 0)
        cushim_api_graph_destroy(snapshot);
}

/* Instances */

cudaError_t cushim_api_exec_create(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_enter_unsafe(NULL);
    if (err)
        return err;
    if (!exec || !cushim_api_is_graph(graph) || (flags & ~(unsigned long long)CUSHIM_API_INSTANTIATE_FLAGS))
        return cushim_api_result(cudaErrorInvalidValue);
    if (graph->instance)
        return cushim_api_result(cudaErrorNotSupported);
    cudaGraph_t snapshot;
    err = take_snapshot(&snapshot, graph);
    if (err)
        return err;
    cudaGraphExec_t created = cushim_api_handle_create(&execs);
    if (!created) {
        cushim_api_snapshot_release(snapshot);
        return cushim_api_result(cudaErrorMemoryAllocation);
    }
    created->flags = flags & ~(unsigned long long)cudaGraphInstantiateFlagUpload;
    created->snapshot = snapshot;
    created->source = graph;
    if (cushim_api_graph_is_unique(graph))
        graph->instance = created;
    *exec = created;
    return cudaSuccess;
}

cudaError_t cushim_api_exec_destroy(cudaGraphExec_t exec)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_exec(exec))
        return cushim_api_result(cudaErrorInvalidValue);
    if (cushim_api_is_graph(exec->source) && exec->source->instance == exec)
        exec->source->instance = NULL;
    cushim_marker_release(exec->finish);
    cushim_api_snapshot_release(exec->snapshot);
    cushim_api_handle_destroy(exec);
    return cudaSuccess;
}

/* Updating a whole graph */

static bool mismatch(cudaGraphExecUpdateResultInfo *info, enum cudaGraphExecUpdateResult result, cudaGraphNode_t node)
{
    info->result = result;
    info->errorNode = node ? node->origin : NULL;
    return false;
}

static bool have_same_dependencies(cudaGraphNode_t old, cudaGraphNode_t node)
{
    bool same = old->dependencies.count == node->dependencies.count;
    for (size_t i = 0; same && i < node->dependencies.count; i++)
        same = old->dependencies.items[i]->position == node->dependencies.items[i]->position;
    return same;
}

/* Whether a snapshot has the shape of an old one. Its nodes take over the names and the states of those they replace.
 */
static bool succeed(cudaGraph_t old_graph, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info)
{
    if (old_graph->nodes.count != graph->nodes.count)
        return mismatch(info, cudaGraphExecUpdateErrorTopologyChanged, NULL);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t old = old_graph->nodes.items[i];
        cudaGraphNode_t node = graph->nodes.items[i];
        if (!have_same_dependencies(old, node))
            return mismatch(info, cudaGraphExecUpdateErrorTopologyChanged, node);
        if (old->operation.type != node->operation.type)
            return mismatch(info, cudaGraphExecUpdateErrorNodeTypeChanged, node);
        if (old->bodies.count != node->bodies.count)
            return mismatch(info, cudaGraphExecUpdateErrorParametersChanged, node);
        for (size_t j = 0; j < node->bodies.count; j++)
            if (!succeed(old->bodies.items[j], node->bodies.items[j], info))
                return false;
        node->origin = old->origin;
        node->origin_serial = old->origin_serial;
        node->disabled = old->disabled;
    }
    return true;
}

static cudaError_t take_successor(cudaGraph_t *snapshot, cudaGraph_t old, cudaGraph_t graph,
                                  cudaGraphExecUpdateResultInfo *info)
{
    cudaError_t err = take_snapshot(snapshot, graph);
    if (err || succeed(old, *snapshot, info))
        return err;
    cushim_api_snapshot_release(*snapshot);
    return cushim_api_result(cudaErrorGraphExecUpdateFailure);
}

cudaError_t cushim_api_exec_update(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info)
{
    CUSHIM_API_LOCKED;
    if (!info)
        return cushim_api_result(cudaErrorInvalidValue);
    *info = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    if (!cushim_api_is_exec(exec))
        return cushim_api_result(cudaErrorInvalidValue);
    cudaGraph_t snapshot;
    cudaError_t err = take_successor(&snapshot, exec->snapshot, graph, info);
    if (err)
        return err;
    cushim_api_snapshot_release(exec->snapshot);
    exec->snapshot = snapshot;
    info->result = cudaGraphExecUpdateSuccess;
    return cudaSuccess;
}

/* Updating a node */

/* The copy of a node in a body lies in a body of its owner's copy. */
static cudaGraphNode_t find_by_origin(cudaGraph_t snapshot, cudaGraphNode_t original)
{
    cudaGraphNode_t found = cushim_api_graph_find_copy(snapshot, original);
    cudaGraphNode_t owner = !found && original->graph->owner ? find_by_origin(snapshot, original->graph->owner) : NULL;
    for (size_t i = 0; !found && owner && i < owner->bodies.count; i++)
        found = cushim_api_graph_find_copy(owner->bodies.items[i], original);
    return found;
}

cudaError_t cushim_api_exec_find_node(cudaGraphExec_t exec, cudaGraphNode_t *node)
{
    *node = cushim_api_is_exec(exec) && cushim_api_is_node(*node) ? find_by_origin(exec->snapshot, *node) : NULL;
    return *node ? cudaSuccess : cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cushim_api_exec_find_node_to_change(cudaGraphExec_t exec, cudaGraphNode_t *node)
{
    if (cushim_api_is_exec(exec) && exec->snapshot->references > 1) {
        cudaGraph_t own = cushim_api_graph_clone(exec->snapshot, true);
        if (!own)
            return cushim_api_result(cudaErrorMemoryAllocation);
        own->references = 1;
        cushim_api_snapshot_release(exec->snapshot);
        exec->snapshot = own;
    }
    return cushim_api_exec_find_node(exec, node);
}

static cudaError_t update_child(cudaGraphNode_t node, cudaGraph_t child)
{
    cudaGraphExecUpdateResultInfo info;
    cudaGraph_t body;
    cudaError_t err = take_successor(&body, node->bodies.items[0], child, &info);
    if (err)
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_graph_destroy(node->bodies.items[0]);
    node->bodies.items[0] = body;
    body->owner = node;
    return cudaSuccess;
}

cudaError_t cushim_api_exec_set_node(cudaGraphExec_t exec, cudaGraphNode_t node, struct cudaGraphNodeParams *params)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_exec_find_node_to_change(exec, &node);
    if (err)
        return err;
    if (params && params->type == cudaGraphNodeTypeGraph && cushim_api_node_is(node, params->type))
        return update_child(node, params->graph.graph);
    return cushim_api_node_set(node, params);
}
