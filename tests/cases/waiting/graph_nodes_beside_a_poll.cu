// A graph's first node waits for a later one of another branch: a fill, a copy, a host function or a child's kernel.
#include <cstdio>

struct state {
    int flag, answer, seen;
};

__global__ void await(volatile state *s)
{
    for (long long start = clock64(); !s->flag && clock64() - start < 4000000000;) {
    }
    s->seen = s->flag;
}

__global__ void post(volatile state *s)
{
    s->flag = 7;
}

__global__ void ask(volatile state *s)
{
    s->flag = 1;
    for (long long start = clock64(); !s->answer && clock64() - start < 4000000000;) {
    }
    s->answer = s->answer * 10;
}

__global__ void answer(volatile state *s)
{
    for (long long start = clock64(); !s->flag && clock64() - start < 4000000000;) {
    }
    s->answer = s->flag + 1;
}

__global__ void sum_up(state *s)
{
    s->seen = s->answer + s->flag;
}

static state *shared;

static void post_from_host(void *)
{
    ((volatile state *)shared)->flag = 7;
}

static cudaGraphNode_t add_kernel(cudaGraph_t graph, void *kernel, const cudaGraphNode_t *after = nullptr,
                                  int count = 0)
{
    void *arguments[] = {&shared};
    cudaKernelNodeParams params = {kernel, dim3(1), dim3(1), 0, arguments, nullptr};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, after, count, &params);
    return node;
}

static cudaGraph_t graph_of(void *kernel)
{
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    add_kernel(graph, kernel);
    return graph;
}

static void launch(const char *name, cudaGraph_t graph)
{
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph);
    printf("%s:", name);
    for (int round = 0; round < 2; round++) {
        *shared = {0, 0, -1};
        cudaGraphLaunch(exec, 0);
        cudaStreamSynchronize(0);
        printf(" %d", shared->seen);
    }
    printf("\n");
}

int main()
{
    cudaMallocHost(&shared, sizeof *shared);
    cudaGraphNode_t node;

    cudaGraph_t graph = graph_of((void *)await);
    cudaMemsetParams fill = {&shared->flag, 0, 7, sizeof(int), 1, 1};
    cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);
    launch("fill", graph);

    graph = graph_of((void *)await);
    int *seven, value = 7;
    cudaMalloc(&seven, sizeof *seven);
    cudaMemcpy(seven, &value, sizeof value, cudaMemcpyHostToDevice);
    cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, &shared->flag, seven, sizeof *seven, cudaMemcpyDefault);
    launch("copy", graph);

    graph = graph_of((void *)await);
    cudaHostNodeParams host = {post_from_host, nullptr};
    cudaGraphAddHostNode(&node, graph, nullptr, 0, &host);
    launch("host function", graph);

    cudaGraphCreate(&graph, 0);
    cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, graph_of((void *)await));
    cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, graph_of((void *)post));
    launch("children", graph);

    cudaGraphCreate(&graph, 0);
    cudaGraphAddEmptyNode(&node, graph, nullptr, 0);
    cudaGraphNode_t sides[] = {add_kernel(graph, (void *)answer, &node, 1), add_kernel(graph, (void *)ask, &node, 1)};
    add_kernel(graph, (void *)sum_up, sides, 2);
    launch("diamond", graph);
}
