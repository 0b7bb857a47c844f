// Each context has its own copy of the program's variables, but for the managed ones.
// flags: -lcuda
#include "parts/show.h"

__device__ unsigned count = 10;
__constant__ unsigned step = 1;
__managed__ unsigned total = 100;
__global__ void bump() { count += step, total += step; }

static void run(const char *which) {
    unsigned seen = 0;
    bump<<<1, 1>>>();
    cudaError_t copied = cudaMemcpyFromSymbol(&seen, count, sizeof seen);
    printf("%s: %s, count %u, total %u\n", which, name(copied), seen, total);
}

int main() {
    CUcontext primary = start(), second, third;
    unsigned five = 5;
    run("primary");
    cudaMemcpyToSymbol(step, &five, sizeof five);
    run("primary");
    cuCtxCreate(&second, nullptr, 0, 0);
    run("second");
    CUgraph graph;
    CUgraphExec exec;
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
    bump<<<1, 1, 0, cudaStreamPerThread>>>();
    cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaGraphInstantiate(&exec, graph);
    SHOW(cudaGraphLaunch(exec, 0));
    run("second");
    cudaGraphExecDestroy(exec), cudaGraphDestroy(graph);
    cuCtxSetCurrent(primary);
    run("primary");
    cuCtxDestroy(second);
    cuCtxCreate(&third, nullptr, 0, 0);
    run("third");
}
