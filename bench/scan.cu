// Inclusive prefix sum: scan each block in shared memory, scan the blocks' totals, add them back.
#include "bench.h"

constexpr int BLOCK = 256;

#ifndef BENCH_OPENCL
__global__ void scan_blocks(const unsigned *in, unsigned *out, unsigned *totals, int n)
{
    __shared__ unsigned sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = 1; s < BLOCK; s <<= 1) {
        unsigned before = t >= s ? sums[t - s] : 0;
        __syncthreads();
        sums[t] += before;
        __syncthreads();
    }
    if (i < n)
        out[i] = sums[t];
    if (t == BLOCK - 1)
        totals[blockIdx.x] = sums[t];
}

__global__ void add_totals(unsigned *__restrict__ out, const unsigned *__restrict__ totals, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += totals[blockIdx.x - 1];
}
#endif

int main()
{
    const int n = 3'000'000, first = blocks(n, BLOCK), second = blocks(first, BLOCK);
    unsigned *in = device_copy(table(n, scramble)), *out = device_zeros<unsigned>(n);
    unsigned *a = device_zeros<unsigned>(first), *b = device_zeros<unsigned>(second), *sum = device_zeros<unsigned>(1);
    measure([&] {
        LAUNCH(scan_blocks, first, BLOCK, in, out, a, n);
        LAUNCH(scan_blocks, second, BLOCK, a, a, b, first);
        LAUNCH(scan_blocks, 1, BLOCK, b, b, sum, second);
        LAUNCH(add_totals, second, BLOCK, a, b, first);
        LAUNCH(add_totals, first, BLOCK, out, a, n);
    });
    verify(out, n, [running = 0u](int i) mutable { return running += scramble(i); });
}
