// Two kernels whose results depend on the order in which threads reach an atomic, and one whose results do not.
#include <cstdio>

enum { COUNT = 4096 };

__global__ void total(float *sum)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(sum, (i < COUNT / 2 ? 1000.f : -1000.f) + 0.01f * (i % 7)); // store: total
}

__global__ void keep_multiples(int *kept, int *count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 5 == 0)
        kept[atomicAdd(count, 1)] = i; // store: keep_multiples
}

__global__ void histogram(int *bins)
{
    atomicAdd(&bins[(blockIdx.x * threadIdx.x) % 16], 1);
}

int main()
{
    float *sum;
    int *kept, *counts;
    cudaMalloc(&sum, sizeof *sum);
    cudaMalloc(&kept, COUNT * sizeof *kept);
    cudaMalloc(&counts, 17 * sizeof *counts);
    cudaMemset(sum, 0, sizeof *sum);
    cudaMemset(counts, 0, 17 * sizeof *counts);
    total<<<COUNT / 128, 128>>>(sum);
    keep_multiples<<<COUNT / 128, 128>>>(kept, counts);
    histogram<<<COUNT / 128, 128>>>(counts + 1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
