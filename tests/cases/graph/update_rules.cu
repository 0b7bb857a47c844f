// Which differences an update accepts, and what each refusal reports.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

int *device, *pinned;
__global__ void add(int *cell, int amount) { *cell += amount; }
__global__ void multiply(int *cell, int factor, int unused) { *cell *= factor; }
void negate(void *cell) { *(int *)cell = -*(int *)cell; }

const cudaStream_t stream = cudaStreamPerThread;

template <class Body> cudaGraph_t capture(Body body) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    body();
    cudaMemcpyAsync(pinned, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &graph);
    return graph;
}

void compare(const char *what, cudaGraph_t before, cudaGraph_t after) {
    cudaGraphExec_t exec;
    cudaGraphExecUpdateResultInfo info = {};
    cudaGraphInstantiate(&exec, before);
    cudaError_t status = cudaGraphExecUpdate(exec, after, &info);
    cudaMemset(device, 1, 1);
    cudaMemset((char *)device + 1, 0, 3);
    cudaGraphLaunch(exec, stream);
    cudaStreamSynchronize(stream);
    printf("%s: %s, result %d, names a node %d, value %d\n", what, cudaGetErrorName(status), (int)info.result,
           info.errorNode != nullptr, *pinned);
    cudaGraphExecDestroy(exec);
}

int main() {
    cudaMalloc(&device, 4096);
    cudaMallocHost(&pinned, 64);
    cudaGraph_t adds = capture([] { add<<<1, 1, 0, stream>>>(device, 5); });
    cudaGraph_t fills = capture([] { cudaMemsetAsync(device, 2, 1, stream); });
    compare("another kernel", adds, capture([] { multiply<<<1, 1, 0, stream>>>(device, 9, 0); }));
    compare("another kind", adds, fills);
    compare("fewer nodes", adds, capture([] {}));
    compare("a longer fill", fills, capture([] { cudaMemsetAsync(device, 3, 2, stream); }));
    cudaGraph_t copies = capture([] { cudaMemcpyAsync(device, device + 8, 1, cudaMemcpyDefault, stream); });
    cudaMemset(device + 8, 4, 4);
    compare("a longer copy", copies, capture([] { cudaMemcpyAsync(device, device + 8, 2, cudaMemcpyDefault, stream); }));

    cudaGraph_t apart = capture([] { add<<<1, 1, 0, stream>>>(device, 7); });
    cudaGraphNode_t from, to;
    size_t count = 1;
    cudaGraphGetEdges(apart, &from, &to, nullptr, &count);
    cudaGraphRemoveDependencies(apart, &from, &to, nullptr, 1);
    compare("an edge less", adds, apart);

    cudaGraphExec_t inner;
    cudaGraphInstantiate(&inner, adds);
    cudaGraph_t outer[2];
    for (int i = 0; i < 2; i++) {
        cudaGraphCreate(&outer[i], 0);
        cudaGraphAddChildGraphNode(&from, outer[i], nullptr, 0, i ? capture([] { add<<<1, 1, 0, stream>>>(device, 70); }) : adds);
    }
    compare("inside a child", outer[0], outer[1]);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW(cudaGraphLaunch(inner, stream));
    SHOW(cudaStreamEndCapture(stream, &apart));
}
