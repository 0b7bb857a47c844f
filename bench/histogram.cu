// Histogram of bytes: shared-memory atomics within a block, global atomics to merge the blocks.
#include "bench.h"

constexpr int BINS = 256;

#ifndef BENCH_OPENCL
__global__ void histogram(const unsigned char *__restrict__ bytes, unsigned *__restrict__ counts, int n)
{
    __shared__ unsigned bins[BINS];
    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        bins[b] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[bytes[i]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        atomicAdd(&counts[b], bins[b]);
}
#endif

int main()
{
    const int n = 16'000'000;
    auto pixels = table(n, [](int i) { return (unsigned char)(127.9f * (noise(i) + noise(~i))); });
    unsigned char *bytes = device_copy(pixels);
    unsigned *counts = device_zeros<unsigned>(BINS);
    measure([&] {
        clear(counts, BINS * sizeof(unsigned));
        LAUNCH(histogram, 132 * 4, 256, bytes, counts, n);
    });
    std::vector<unsigned> want(BINS);
    for (unsigned char pixel : pixels)
        want[pixel]++;
    verify(counts, BINS, [&](int b) { return want[b]; });
}
