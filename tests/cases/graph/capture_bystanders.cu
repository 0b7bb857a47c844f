// What other calls do while a non-blocking stream is capturing, and what its spoiled capture returns.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ int symbol;
__global__ void nothing() {}

cudaStream_t stream;
int *device, *managed, pageable;

template <class Body> void capture(Body body) {
    cudaGraph_t graph = nullptr;
    size_t nodes = 0;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    body();
    cudaError_t end = cudaStreamEndCapture(stream, &graph);
    if (graph) cudaGraphGetNodes(graph, nullptr, &nodes);
    printf("  end %s, %zu nodes\n", cudaGetErrorName(end), nodes);
}

#define DURING(call) capture([&] { SHOW(call); })

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMalloc(&device, 64);
    cudaMallocManaged(&managed, 64);
    nothing<<<1, 1>>>();
    cudaDeviceSynchronize();
    size_t size;
    void *memory = nullptr;
    cudaStream_t other = nullptr;
    cudaEvent_t event = nullptr;
    cudaGraph_t graph;
    cudaGraphExec_t exec = nullptr;
    cudaGraphCreate(&graph, 0);
    DURING(cudaMemcpy(&pageable, device, 4, cudaMemcpyDeviceToHost));
    DURING(cudaMemcpyToSymbol(symbol, &pageable, 4));
    DURING(cudaMemset(device, 0, 4));
    DURING(cudaLaunchKernel(nothing, 1, 1, nullptr));
    DURING(cudaMemGetInfo(&size, &size));
    DURING(cudaStreamCreate(&other));
    DURING(cudaEventCreate(&event));
    DURING(cudaStreamWaitEvent(stream, event));
    DURING(cudaMallocAsync(&memory, 64, other));
    DURING(cudaFreeAsync(memory, other));
    DURING(cudaFreeAsync(device, stream));
    DURING(cudaMallocManaged(&memory, 64));
    DURING(cudaMemPrefetchAsync(managed, 64, cudaMemLocation({cudaMemLocationTypeDevice, 0}), 0, stream));
    DURING(cudaStreamAttachMemAsync(stream, managed));
    DURING(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    DURING(cudaGraphInstantiate(&exec, graph));
    DURING(cudaGraphLaunch(exec, other));
    DURING(cudaStreamDestroy(other));
}
