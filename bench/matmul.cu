// Square matrix product through 16 x 16 shared-memory tiles.
#include "bench.h"

constexpr int TILE = 16;

#ifndef BENCH_OPENCL
__global__ void matmul(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int column = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    float sum = 0;
    for (int base = 0; base < n; base += TILE) {
        a_tile[ty][tx] = a[row * n + base + tx];
        b_tile[ty][tx] = b[(base + ty) * n + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}
#endif

int main()
{
    const int n = 640;
    auto left = table(n * n, noise), right = table(n * n, [](int i) { return noise(~i); });
    float *a = device_copy(left), *b = device_copy(right), *c = device_zeros<float>(n * n);
    measure([&] { LAUNCH(matmul, dim3(n / TILE, n / TILE), dim3(TILE, TILE), a, b, c, n); });
    std::vector<double> want(n * n);
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                want[i * n + j] += double(left[i * n + k]) * right[k * n + j];
    verify(c, n * n, [&](int i) { return want[i]; }, 1e-5);
}
