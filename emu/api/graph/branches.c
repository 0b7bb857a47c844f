/* branches.c: gives each branch of a graph a queue, and makes markers of the edges between branches.
 *
 * A node takes over the queue of a dependency, if no other node has. Each is also deferred to the one before it, since
 * one kernel already fills the CPUs: unless some node waits, they run one at a time, in the same order in every run. */
#include "emu/api/graph/branches.h"

#include <stdlib.h>

struct placed_node {
    struct cushim_queue *queue; /* until a dependent takes it over */
    struct cushim_marker *end;  /* null unless a node of another queue may follow it */
};

struct branching {
    struct cushim_queue *trunk;
    struct cushim_marker *start; /* null unless there are several roots */
    struct placed_node *placed;  /* by position */
};

cudaError_t cushim_api_order_after(struct cushim_queue *later, struct cushim_queue *earlier)
{
    struct cushim_marker *marker = cushim_queue_mark(earlier);
    if (!marker)
        return cushim_api_result(cudaErrorMemoryAllocation);
    bool followed = cushim_queue_follow(later, marker);
    cushim_marker_release(marker);
    return cushim_api_memory_result(followed);
}

static bool has_several_roots(cudaGraph_t graph)
{
    for (size_t i = 1; i < graph->nodes.count; i++)
        if (!graph->nodes.items[i]->dependencies.count)
            return true;
    return false;
}

static bool needs_marker(cudaGraphNode_t node)
{
    return node->dependents.count > 1 || (node->dependents.count && node->dependents.items[0]->dependencies.count > 1);
}

static struct placed_node *dependency(const struct branching *branching, cudaGraphNode_t node, size_t index)
{
    return &branching->placed[node->dependencies.items[index]->position];
}

/* Finds the node a queue that follows its dependencies. */
static bool place(const struct branching *branching, cudaGraphNode_t node)
{
    struct cushim_queue **queue = &branching->placed[node->position].queue;
    size_t count = node->dependencies.count, taken = 0;
    while (taken < count && !dependency(branching, node, taken)->queue)
        taken++;
    if (taken < count) {
        *queue = dependency(branching, node, taken)->queue;
        dependency(branching, node, taken)->queue = NULL;
    } else {
        *queue = node->position ? cushim_queue_create(cushim_queue_device(branching->trunk), false) : branching->trunk;
    }
    bool is_placed = *queue && (count || !node->position || cushim_queue_follow(*queue, branching->start));
    for (size_t i = 0; is_placed && i < count; i++)
        is_placed = i == taken || cushim_queue_follow(*queue, dependency(branching, node, i)->end);
    return is_placed;
}

static cudaError_t submit_nodes(const struct branching *branching, cudaGraph_t graph, cushim_api_node_submitter *submit)
{
    struct cushim_queue *previous = branching->trunk;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t node = graph->nodes.items[i];
        struct placed_node *placed = &branching->placed[i];
        if (!place(branching, node))
            return cushim_api_result(cudaErrorMemoryAllocation);
        if (placed->queue != previous)
            cushim_queue_defer(placed->queue, previous);
        previous = placed->queue;
        cudaError_t err = submit(node, placed->queue);
        if (err)
            return err;
        if (needs_marker(node) && !(placed->end = cushim_queue_mark(placed->queue)))
            return cushim_api_result(cudaErrorMemoryAllocation);
    }
    return cudaSuccess;
}

/* A branch that the trunk cannot follow, for want of memory, is waited for. */
static void join_branches(const struct branching *branching, size_t count)
{
    for (const struct placed_node *placed = branching->placed; placed < branching->placed + count; placed++) {
        cushim_marker_release(placed->end);
        if (!placed->queue || placed->queue == branching->trunk)
            continue;
        if (cushim_api_order_after(branching->trunk, placed->queue))
            cushim_queue_wait(placed->queue);
        cushim_queue_release(placed->queue);
    }
}

cudaError_t cushim_api_submit_branches(cudaGraph_t snapshot, struct cushim_queue *trunk,
                                       cushim_api_node_submitter *submit)
{
    if (!snapshot->nodes.count)
        return cudaSuccess;
    struct branching branching = {trunk, NULL, calloc(snapshot->nodes.count, sizeof *branching.placed)};
    if (!branching.placed || (has_several_roots(snapshot) && !(branching.start = cushim_queue_mark(trunk)))) {
        free(branching.placed);
        return cushim_api_result(cudaErrorMemoryAllocation);
    }
    cudaError_t err = submit_nodes(&branching, snapshot, submit);
    join_branches(&branching, snapshot->nodes.count);
    cushim_marker_release(branching.start);
    free(branching.placed);
    return err;
}
