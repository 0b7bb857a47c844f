// Machine code for an earlier architecture, with no PTX, is of no use to the device: what each call then says.
// flags: -arch=compute_80 -code=sm_80
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ int variable;
__constant__ int constant;

__global__ void idle(int) {}

int main() {
    int number = 0;
    size_t size;
    void *address, *arguments[] = {&number};
    const char *name;
    cudaKernel_t kernel;
    cudaFunction_t function;
    SHOW(cudaLaunchKernel(idle, 1, 1, arguments));
    SHOW(cudaLaunchKernel(idle, 1, 1025, arguments));
    SHOW(cudaLaunchCooperativeKernel(idle, 1, 1, arguments));
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    SHOW(cudaFuncSetCacheConfig(idle, cudaFuncCachePreferL1));
    SHOW(cudaFuncGetName(&name, idle));
    SHOW(cudaFuncGetParamInfo((void *)idle, 0, &size, nullptr));
    SHOW(cudaGetKernel(&kernel, idle));
    SHOW(cudaGetFuncBySymbol(&function, (void *)idle));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 32, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&number, &number, idle));
    SHOW(cudaGetSymbolAddress(&address, variable));
    SHOW(cudaGetSymbolSize(&size, variable));
    SHOW(cudaMemcpyToSymbol(constant, &number, sizeof number));
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphCreate(&graph, 0);
    cudaKernelNodeParams launch = {(void *)idle, 1, 1, 0, arguments};
    SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
}
