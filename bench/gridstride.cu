// Normalise a vector with two grid-stride loops: a dot product, then a scaling.
#include "bench.h"

constexpr int BLOCK = 256;

#ifndef BENCH_OPENCL
__global__ void dot_product(const float *__restrict__ x, const float *__restrict__ y, float *result, int n)
{
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        sum += x[i] * y[i];
    partial[t] = sum;
    __syncthreads();
    for (int s = BLOCK / 2; s > 0; s >>= 1) {
        if (t < s)
            partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(result, partial[0]);
}

__global__ void normalise(const float *__restrict__ x, const float *__restrict__ square, float *__restrict__ y, int n)
{
    float scale = rsqrtf(*square);
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] = x[i] * scale;
}
#endif

int main()
{
    const int n = 7'000'000, grid = 132 * 8; // eight blocks for each multiprocessor of a large GPU
    float *x = device_copy(table(n, noise));
    float *y = device_zeros<float>(n);
    float *square = device_zeros<float>(1);
    measure([&] {
        clear(square, sizeof(float));
        LAUNCH(dot_product, grid, BLOCK, x, x, square, n);
        LAUNCH(normalise, grid, BLOCK, x, square, y, n);
    });
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += double(noise(i)) * noise(i);
    verify(y, n, [norm = std::sqrt(sum)](int i) { return noise(i) / norm; }, 1e-5);
}
