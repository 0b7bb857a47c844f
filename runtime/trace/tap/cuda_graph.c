/* cuda_graph.c: lets the tracer see into graphs on an NVIDIA GPU, by launching their nodes one by one.
 *
 * An instantiated graph cannot be inspected, so each has a clone of its source here, which gets the same updates. Nodes
 * run in the emulator's order: always the earliest created of those that are ready. */
#include "runtime/trace/tap/cuda.h"

#include <pthread.h>
#include <stdlib.h>

#if CUDART_VERSION < 13000
#define cudaGraphNodeGetDependencies(node, nodes, edges, count) cudaGraphNodeGetDependencies(node, nodes, count)
#endif

struct nodes {
    cudaGraphNode_t *each;
    size_t count;
};

struct shadow {
    cudaGraphExec_t executable;
    cudaGraph_t clone;
    struct nodes names; /* the nodes by which the program names the clone's, in the same order */
    bool *disabled;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the table; the program orders the uses of a graph */
static LIST(struct shadow *) shadows;

static void check(cudaError_t error)
{
    if (error)
        TAP_FAIL("cannot trace a graph on the GPU: %s", cudaGetErrorString(error));
}

static struct nodes nodes_of(cudaGraph_t graph)
{
    struct nodes nodes = {0};
    check(cudaGraphGetNodes(graph, NULL, &nodes.count));
    nodes.each = trace_zeroed(nodes.count, sizeof(cudaGraphNode_t));
    if (nodes.count)
        check(cudaGraphGetNodes(graph, nodes.each, &nodes.count));
    return nodes;
}

static size_t index_of(const struct nodes *nodes, cudaGraphNode_t node)
{
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->each[i] == node)
            return i;
    TAP_FAIL("cannot trace an update of a node in a child graph on the GPU");
}

static struct shadow *shadow_of(cudaGraphExec_t executable, bool remove)
{
    if (!cushim_trace_attach())
        return NULL;
    pthread_mutex_lock(&lock);
    size_t at = shadows.count;
    while (at > 0 && shadows.items[at - 1]->executable != executable)
        at--;
    struct shadow *shadow = at ? shadows.items[at - 1] : NULL;
    if (shadow && remove)
        shadows.items[at - 1] = shadows.items[--shadows.count];
    pthread_mutex_unlock(&lock);
    return shadow;
}

static cudaError_t instantiated(cudaError_t error, const cudaGraphExec_t *executable, cudaGraph_t graph)
{
    if (error || !cushim_trace_attach())
        return error;
    struct shadow *shadow = trace_zeroed(1, sizeof *shadow);
    shadow->executable = *executable;
    if (cudaGraphClone(&shadow->clone, graph) != cudaSuccess)
        TAP_FAIL("cannot trace a graph with memory or conditional nodes on the GPU");
    shadow->names = nodes_of(graph);
    shadow->disabled = trace_zeroed(shadow->names.count, sizeof *shadow->disabled);
    pthread_mutex_lock(&lock);
    APPEND(&shadows, shadow);
    pthread_mutex_unlock(&lock);
    return error;
}

