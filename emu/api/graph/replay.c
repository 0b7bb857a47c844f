/* replay.c: launches an executable graph, by submitting its nodes to the stream and to queues that branch off it. */
#include "emu/api/context.h"
#include "emu/api/event.h"
#include "emu/api/graph/allocation.h"
#include "emu/api/graph/exec.h"
#include "emu/api/graph/graph.h"
#include "emu/api/operation.h"
#include "emu/api/stream.h"

#include <stdio.h>
#include <stdlib.h>

static cudaError_t replay_node(cudaGraphNode_t node, struct cushim_queue *queue);

/* Branches. Each has a queue, and the edges between them are markers.
 *
 * A node takes over the queue of a dependency, if no other node has. Each is also deferred to the one before it, since
 * one kernel already fills the CPUs: unless some node waits, they run one at a time, in the same order in every run. */

struct placed_node {
    struct cushim_queue *queue; /* until a dependent takes it over */
    struct cushim_marker *end;  /* null unless a node of another queue may follow it */
};

struct branching {
    struct cushim_queue *trunk;
    struct cushim_marker *start; /* null unless there are several roots */
    struct placed_node *placed;  /* by position */
};

/* Makes later work on one queue follow what another holds now. */
static cudaError_t order_after(struct cushim_queue *later, struct cushim_queue *earlier)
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
        *queue = node->position ? cushim_queue_create(cushim_queue_tenant(branching->trunk), false) : branching->trunk;
    }
    bool is_placed = *queue && (count || !node->position || cushim_queue_follow(*queue, branching->start));
    for (size_t i = 0; is_placed && i < count; i++)
        is_placed = i == taken || cushim_queue_follow(*queue, dependency(branching, node, i)->end);
    return is_placed;
}

static cudaError_t submit_nodes(const struct branching *branching, cudaGraph_t graph)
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
        cudaError_t err = replay_node(node, placed->queue);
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
        if (order_after(branching->trunk, placed->queue))
            cushim_queue_wait(placed->queue);
        cushim_queue_release(placed->queue);
    }
}

/* The nodes follow what `trunk` holds, and later work there follows them all. It needs no lock. */
static cudaError_t replay(cudaGraph_t snapshot, struct cushim_queue *trunk)
{
    if (!snapshot->nodes.count)
        return cudaSuccess;
    struct branching branching = {trunk, NULL, calloc(snapshot->nodes.count, sizeof *branching.placed)};
    if (!branching.placed || (has_several_roots(snapshot) && !(branching.start = cushim_queue_mark(trunk)))) {
        free(branching.placed);
        return cushim_api_result(cudaErrorMemoryAllocation);
    }
    cudaError_t err = submit_nodes(&branching, snapshot);
    join_branches(&branching, snapshot->nodes.count);
    cushim_marker_release(branching.start);
    free(branching.placed);
    return err;
}

/* Nodes */

/* A node that was made with no context, or has outlived it, takes any of its device. */
static int tenant_of(const struct cushim_api_operation *operation)
{
    const struct CUctx_st *context = operation->context;
    if (!context || !context->is_active || context->device != operation->device)
        context = cushim_api_any_context(operation->device);
    return context ? context->tenant : operation->device;
}

/* Work for another context than the queue's makes a detour through a queue there. */
static cudaError_t enqueue_in_own_context(struct cushim_queue *queue, const struct cushim_api_operation *operation)
{
    int tenant = tenant_of(operation);
    if (tenant == cushim_queue_tenant(queue))
        return cushim_api_enqueue(queue, operation);
    struct cushim_queue *detour = cushim_queue_create(tenant, false);
    if (!detour)
        return cushim_api_result(cudaErrorMemoryAllocation);
    cudaError_t err = order_after(detour, queue);
    if (!err)
        err = cushim_api_enqueue(detour, operation);
    if (!err)
        err = order_after(queue, detour);
    cushim_queue_release(detour);
    return err;
}

/* The body that the condition now selects, or null. */
static cudaGraph_t selected_body(cudaGraphNode_t node)
{
    const struct cushim_api_conditional *conditional = &node->operation.conditional;
    unsigned value = conditional->condition->value;
    size_t index = conditional->type == cudaGraphCondTypeSwitch ? value : value == 0;
    return index < node->bodies.count ? node->bodies.items[index] : NULL;
}

/* The stream calls this, and stands still while the bodies run on a queue of their own. */
static void run_conditional(void *data, enum cushim_fault fault)
{
    cudaGraphNode_t node = data;
    struct cushim_queue *queue = cushim_queue_create(tenant_of(&node->operation), false);
    bool submitted = queue;
    for (cudaGraph_t body = selected_body(node); body && submitted && !fault; body = selected_body(node)) {
        submitted = replay(body, queue) == cudaSuccess;
        fault = cushim_queue_wait(queue);
        if (node->operation.conditional.type != cudaGraphCondTypeWhile)
            break;
    }
    if (!submitted) {
        fputs("cushim: error: out of host memory in a conditional graph node\n", stderr);
        abort(); /* no caller is left to tell, and going on would skip the program's work */
    }
    cushim_queue_release(queue);
}

