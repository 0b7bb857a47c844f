// Prints the order in which threads ran. It has one race, and leaks.
#include <cstdio>

__device__ int drawn, last;

__device__ void sign(int name)
{
    last = name; // error: race
}

__global__ void draw(int *order)
{
    int name = blockIdx.x * blockDim.x + threadIdx.x;
    order[atomicAdd(&drawn, 1)] = name;
    sign(name);
}

int main()
{
    int *order;
    cudaMallocManaged(&order, 256 * sizeof *order); // warning: leak
    draw<<<4, 64>>>(order);
    cudaDeviceSynchronize();
    for (int i = 0; i < 256; i++)
        printf("%d ", order[i]);
}
