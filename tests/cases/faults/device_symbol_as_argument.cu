// The host passes a __device__ array by name to a kernel, which on a GPU is the wrong address.
// engines: simd fiber
#include <cstdio>

__device__ int table[32];

__global__ void fill(int *data)
{
    data[threadIdx.x] = 7;
}

int main()
{
    int host[32] = {};
    fill<<<1, 32>>>(table);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaMemcpyFromSymbol(host, table, sizeof host);
    printf("%d\n", host[0]);
}