static cudaError_t replay_node(cudaGraphNode_t node, struct cushim_queue *queue)
{
    const struct cushim_api_operation *operation = &node->operation;
    if (operation->type == CUSHIM_API_WORDS_NODE)
        return enqueue_in_own_context(queue, operation);
    switch (operation->type) {
    case cudaGraphNodeTypeKernel:
    case cudaGraphNodeTypeMemcpy:
    case cudaGraphNodeTypeMemset:
        return node->disabled ? cudaSuccess : enqueue_in_own_context(queue, operation);
    case cudaGraphNodeTypeHost:
        return cushim_api_enqueue(queue, operation);
    case cudaGraphNodeTypeGraph:
        return replay(node->bodies.items[0], queue);
    case cudaGraphNodeTypeEventRecord:
        return cushim_api_event_mark(operation->event, queue);
    case cudaGraphNodeTypeWaitEvent:
        return cushim_api_event_follow(operation->event, queue);
    case cudaGraphNodeTypeConditional:
        return cushim_api_memory_result(cushim_queue_call(queue, run_conditional, node));
    default:
        return cudaSuccess;
    }
}

/* Launches */

/* What a launch finds in a snapshot before it starts. */
struct survey {
    bool reallocates; /* memory that an earlier launch has left live */
    bool has_conditions;
    bool must_outlast; /* the queued work points into the snapshot, or uses what it keeps alive */
};

typedef void node_visitor(cudaGraphNode_t node, struct survey *survey);

static void visit_nodes(cudaGraph_t graph, node_visitor *visit, struct survey *survey)
{
    survey->must_outlast |= graph->user_objects.count > 0;
    FOR_EACH (node, graph->nodes) {
        visit(node, survey);
        FOR_EACH (body, node->bodies)
            visit_nodes(body, visit, survey);
    }
}

static void survey_node(cudaGraphNode_t node, struct survey *survey)
{
    enum cudaGraphNodeType type = node->operation.type;
    survey->reallocates |= type == cudaGraphNodeTypeMemAlloc && node->operation.memory->live;
    survey->has_conditions |= type == cudaGraphNodeTypeConditional;
    survey->must_outlast |=
        type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree || survey->has_conditions;
}

static void update_memory(cudaGraphNode_t node, struct survey *survey)
{
    (void)survey;
    enum cudaGraphNodeType type = node->operation.type;
    if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree)
        cushim_api_graph_memory_set_live(node->operation.memory, type == cudaGraphNodeTypeMemAlloc);
}

static void assign_default(cudaGraphNode_t node, struct survey *survey)
{
    (void)survey;
    if (node->operation.type != cudaGraphNodeTypeConditional)
        return;
    struct cushim_api_condition *condition = node->operation.conditional.condition;
    if (condition->assigns_default)
        condition->value = condition->default_value;
}

static void assign_defaults(void *snapshot, enum cushim_fault fault)
{
    (void)fault;
    visit_nodes(snapshot, assign_default, &(struct survey){0});
}

static void release_snapshot(void *snapshot, enum cushim_fault fault)
{
    (void)fault;
    cushim_api_snapshot_release(snapshot);
}

/* What a launch holds references to. */
struct launch {
    cudaGraph_t snapshot;
    struct cushim_marker *previous; /* the end of the last launch, if that was in another stream */
    struct survey survey;
};

static cudaError_t begin_launch(struct launch *launch, cudaGraphExec_t exec, cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_exec(exec))
        return cushim_api_result(cudaErrorInvalidValue);
    *launch = (struct launch){.snapshot = exec->snapshot};
    visit_nodes(exec->snapshot, survey_node, &launch->survey);
    if (launch->survey.reallocates && !(exec->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch))
        return cushim_api_result(cudaErrorInvalidValue);
    if (launch->survey.must_outlast)
        visit_nodes(exec->snapshot, update_memory, &launch->survey);
    exec->snapshot->references++;
    if (exec->finish && exec->stream_id != stream->id) {
        launch->previous = exec->finish;
        cushim_marker_retain(launch->previous);
    }
    return cudaSuccess;
}

static cudaError_t submit_launch(const struct launch *launch, struct cushim_queue *queue)
{
    bool ready = !launch->previous || cushim_queue_follow(queue, launch->previous);
    cushim_marker_release(launch->previous);
    if (ready && launch->survey.has_conditions)
        ready = cushim_queue_call(queue, assign_defaults, launch->snapshot);
    cudaError_t err = ready ? replay(launch->snapshot, queue) : cushim_api_result(cudaErrorMemoryAllocation);

    if (launch->survey.must_outlast && cushim_queue_call(queue, release_snapshot, launch->snapshot))
        return err;
    if (launch->survey.must_outlast)
        cushim_queue_wait(queue);
    cushim_api_snapshot_release(launch->snapshot);
    return err;
}

static cudaError_t note_finish(cudaGraphExec_t exec, cudaStream_t stream)
{
    struct cushim_marker *marker = cushim_queue_mark(stream->queue);
    if (!marker)
        return cushim_api_result(cudaErrorMemoryAllocation);
    CUSHIM_API_LOCKED;
    struct cushim_marker *unwanted = marker;
    if (cushim_api_is_exec(exec)) {
        unwanted = exec->finish;
        exec->finish = marker;
        exec->stream_id = stream->id;
    }
    cushim_marker_release(unwanted);
    return cudaSuccess;
}

cudaError_t cushim_api_exec_launch(cudaGraphExec_t exec, cudaStream_t stream)
{
    struct launch launch;
    cudaError_t err = cushim_api_stream_enter_uncaptured(&stream);
    if (!err)
        err = begin_launch(&launch, exec, stream);
    if (!err)
        err = submit_launch(&launch, stream->queue);
    return err ? err : note_finish(exec, stream);
}
