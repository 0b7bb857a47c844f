// Sobel gradient of an image, read from a shared-memory tile with a one-pixel halo.
#include "bench.h"

constexpr int TILE = 16;

#ifndef BENCH_OPENCL
__global__ void sobel(const float *__restrict__ in, float *__restrict__ out, int width, int height)
{
    __shared__ float tile[TILE + 2][TILE + 2];
    int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int j = ty; j < TILE + 2; j += TILE)
        for (int i = tx; i < TILE + 2; i += TILE)
            tile[j][i] = in[min(max(top + j - 1, 0), height - 1) * width + min(max(left + i - 1, 0), width - 1)];
    __syncthreads();
    if (left + tx >= width || top + ty >= height)
        return;
    float gx = tile[ty][tx + 2] + 2 * tile[ty + 1][tx + 2] + tile[ty + 2][tx + 2] - tile[ty][tx] -
               2 * tile[ty + 1][tx] - tile[ty + 2][tx];
    float gy = tile[ty + 2][tx] + 2 * tile[ty + 2][tx + 1] + tile[ty + 2][tx + 2] - tile[ty][tx] -
               2 * tile[ty][tx + 1] - tile[ty][tx + 2];
    out[(top + ty) * width + left + tx] = sqrtf(gx * gx + gy * gy);
}
#endif

int main()
{
    const int width = 3000, height = 2000, n = width * height;
    float *in = device_copy(table(n, noise)), *out = device_zeros<float>(n);
    const dim3 grid(blocks(width, TILE), blocks(height, TILE));
    measure([&] { LAUNCH(sobel, grid, dim3(TILE, TILE), in, out, width, height); });
    auto gradient = [&](int i) {
        double gx = 0, gy = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) {
                int y = std::clamp(i / width + dy, 0, height - 1), x = std::clamp(i % width + dx, 0, width - 1);
                gx += dx * (2 - dy * dy) * noise(y * width + x);
                gy += dy * (2 - dx * dx) * noise(y * width + x);
            }
        return std::sqrt(gx * gx + gy * gy);
    };
    verify(out, n, gradient, 0, 1e-5);
}
