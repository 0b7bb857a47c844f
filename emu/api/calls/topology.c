/* topology.c: changes a graph's edges, and lists its nodes and edges.
 *
 * An edge of any type is a full dependency here, which is all that a programmatic one promises. */
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/graph.h"
#include "emu/api/handle.h"
#include "emu/api/operation.h"

#include <inttypes.h>
#include <stdio.h>

/* The program's array. If it is null, only the count is wanted. */
struct listing {
    cudaGraphNode_t *nodes;
    size_t capacity, count;
};

static void put(struct listing *listing, cudaGraphNode_t node)
{
    if (!listing->nodes)
        listing->count++;
    else if (listing->count < listing->capacity)
        listing->nodes[listing->count++] = node;
}

/* Clears the entries that are left over, and returns how many there are. */
static size_t finish(const struct listing *listing, cudaGraphEdgeData *edges)
{
    for (size_t i = 0; listing->nodes && i < listing->capacity; i++) {
        if (i >= listing->count)
            listing->nodes[i] = NULL;
        if (edges)
            edges[i] = (cudaGraphEdgeData){0};
    }
    return listing->count;
}

static cudaError_t list_nodes(const cushim_api_nodes *list, bool roots_only, cudaGraphNode_t *nodes,
                              cudaGraphEdgeData *edges, size_t *count)
{
    if (!list || !count || (edges && !nodes))
        return cushim_api_result(cudaErrorInvalidValue);
    struct listing listing = {nodes, nodes ? *count : 0, 0};
    for (size_t i = 0; i < list->count; i++)
        if (!roots_only || list->items[i]->dependencies.count == 0)
            put(&listing, list->items[i]);
    *count = finish(&listing, edges);
    return cudaSuccess;
}

cudaError_t cushim_call_graph_get_nodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    CUSHIM_API_LOCKED;
    return list_nodes(cushim_api_is_graph(graph) ? &graph->nodes : NULL, false, nodes, NULL, count);
}

cudaError_t cushim_call_graph_get_root_nodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    CUSHIM_API_LOCKED;
    return list_nodes(cushim_api_is_graph(graph) ? &graph->nodes : NULL, true, nodes, NULL, count);
}

cudaError_t cushim_call_graph_node_get_dependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                    cudaGraphEdgeData *edges, size_t *count)
{
    CUSHIM_API_LOCKED;
    return list_nodes(cushim_api_is_node(node) ? &node->dependencies : NULL, false, nodes, edges, count);
}

cudaError_t cushim_call_graph_node_get_dependent_nodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                       cudaGraphEdgeData *edges, size_t *count)
{
    CUSHIM_API_LOCKED;
    return list_nodes(cushim_api_is_node(node) ? &node->dependents : NULL, false, nodes, edges, count);
}

cudaError_t cushim_call_graph_get_edges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                        cudaGraphEdgeData *edges, size_t *count)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || !count || !from != !to || (edges && !from))
        return cushim_api_result(cudaErrorInvalidValue);
    struct listing sources = {from, from ? *count : 0, 0};
    struct listing targets = {to, sources.capacity, 0};
    FOR_EACH (node, graph->nodes) {
        for (size_t j = 0; j < node->dependents.count; j++) {
            put(&sources, node);
            put(&targets, node->dependents.items[j]);
        }
    }
    finish(&sources, NULL);
    *count = finish(&targets, edges);
    return cudaSuccess;
}

static cudaError_t check_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to, bool should_exist)
{
    cudaError_t err = cushim_api_check_dependencies(graph, (cudaGraphNode_t[]){from, to}, 2);
    if (err)
        return err;
    bool exists = from->dependents.count < to->dependencies.count
                      ? POSITION_OF(&from->dependents, to) < from->dependents.count
                      : POSITION_OF(&to->dependencies, from) < to->dependencies.count;
    return cushim_api_require(exists == should_exist);
}

cudaError_t cushim_call_graph_add_dependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                               const cudaGraphNode_t *to, const cudaGraphEdgeData *edges, size_t count)
{
    (void)edges;
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_require(cushim_api_is_graph(graph) && (count == 0 || (from && to)));
    for (size_t i = 0; !err && i < count; i++) {
        err = check_edge(graph, from[i], to[i], false);
        if (!err)
            err = cushim_api_memory_result(cushim_api_link_nodes(from[i], to[i]));
    }
    return err;
}

cudaError_t cushim_call_graph_remove_dependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                  const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                                  size_t count)
{
    (void)edges;
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || (count > 0 && (!from || !to)))
        return cushim_api_result(cudaErrorInvalidValue);
    for (size_t i = 0; i < count; i++) {
        cudaError_t err = check_edge(graph, from[i], to[i], true);
        if (err)
            return err;
        REMOVE(&from[i]->dependents, to[i]);
        REMOVE(&to[i]->dependencies, from[i]);
    }
    return cudaSuccess;
}

static const char *label_of(const struct cushim_api_operation *operation)
{
    static const char *const labels[cudaGraphNodeTypeCount] = {
        [cudaGraphNodeTypeMemcpy] = "MEMCPY",
        [cudaGraphNodeTypeMemset] = "MEMSET",
        [cudaGraphNodeTypeHost] = "HOST",
        [cudaGraphNodeTypeGraph] = "GRAPH",
        [cudaGraphNodeTypeEmpty] = "EMPTY",
        [cudaGraphNodeTypeWaitEvent] = "EVENT_WAIT",
        [cudaGraphNodeTypeEventRecord] = "EVENT_RECORD",
        [cudaGraphNodeTypeMemAlloc] = "MEM_ALLOC",
        [cudaGraphNodeTypeMemFree] = "MEM_FREE",
        [CUSHIM_API_WORDS_NODE] = "BATCH_MEM_OP",
        [cudaGraphNodeTypeConditional] = "CONDITIONAL",
    };
    return operation->type == cudaGraphNodeTypeKernel ? operation->grid.kernel->name : labels[operation->type];
}

static void print_nodes(FILE *file, cudaGraph_t graph)
{
    FOR_EACH (node, graph->nodes) {
        fprintf(file, "n%" PRIu64 " [label=\"%s\"];\n", node->serial, label_of(&node->operation));
        FOR_EACH (dependency, node->dependencies)
            fprintf(file, "n%" PRIu64 " -> n%" PRIu64 ";\n", dependency->serial, node->serial);
        for (size_t j = 0; j < node->bodies.count; j++) {
            fprintf(file, "subgraph cluster_%" PRIu64 "_%zu {\nlabel=\"body %zu of n%" PRIu64 "\";\n", node->serial, j,
                    j, node->serial);
            print_nodes(file, node->bodies.items[j]);
            fputs("}\n", file);
        }
    }
}

/* The flags ask for details that this leaves out. */
cudaError_t cushim_call_graph_debug_dot_print(cudaGraph_t graph, const char *path, unsigned flags)
{
    (void)flags;
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || !path)
        return cushim_api_result(cudaErrorInvalidValue);
    FILE *file = fopen(path, "w");
    if (!file)
        return cushim_api_result(cudaErrorOperatingSystem);
    fputs("digraph dot {\n", file);
    print_nodes(file, graph);
    fputs("}\n", file);
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? cushim_api_result(cudaErrorOperatingSystem) : cudaSuccess;
}
