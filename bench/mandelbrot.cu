// Escape times of the Mandelbrot set: neighbouring threads leave the loop at different times.
#include "bench.h"

#ifndef BENCH_OPENCL
__global__ void mandelbrot(int *__restrict__ out, int width, int height, float step, int limit)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height)
        return;
    float cx = column * step - 2.25f, cy = row * step - 1, x = 0, y = 0;
    int count = 0;
    while (count < limit && x * x + y * y <= 4) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        count++;
    }
    out[row * width + column] = count;
}
#endif

int main()
{
    const int width = 768, height = 512, n = width * height, limit = 512;
    const float step = 2.0f / height;
    int *out = device_zeros<int>(n);
    const dim3 grid(blocks(width, 16), blocks(height, 16));
    measure([&] { LAUNCH(mandelbrot, grid, dim3(16, 16), out, width, height, step, limit); });
    auto escape_time = [&](int i) {
        double cx = i % width * step - 2.25, cy = i / width * step - 1, x = 0, y = 0;
        int count = 0;
        for (; count < limit && x * x + y * y <= 4; count++) {
            double next = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next;
        }
        return count;
    };
    verify(out, n, escape_time, 0, 0, n / 200); // orbits at the set's edge are chaotic: rounding decides them
}
