// A matrix transposed through 32 x 32 shared-memory tiles: each block writes far from the one before.
#include "bench.h"

constexpr int TILE = 32, ROWS = 8;

#ifndef BENCH_OPENCL
__global__ void transpose(const float *__restrict__ in, float *__restrict__ out, int n)
{
    __shared__ float tile[TILE][TILE + 1];
    int tx = threadIdx.x, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int j = threadIdx.y; j < TILE; j += ROWS)
        tile[j][tx] = in[(top + j) * n + left + tx];
    __syncthreads();
    for (int j = threadIdx.y; j < TILE; j += ROWS)
        out[(left + j) * n + top + tx] = tile[tx][j];
}
#endif

int main()
{
    const int n = 2400;
    float *in = device_copy(table(n * n, noise)), *out = device_zeros<float>(n * n);
    measure([&] { LAUNCH(transpose, dim3(n / TILE, n / TILE), dim3(TILE, ROWS), in, out, n); });
    verify(out, n * n, [](int i) { return noise(i % n * n + i / n); });
}
