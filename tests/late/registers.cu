// A kernel's registers limit its blocks and its occupancy.
#include <cstdio>

enum { VALUES = 112 };

__device__ __forceinline__ void mix(float *data, int rounds)
{
    float v[VALUES];
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        v[i] = data[i];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            v[i] += v[(i + 1) % VALUES];
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        data[i] = v[i];
}

template <int most> __global__ void __maxnreg__(most) limited(float *data, int rounds)
{
    mix(data, rounds);
}
__global__ void __launch_bounds__(1024) bounded(float *data, int rounds)
{
    mix(data, rounds);
}

static void describe(void (*kernel)(float *, int))
{
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, kernel);
    printf("%d registers, at most %d threads; resident blocks:", attributes.numRegs, attributes.maxThreadsPerBlock);
    for (int threads : {32, 96, 160, 256, 416, 576, 640, 896, 928, 1024}) {
        int blocks = -1;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0);
        printf(" %d", blocks);
    }
    int grid, block;
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel);
    kernel<<<1, attributes.maxThreadsPerBlock + 1>>>(nullptr, 0);
    printf("; best %d; one thread more: %s\n", block, cudaGetErrorName(cudaGetLastError()));
}

int main()
{
    describe(limited<40>);
    describe(limited<72>);
    describe(limited<100>);
    describe(bounded);

    float *data = nullptr;
    int rounds = 0;
    void *arguments[] = {&data, &rounds};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphCreate(&graph, 0);
    cudaKernelNodeParams parameters = {(void *)limited<72>, 1, 1024, 0, arguments, nullptr};
    printf("as a node: %s\n", cudaGetErrorName(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters)));
    printf("cooperative: %s\n", cudaGetErrorName(cudaLaunchCooperativeKernel((void *)limited<72>, 1, 1024, arguments)));
    printf("afterwards: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
