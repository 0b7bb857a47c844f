// What each call says of a program whose only code is for another GPU.
#include <cstdio>
#define SHOW(...) (printf("%s -> %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__)), fflush(stdout))

__device__ int word;
__global__ void put()
{
    word = 1;
}

int main()
{
    void *address;
    int value;
    cudaFuncAttributes attributes;
    cudaKernel_t kernel;
    SHOW(cudaMalloc(&address, 4));
    put<<<1, 1>>>();
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFuncGetAttributes(&attributes, put));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, put, 32, 0));
    SHOW(cudaGetKernel(&kernel, put));
    SHOW(cudaMemcpyFromSymbol(&value, word, sizeof value));
    SHOW(cudaGetSymbolAddress(&address, word));
}
