// Edges, cycles, removal, clones and node calls of the wrong kind.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__global__ void nothing(int) {}

int main() {
    cudaGraph_t graph, other, clone;
    cudaGraphNode_t n[4], stranger, found, list[6];
    cudaGraphExec_t exec;
    SHOW(cudaGraphCreate(&graph, 1));
    cudaGraphCreate(&graph, 0);
    cudaGraphCreate(&other, 0);
    SHOW(cudaGraphInstantiate(&exec, graph));
    SHOW(cudaGraphLaunch(exec, 0));
    cudaGraphAddEmptyNode(&stranger, other, nullptr, 0);
    for (int i = 0; i < 4; i++) cudaGraphAddEmptyNode(&n[i], graph, n, i);
    auto index = [&](cudaGraphNode_t node) { return node ? (node == n[1]) + 2 * (node == n[2]) + 3 * (node == n[3]) : -1; };
    size_t count = 6;
    SHOW(cudaGraphGetNodes(graph, list, &count));
    printf("%zu nodes: %d %d %d %d %d\n", count, index(list[0]), index(list[1]), index(list[2]), index(list[3]), index(list[4]));
    count = 2;
    SHOW(cudaGraphNodeGetDependencies(n[3], list, nullptr, &count));
    printf("%zu dependencies: %d %d\n", count, index(list[0]), index(list[1]));
    count = 6;
    SHOW(cudaGraphNodeGetDependentNodes(n[1], list, nullptr, &count));
    printf("%zu dependents: %d %d\n", count, index(list[0]), index(list[1]));
    cudaGraphNode_t to[6];
    count = 6;
    SHOW(cudaGraphGetEdges(graph, list, to, nullptr, &count));
    for (size_t i = 0; i < count; i++) printf("%d>%d%c", index(list[i]), index(to[i]), i + 1 < count ? ' ' : '\n');

    cudaGraphNode_t twice[] = {n[0], n[0]};
    SHOW(cudaGraphAddEmptyNode(&found, graph, twice, 2));
    SHOW(cudaGraphAddEmptyNode(&found, graph, &stranger, 1));
    SHOW(cudaGraphAddEmptyNode(&found, graph, nullptr, 1));
    SHOW(cudaGraphAddEmptyNode(&found, nullptr, nullptr, 0));
    SHOW(cudaGraphAddDependencies(graph, &n[0], &n[1], nullptr, 1));
    SHOW(cudaGraphAddDependencies(graph, &n[0], &n[0], nullptr, 1));
    SHOW(cudaGraphAddDependencies(graph, &n[0], &stranger, nullptr, 1));
    SHOW(cudaGraphAddDependencies(graph, nullptr, nullptr, nullptr, 0));
    SHOW(cudaGraphRemoveDependencies(graph, &n[1], &n[0], nullptr, 1));
    SHOW(cudaGraphAddDependencies(graph, &n[3], &n[0], nullptr, 1));
    cudaGraphInstantiateParams params = {};
    SHOW(cudaGraphInstantiateWithParams(&exec, graph, &params));
    printf("result %d\n", (int)params.result_out);
    SHOW(cudaGraphRemoveDependencies(graph, &n[3], &n[0], nullptr, 1));
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphNodeFindInClone(&found, n[2], clone));
    SHOW(cudaGraphNodeFindInClone(&found, stranger, clone));
    SHOW(cudaGraphDestroyNode(n[1]));
    cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count);
    printf("%zu edges left\n", count);

    int argument = 0;
    void *arguments[] = {&argument};
    cudaKernelNodeParams kernel = {(void *)nothing, dim3(1), dim3(2000), 0, arguments, nullptr};
    SHOW(cudaGraphAddKernelNode(&found, graph, nullptr, 0, &kernel));
    kernel.blockDim = dim3(1), kernel.kernelParams = nullptr;
    SHOW(cudaGraphAddKernelNode(&found, graph, nullptr, 0, &kernel));
    kernel.kernelParams = arguments;
    SHOW(cudaGraphKernelNodeSetParams(n[0], &kernel));
    SHOW(cudaGraphKernelNodeGetParams(n[0], &kernel));
    cudaMemsetParams fill = {nullptr, 0, 0, 3, 4, 1};
    cudaMalloc(&fill.dst, 64);
    SHOW(cudaGraphAddMemsetNode(&found, graph, nullptr, 0, &fill));
    fill.elementSize = 4, fill.width = 17;
    SHOW(cudaGraphAddMemsetNode(&found, graph, nullptr, 0, &fill));
    fill.width = 0;
    SHOW(cudaGraphAddMemsetNode(&found, graph, nullptr, 0, &fill));
    fill.elementSize = 1, fill.width = 4, fill.value = 256;
    SHOW(cudaGraphAddMemsetNode(&found, graph, nullptr, 0, &fill));
    SHOW(cudaGraphAddMemcpyNode1D(&found, graph, nullptr, 0, fill.dst, &argument, 0, cudaMemcpyHostToDevice));
    cudaHostNodeParams host = {};
    SHOW(cudaGraphAddHostNode(&found, graph, nullptr, 0, &host));
    SHOW(cudaGraphAddEventRecordNode(&found, graph, nullptr, 0, nullptr));
    SHOW(cudaGraphInstantiate(&exec, graph, 0x100));
    SHOW(cudaGraphInstantiate(&exec, graph));
    SHOW(cudaGraphNodeSetEnabled(exec, n[0], 0));
    SHOW(cudaGraphExecKernelNodeSetParams(exec, stranger, &kernel));
    SHOW(cudaGraphLaunch(nullptr, 0));
    SHOW(cudaGraphExecDestroy(nullptr));
    SHOW(cudaGraphDestroy(nullptr));
}