#define INSTANTIATE(name, Options)                                                                                     \
    WRAPPER(cudaError_t, name, cudaGraphExec_t *executable, cudaGraph_t graph, Options options)                        \
    {                                                                                                                  \
        return instantiated(__real_##name(executable, graph, options), executable, graph);                             \
    }

INSTANTIATE(cudaGraphInstantiate, unsigned long long)
INSTANTIATE(cudaGraphInstantiateWithFlags, unsigned long long)
INSTANTIATE(cudaGraphInstantiateWithParams, void *)
INSTANTIATE(cudaGraphInstantiateWithParams_ptsz, void *)

WRAPPER(cudaError_t, cudaGraphExecDestroy, cudaGraphExec_t executable)
{
    struct shadow *shadow = shadow_of(executable, true);
    if (shadow) {
        cudaGraphDestroy(shadow->clone);
        free(shadow->names.each);
        free(shadow->disabled);
        free(shadow);
    }
    return __real_cudaGraphExecDestroy(executable);
}

/* Updates */

WRAPPER(cudaError_t, cudaGraphExecUpdate, cudaGraphExec_t executable, cudaGraph_t graph, void *result)
{
    cudaError_t error = __real_cudaGraphExecUpdate(executable, graph, result);
    struct shadow *shadow = error ? NULL : shadow_of(executable, false);
    if (shadow) {
        cudaGraphDestroy(shadow->clone);
        check(cudaGraphClone(&shadow->clone, graph));
    }
    return error;
}

WRAPPER(cudaError_t, cudaGraphNodeSetEnabled, cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled)
{
    cudaError_t error = __real_cudaGraphNodeSetEnabled(executable, node, enabled);
    struct shadow *shadow = error ? NULL : shadow_of(executable, false);
    if (shadow)
        shadow->disabled[index_of(&shadow->names, node)] = !enabled;
    return error;
}

static cudaGraphNode_t cloned_node(const struct shadow *shadow, cudaGraphNode_t name)
{
    struct nodes nodes = nodes_of(shadow->clone);
    cudaGraphNode_t node = nodes.each[index_of(&shadow->names, name)];
    free(nodes.each);
    return node;
}

#define UNPACK(...) __VA_ARGS__

/* cudaGraphExecNAME does to an instantiated graph what cudaGraphNAME does to a graph. */
#define SETTER(name, parameters, ...)                                                                                  \
    WRAPPER(cudaError_t, cudaGraphExec##name, cudaGraphExec_t executable, cudaGraphNode_t node, UNPACK parameters)     \
    {                                                                                                                  \
        cudaError_t error = __real_cudaGraphExec##name(executable, node, __VA_ARGS__);                                 \
        const struct shadow *shadow = error ? NULL : shadow_of(executable, false);                                     \
        if (shadow)                                                                                                    \
            check(cudaGraph##name(cloned_node(shadow, node), __VA_ARGS__));                                            \
        return error;                                                                                                  \
    }

static cudaError_t cudaGraphChildGraphNodeSetParams(cudaGraphNode_t node, cudaGraph_t child)
{
    (void)node;
    (void)child;
    TAP_FAIL("cannot trace cudaGraphExecChildGraphNodeSetParams on the GPU");
}

SETTER(NodeSetParams, (struct cudaGraphNodeParams * values), values)
SETTER(KernelNodeSetParams, (const struct cudaKernelNodeParams *values), values)
SETTER(MemcpyNodeSetParams, (const struct cudaMemcpy3DParms *values), values)
SETTER(MemcpyNodeSetParams1D, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind), to, from, size, kind)
SETTER(MemcpyNodeSetParamsToSymbol,
       (const void *to, const void *from, size_t size, size_t at, enum cudaMemcpyKind kind), to, from, size, at, kind)
SETTER(MemcpyNodeSetParamsFromSymbol, (void *to, const void *from, size_t size, size_t at, enum cudaMemcpyKind kind),
       to, from, size, at, kind)
SETTER(MemsetNodeSetParams, (const struct cudaMemsetParams *values), values)
SETTER(HostNodeSetParams, (const struct cudaHostNodeParams *values), values)
SETTER(ChildGraphNodeSetParams, (cudaGraph_t child), child)
SETTER(EventRecordNodeSetEvent, (cudaEvent_t event), event)
SETTER(EventWaitNodeSetEvent, (cudaEvent_t event), event)

/* Launching */

__attribute__((weak)) cudaError_t __real_cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);

static cudaError_t run_graph(cudaGraph_t graph, const bool *disabled, cudaStream_t stream);

/* These launches come back through the tap. */
static cudaError_t run_kernel(cudaGraphNode_t node, cudaStream_t stream)
{
    struct cudaKernelNodeParams kernel;
    cudaKernelNodeAttrValue attribute = {.cooperative = 0};
    check(cudaGraphKernelNodeGetParams(node, &kernel));
    check(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeCooperative, &attribute));
    return (attribute.cooperative ? cudaLaunchCooperativeKernel : cudaLaunchKernel)(
        kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams, kernel.sharedMemBytes, stream);
}

/* Any other node runs as a graph of its own, cut out of a copy. */
static cudaError_t run_alone(cudaGraph_t graph, cudaGraphNode_t node, cudaStream_t stream)
{
    cudaGraph_t copy;
    cudaGraphNode_t kept;
    check(cudaGraphClone(&copy, graph));
    check(cudaGraphNodeFindInClone(&kept, node, copy));
    struct nodes nodes = nodes_of(copy);
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.each[i] != kept)
            check(cudaGraphDestroyNode(nodes.each[i]));
    free(nodes.each);
    cudaGraphExec_t executable;
    check(__real_cudaGraphInstantiate(&executable, copy, 0));
    cudaError_t error = __real_cudaGraphLaunch(executable, stream);
    __real_cudaGraphExecDestroy(executable);
    cudaGraphDestroy(copy);
    return error;
}

/* The program's runtime cannot describe the kernels of NVIDIA's libraries, which have their own. */
static bool is_programs_kernel(cudaGraphNode_t node)
{
    struct cudaKernelNodeParams kernel;
    bool had_error = cudaPeekAtLastError() != cudaSuccess;
    if (cudaGraphKernelNodeGetParams(node, &kernel) == cudaSuccess)
        return true;
    if (!had_error)
        cudaGetLastError();
    return false;
}

