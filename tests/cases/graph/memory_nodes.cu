// A graph's allocations have fixed addresses, live from their node to their free, and may outlive a launch.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__global__ void fill(int *out, int factor) { out[threadIdx.x] = factor * threadIdx.x; }
__global__ void add(int *total, const int *in) { atomicAdd(total, in[threadIdx.x]); }

int main() {
    int *total, *scratch, host = 0;
    cudaMalloc(&total, sizeof host);
    cudaMemset(total, 0, sizeof host);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraph_t graph, clone;
    cudaGraphExec_t exec, second;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW(cudaMallocAsync(&scratch, 256, stream));
    fill<<<1, 64, 0, stream>>>(scratch, 2);
    add<<<1, 64, 0, stream>>>(total, scratch);
    SHOW(cudaFreeAsync(scratch, stream));
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaGraphNode_t nodes[4];
    size_t count = 4;
    cudaGraphGetNodes(graph, nodes, &count);
    for (cudaGraphNode_t node : nodes) {
        cudaGraphNodeType type;
        cudaGraphNodeGetType(node, &type);
        printf("type %d\n", (int)type);
    }
    cudaMemAllocNodeParams params;
    void *freed;
    SHOW(cudaGraphMemAllocNodeGetParams(nodes[0], &params));
    SHOW(cudaGraphMemFreeNodeGetParams(nodes[3], &freed));
    printf("%zu bytes, same address %d %d\n", params.bytesize, params.dptr == scratch, freed == scratch);
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphDestroyNode(nodes[1]));
    SHOW(cudaGraphInstantiate(&exec, graph));
    SHOW(cudaGraphInstantiate(&second, graph));
    for (int i = 0; i < 3; i++) cudaGraphLaunch(exec, stream);
    SHOW(cudaMemcpy(&host, total, sizeof host, cudaMemcpyDeviceToHost));
    printf("total %d\n", host);
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, 256, stream);
    fill<<<1, 64, 0, stream>>>(scratch, 5);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph);
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaMemcpy(&host, scratch + 3, sizeof host, cudaMemcpyDeviceToHost));
    SHOW(cudaFreeAsync(scratch, stream));
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaFree(scratch));
    cudaGraphExecDestroy(exec);
    SHOW(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaGraphLaunch(exec, stream));
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
    SHOW(cudaMemcpy(&host, scratch + 4, sizeof host, cudaMemcpyDeviceToHost));
    printf("outlived its graph: %d\n", host);
    SHOW(cudaFree(scratch));
    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphAddMemFreeNode(nodes, graph, nullptr, 0, total));
    SHOW(cudaDeviceGraphMemTrim(0));
    size_t used = 1;
    SHOW(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &used));
    printf("used %zu\n", used);
}
