/* graph.c: creates, clones and destroys graphs and nodes. */
#include "emu/api/graph/graph.h"

#include "emu/api/graph/allocation.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static struct cushim_api_kind graphs = {.object_bytes = sizeof(struct CUgraph_st)};
static struct cushim_api_kind nodes = {.object_bytes = sizeof(struct CUgraphNode_st)};
static uint64_t last_serial;

bool cushim_api_is_graph(cudaGraph_t graph)
{
    return cushim_api_handle_is(graph, &graphs);
}

bool cushim_api_is_node(cudaGraphNode_t node)
{
    return cushim_api_handle_is(node, &nodes);
}

/* What a node's operation owns */

/* Replaces the pointers to a launch's arguments by a copy of its own, and after that the pointers into the copy, which
 * cudaGraphKernelNodeGetParams hands out. */
static bool copy_arguments(struct cushim_grid *grid)
{
    const struct cushim_kernel *kernel = grid->kernel;
    size_t value_bytes = (kernel->parameter_bytes / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    char *values = calloc(1, value_bytes + kernel->parameter_count * sizeof(void *));
    if (!values)
        return false;
    void **pointers = (void **)(values + value_bytes);
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        pointers[i] = memcpy(values + kernel->parameters[i].offset, grid->arguments[i], kernel->parameters[i].size);
    grid->parameters = values;
    grid->arguments = pointers;
    return true;
}

static void release_condition(struct cushim_api_condition *condition)
{
    if (--condition->references == 0)
        free(condition);
}

static bool uses_memory(const struct cushim_api_operation *operation)
{
    return operation->type == cudaGraphNodeTypeMemAlloc || operation->type == cudaGraphNodeTypeMemFree;
}

static void release_operation(struct cushim_api_operation *operation)
{
    if (operation->type == cudaGraphNodeTypeKernel)
        free((void *)operation->grid.parameters);
    else if (operation->type == CUSHIM_API_WORDS_NODE)
        free(operation->words.steps);
    else if (operation->type == cudaGraphNodeTypeConditional)
        release_condition(operation->conditional.condition);
    else if (uses_memory(operation))
        cushim_api_graph_memory_release(operation->memory);
}

bool cushim_api_node_assign(cudaGraphNode_t node, const struct cushim_api_operation *operation)
{
    struct cushim_api_operation copy = *operation;
    if (copy.type == cudaGraphNodeTypeKernel && !copy_arguments(&copy.grid))
        return false;
    if (copy.type == CUSHIM_API_WORDS_NODE && !cushim_api_words_own(&copy.words))
        return false;
    if (copy.type == cudaGraphNodeTypeConditional)
        copy.conditional.condition->references++;
    if (uses_memory(&copy))
        copy.memory->references++;
    release_operation(&node->operation);
    node->operation = copy;
    return true;
}

/* Finding nodes by their origins */

static int by_origin(const void *a, const void *b)
{
    uint64_t left = ((const struct CUgraphNode_st *)a)->origin_serial;
    uint64_t right = ((const struct CUgraphNode_st *)b)->origin_serial;
    return (left > right) - (left < right);
}

static void leave_alone(void *node)
{
    (void)node;
}

static void drop_index(cudaGraph_t graph)
{
    tdestroy(graph->by_origin, leave_alone);
    graph->by_origin = NULL;
}

static bool build_index(cudaGraph_t graph)
{
    FOR_EACH (node, graph->nodes) {
        if (node->origin_serial && !tsearch(node, &graph->by_origin, by_origin)) {
            drop_index(graph);
            return false;
        }
    }
    return true;
}

cudaGraphNode_t cushim_api_graph_find_copy(cudaGraph_t clone, cudaGraphNode_t original)
{
    if (!clone->by_origin && !build_index(clone))
        return NULL;
    cudaGraphNode_t *found =
        tfind(&(struct CUgraphNode_st){.origin_serial = original->serial}, &clone->by_origin, by_origin);
    return found ? *found : NULL;
}

/* Nodes */

bool cushim_api_link_nodes(cudaGraphNode_t from, cudaGraphNode_t to)
{
    if (!TRY_APPEND(&from->dependents, to))
        return false;
    if (TRY_APPEND(&to->dependencies, from))
        return true;
    from->dependents.count--;
    return false;
}

bool cushim_api_node_add_body(cudaGraphNode_t node, cudaGraph_t body)
{
    if (!body)
        return false;
    if (!TRY_APPEND(&node->bodies, body)) {
        cushim_api_graph_destroy(body);
        return false;
    }
    body->owner = node;
    return true;
}

/* Leaves its graph and its neighbours pointing to it. */
static void free_node(cudaGraphNode_t node)
{
    FOR_EACH (body, node->bodies)
        cushim_api_graph_destroy(body);
    release_operation(&node->operation);
    CLEAR(&node->bodies);
    CLEAR(&node->dependencies);
    CLEAR(&node->dependents);
    free(node->attributes);
    cushim_api_handle_destroy(node);
}

void cushim_api_node_destroy(cudaGraphNode_t node)
{
    FOR_EACH (dependency, node->dependencies)
        REMOVE(&dependency->dependents, node);
    FOR_EACH (dependent, node->dependents)
        REMOVE(&dependent->dependencies, node);
    REMOVE(&node->graph->nodes, node);
    tdelete(node, &node->graph->by_origin, by_origin);
    node->graph->memory_nodes -= uses_memory(&node->operation);
    free_node(node);
}

static cudaGraphNode_t append_node(cudaGraph_t graph, const struct cushim_api_operation *operation)
{
    cudaGraphNode_t node = cushim_api_handle_create(&nodes);
    if (!node)
        return NULL;
    node->serial = ++last_serial;
    node->graph = graph;
    node->operation.type = cudaGraphNodeTypeEmpty;
    node->position = graph->nodes.count;
    if (!cushim_api_node_assign(node, operation) || !TRY_APPEND(&graph->nodes, node)) {
        free_node(node);
        return NULL;
    }
    graph->memory_nodes += uses_memory(operation);
    return node;
}

cudaError_t cushim_api_check_dependencies(cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count)
{
    if (!cushim_api_is_graph(graph) || (count > 0 && !dependencies))
        return cushim_api_result(cudaErrorInvalidValue);
    for (size_t i = 0; i < count; i++) {
        if (!cushim_api_is_node(dependencies[i]) || dependencies[i]->graph != graph)
            return cushim_api_result(cudaErrorInvalidValue);
        dependencies[i]->scratch = i;
    }
    /* A node that is there twice has kept only its later position. */
    for (size_t i = 0; i < count; i++)
        if (dependencies[i]->scratch != i)
            return cushim_api_result(cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cushim_api_node_add(cudaGraphNode_t *added, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                size_t count, const struct cushim_api_operation *operation)
{
    cudaError_t err = cushim_api_check_dependencies(graph, dependencies, count);
    if (err)
        return err;
    cudaGraphNode_t node = append_node(graph, operation);
    if (!node)
        return cushim_api_result(cudaErrorMemoryAllocation);
    for (size_t i = 0; i < count; i++) {
        if (!cushim_api_link_nodes(dependencies[i], node)) {
            cushim_api_node_destroy(node);
            return cushim_api_result(cudaErrorMemoryAllocation);
        }
    }
    *added = node;
    return cudaSuccess;
}

/* Graphs */

cudaGraph_t cushim_api_graph_create(void)
{
    return cushim_api_handle_create(&graphs);
}

void cushim_api_graph_destroy(cudaGraph_t graph)
{
    drop_index(graph);
    FOR_EACH (node, graph->nodes)
        free_node(node);
    FOR_EACH (condition, graph->conditions)
        release_condition(condition);
    FOR_EACH (object, graph->user_objects)
        cushim_api_user_object_release(object, 1);
    CLEAR(&graph->user_objects);
    CLEAR(&graph->nodes);
    CLEAR(&graph->conditions);
    cushim_api_handle_destroy(graph);
}

static bool clone_node(cudaGraph_t graph, cudaGraphNode_t original, bool same_origins)
{
    cudaGraphNode_t node = append_node(graph, &original->operation);
    if (!node)
        return false;
    node->origin = same_origins ? original->origin : original;
    node->origin_serial = same_origins ? original->origin_serial : original->serial;
    node->disabled = original->disabled;
    if (original->attributes) {
        size_t bytes = CUSHIM_API_ATTRIBUTE_COUNT * sizeof *node->attributes;
        node->attributes = malloc(bytes);
        if (!node->attributes)
            return false;
        memcpy(node->attributes, original->attributes, bytes);
    }
    FOR_EACH (body, original->bodies)
        if (!cushim_api_node_add_body(node, cushim_api_graph_clone(body, same_origins)))
            return false;
    return true;
}

static bool clone_contents(cudaGraph_t graph, cudaGraph_t original, bool same_origins)
{
    for (size_t i = 0; i < original->nodes.count; i++) {
        original->nodes.items[i]->scratch = i;
        if (!clone_node(graph, original->nodes.items[i], same_origins))
            return false;
    }
    for (size_t i = 0; i < original->nodes.count; i++) {
        const cushim_api_nodes *dependencies = &original->nodes.items[i]->dependencies;
        for (size_t j = 0; j < dependencies->count; j++)
            if (!cushim_api_link_nodes(graph->nodes.items[dependencies->items[j]->scratch], graph->nodes.items[i]))
                return false;
    }
    FOR_EACH (object, original->user_objects)
        if (!cushim_api_user_object_hold(&graph->user_objects, object))
            return false;
    return true;
}

cudaGraph_t cushim_api_graph_clone(cudaGraph_t original, bool same_origins)
{
    cudaGraph_t graph = cushim_api_graph_create();
    if (!graph || clone_contents(graph, original, same_origins))
        return graph;
    cushim_api_graph_destroy(graph);
    return NULL;
}

bool cushim_api_graph_is_unique(cudaGraph_t graph)
{
    FOR_EACH (node, graph->nodes) {
        if (uses_memory(&node->operation) || node->operation.type == cudaGraphNodeTypeConditional)
            return true;
        if (node->operation.type == cudaGraphNodeTypeGraph && cushim_api_graph_is_unique(node->bodies.items[0]))
            return true;
    }
    return false;
}