static cudaError_t run_node(cudaGraph_t graph, cudaGraphNode_t node, cudaStream_t stream)
{
    enum cudaGraphNodeType type;
    check(cudaGraphNodeGetType(node, &type));
    if (type == cudaGraphNodeTypeKernel && is_programs_kernel(node))
        return run_kernel(node, stream);
    if (type != cudaGraphNodeTypeGraph)
        return type == cudaGraphNodeTypeEmpty ? cudaSuccess : run_alone(graph, node, stream);
    cudaGraph_t child;
    check(cudaGraphChildGraphNodeGetGraph(node, &child));
    return run_graph(child, NULL, stream);
}

static struct nodes dependencies_of(cudaGraphNode_t node)
{
    struct nodes before = {0};
    check(cudaGraphNodeGetDependencies(node, NULL, NULL, &before.count));
    before.each = trace_zeroed(before.count, sizeof(cudaGraphNode_t));
    if (before.count)
        check(cudaGraphNodeGetDependencies(node, before.each, NULL, &before.count));
    return before;
}

/* One launch of a graph. Nodes share its stream until some kernel is left running; from then on each has its own. */
struct run {
    cudaGraph_t graph;
    struct nodes nodes;
    cudaStream_t stream;
    bool is_forked, *done;
    cudaEvent_t start, *ends; /* null where the work is known to be over */
};

static bool is_ready(const struct run *run, size_t index)
{
    struct nodes before = dependencies_of(run->nodes.each[index]);
    while (before.count && run->done[index_of(&run->nodes, before.each[before.count - 1])])
        before.count--;
    free(before.each);
    return before.count == 0;
}

static cudaEvent_t mark(cudaStream_t stream)
{
    cudaEvent_t event;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    cudaEventRecord(event, stream);
    return event;
}

static void follow(cudaStream_t stream, cudaEvent_t event)
{
    if (event)
        cudaStreamWaitEvent(stream, event, 0);
}

static cudaStream_t fork_for(const struct run *run, size_t index)
{
    cudaStream_t stream;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    follow(stream, run->start);
    struct nodes before = dependencies_of(run->nodes.each[index]);
    for (size_t i = 0; i < before.count; i++)
        follow(stream, run->ends[index_of(&run->nodes, before.each[i])]);
    free(before.each);
    return stream;
}

static cudaError_t run_in_turn(struct run *run, size_t index, bool is_enabled)
{
    cudaStream_t stream = run->is_forked ? fork_for(run, index) : run->stream;
    cudaError_t error = is_enabled ? run_node(run->graph, run->nodes.each[index], stream) : cudaSuccess;
    run->done[index] = true;
    run->is_forked |= TRACER(is_overlapping);
    if (run->is_forked)
        run->ends[index] = mark(stream);
    if (stream != run->stream)
        cudaStreamDestroy(stream);
    return error;
}

static cudaError_t run_graph(cudaGraph_t graph, const bool *disabled, cudaStream_t stream)
{
    struct run run = {graph, nodes_of(graph), stream, .is_forked = TRACER(is_overlapping)};
    run.done = trace_zeroed(run.nodes.count, sizeof *run.done);
    run.ends = trace_zeroed(run.nodes.count, sizeof(cudaEvent_t));
    run.start = run.is_forked ? mark(stream) : NULL;
    cudaError_t error = cudaSuccess;
    for (size_t next = 0; !error && next < run.nodes.count;) {
        if (run.done[next] || !is_ready(&run, next)) {
            next++;
            continue;
        }
        error = run_in_turn(&run, next, !disabled || !disabled[next]);
        next = 0;
    }
    for (size_t i = 0; i < run.nodes.count; i++) {
        follow(stream, run.ends[i]);
        if (run.ends[i])
            cudaEventDestroy(run.ends[i]);
    }
    if (run.start)
        cudaEventDestroy(run.start);
    free(run.ends);
    free(run.done);
    free(run.nodes.each);
    return error;
}

#define GRAPH_LAUNCH(name, default_stream)                                                                             \
    WRAPPER(cudaError_t, name, cudaGraphExec_t executable, cudaStream_t stream)                                        \
    {                                                                                                                  \
        const struct shadow *shadow = shadow_of(executable, false);                                                    \
        cudaStream_t actual = stream ? stream : default_stream;                                                        \
        if (!shadow || !cushim_trace_cuda_follows(actual))                                                             \
            return __real_##name(executable, stream);                                                                  \
        return run_graph(shadow->clone, shadow->disabled, actual);                                                     \
    }

BOTH_STREAM_FORMS(GRAPH_LAUNCH, cudaGraphLaunch)
