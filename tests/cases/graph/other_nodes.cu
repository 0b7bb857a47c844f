// Host, event, symbol-copy and 2-D fill nodes, their replacement in an instance, and user objects.
#include <atomic>
#include <cstdio>
#include <thread>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ short cells[8];
short sent[2] = {7, 8}, seen[8];
std::atomic<bool> destroyed;

void print_seen(void *label) {
    for (short value : seen) printf("%d ", value);
    printf("%s\n", (const char *)label);
}

int main() {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaEvent_t start, end, got;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaMemsetParams fill = {nullptr, 8, 500, 2, 3, 2};
    cudaGetSymbolAddress(&fill.dst, cells);
    cudaHostNodeParams host = {print_seen, (void *)"first"};
    cudaGraphNode_t n[7];
    SHOW(cudaGraphAddEventRecordNode(n, graph, nullptr, 0, start));
    SHOW(cudaGraphAddMemsetNode(n + 1, graph, n, 1, &fill));
    SHOW(cudaGraphAddMemcpyNodeToSymbol(n + 2, graph, n + 1, 1, cells, sent, 4, 2, cudaMemcpyHostToDevice));
    SHOW(cudaGraphAddMemcpyNodeFromSymbol(n + 3, graph, n + 2, 1, seen, cells, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaGraphAddHostNode(n + 4, graph, n + 3, 1, &host));
    SHOW(cudaGraphAddEventRecordNode(n + 5, graph, n + 4, 1, end));
    SHOW(cudaGraphEventRecordNodeGetEvent(n[5], &got));
    cudaMemcpy3DParms copy;
    SHOW(cudaGraphMemcpyNodeGetParams(n[2], &copy));
    printf("same event %d, copy of %zu x %zu x %zu\n", got == end, copy.extent.width, copy.extent.height, copy.extent.depth);
    cudaUserObject_t object;
    SHOW(cudaUserObjectCreate(&object, &destroyed, [](void *) { destroyed = true; }, 1, cudaUserObjectNoDestructorSync));
    SHOW(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));

    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph);
    SHOW(cudaGraphUpload(exec, 0));
    cudaGraphLaunch(exec, 0);
    cudaEventSynchronize(end);
    float ms;
    SHOW(cudaEventElapsedTime(&ms, start, end));
    fill.value = 9, host.userData = (void *)"second", sent[0] = 70;
    SHOW(cudaGraphExecMemsetNodeSetParams(exec, n[1], &fill));
    SHOW(cudaGraphExecHostNodeSetParams(exec, n[4], &host));
    SHOW(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, n[2], cells, sent, 4, 12, cudaMemcpyHostToDevice));
    cudaGraphDestroy(graph);
    cudaGraphLaunch(exec, 0);
    cudaDeviceSynchronize();
    printf("destroyed while an instance holds it: %d\n", (int)destroyed);
    cudaGraphExecDestroy(exec);
    for (int i = 0; i < 2000 && !destroyed; i++) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    printf("destroyed after: %d\n", (int)destroyed);
}
