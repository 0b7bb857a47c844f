// The other ways to launch refuse bad geometry too; cooperative grids must fit, clusters must divide.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ unsigned blocks_run;

__global__ void count(int step) {
    if (threadIdx.x == 0) atomicAdd(&blocks_run, step);
}

cudaError_t extended(int blocks, int threads, cudaLaunchAttributeID id, unsigned value) {
    cudaLaunchAttribute attribute = {};
    attribute.id = id;
    attribute.val.clusterDim = {value, 1, 1};
    cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), 0, 0, &attribute, 1};
    return cudaLaunchKernelEx(&config, count, 1.0);
}

int main() {
    int one = 1;
    void *arguments[] = {&one};
    SHOW(cudaLaunchKernel(count, 0, 1, arguments));
    SHOW(cudaLaunchKernel(count, 1, 1025, arguments));
    SHOW(cudaLaunchKernel(count, 1, 1, arguments, 1 << 20));
    SHOW(cudaLaunchCooperativeKernel(count, 1, 1025, arguments));
    SHOW(cudaLaunchCooperativeKernel(count, 0, 1, arguments));
    SHOW(cudaLaunchCooperativeKernel(count, 132 * 2, 1024, arguments));
    SHOW(cudaLaunchCooperativeKernel(count, 132 * 2 + 1, 1024, arguments));
    SHOW(cudaLaunchCooperativeKernel(count, 132 * 32 + 1, 32, arguments));
    SHOW(extended(1, 1025, cudaLaunchAttributeIgnore, 0));
    SHOW(extended(0, 1, cudaLaunchAttributeIgnore, 0));
    SHOW(extended(3, 32, cudaLaunchAttributeCooperative, 1));
    SHOW(extended(300, 1024, cudaLaunchAttributeCooperative, 1));
    SHOW(extended(4, 32, cudaLaunchAttributeClusterDimension, 1));
    SHOW(extended(5, 32, cudaLaunchAttributeClusterDimension, 2));
    SHOW(extended(32, 32, cudaLaunchAttributeClusterDimension, 16));
    SHOW(extended(1, 32, cudaLaunchAttributePriority, 0));
    SHOW(extended(1, 32, cudaLaunchAttributeProgrammaticStreamSerialization, 1));
    SHOW(extended(1, 32, (cudaLaunchAttributeID)99, 1));
    cudaKernel_t handle;
    SHOW(cudaGetKernel(&handle, count));
    SHOW(cudaLaunchKernel(handle, 1000, 1, arguments));
    unsigned total;
    SHOW(cudaMemcpyFromSymbol(&total, blocks_run, sizeof total));
    printf("%u blocks ran\n", total);
}
