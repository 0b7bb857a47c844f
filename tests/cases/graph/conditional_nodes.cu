// If, while and switch nodes follow the values that kernels set.
#include <cstdio>
#include <initializer_list>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ int number, steps, picked;

__global__ void start(cudaGraphConditionalHandle odd, cudaGraphConditionalHandle choice) {
    steps = picked = 0;
    cudaGraphSetConditional(odd, number % 2);
    cudaGraphSetConditional(choice, number % 4);
}
__global__ void collatz(cudaGraphConditionalHandle again) {
    number = number % 2 ? 3 * number + 1 : number / 2;
    steps++;
    cudaGraphSetConditional(again, number != 1);
}
__global__ void pick(int digit) { picked = picked * 10 + digit; }

cudaGraph_t graph;
cudaGraphNode_t last;

cudaGraph_t *add_conditional(cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned size) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional = {handle, type, size};
    cudaGraphNode_t before = last;
    SHOW(cudaGraphAddNode(&last, graph, &before, nullptr, 1, &params));
    return params.conditional.phGraph_out;
}

template <class... Arguments> cudaGraphNode_t add_kernel(cudaGraph_t into, void (*kernel)(Arguments...), Arguments... arguments) {
    cudaStreamBeginCaptureToGraph(cudaStreamPerThread, into, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
    kernel<<<1, 1, 0, cudaStreamPerThread>>>(arguments...);
    cudaStreamEndCapture(cudaStreamPerThread, &into);
    cudaGraphNode_t root;
    size_t count = 1;
    cudaGraphGetRootNodes(into, &root, &count);
    return root;
}

int main() {
    cudaGraphConditionalHandle odd, choice, again;
    cudaGraphCreate(&graph, 0);
    cudaGraphConditionalHandleCreate(&odd, graph);
    cudaGraphConditionalHandleCreate(&choice, graph);
    cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault);
    last = add_kernel(graph, start, odd, choice);
    cudaGraph_t *bodies = add_conditional(odd, cudaGraphCondTypeIf, 2);
    for (int i = 0; i < 2; i++) add_kernel(bodies[i], pick, i + 1);
    bodies = add_conditional(choice, cudaGraphCondTypeSwitch, 3);
    for (int i = 0; i < 3; i++) add_kernel(bodies[i], pick, i + 5);
    add_kernel(*add_conditional(again, cudaGraphCondTypeWhile, 1), collatz, again);

    cudaGraphExec_t exec;
    SHOW(cudaGraphInstantiate(&exec, graph));
    cudaGraph_t clone;
    SHOW(cudaGraphClone(&clone, graph));
    for (int first : {27, 8, 5, 6}) {
        int counted, digits;
        cudaMemcpyToSymbol(number, &first, sizeof first);
        cudaGraphLaunch(exec, 0);
        cudaMemcpyFromSymbol(&counted, steps, sizeof counted);
        cudaMemcpyFromSymbol(&digits, picked, sizeof digits);
        printf("%d: picked %d, %d steps\n", first, digits, counted);
    }
}
