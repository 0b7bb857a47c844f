// Sum of integers by a shared-memory tree, two elements a thread, in passes until one is left.
#include "bench.h"

constexpr int BLOCK = 256;

#ifndef BENCH_OPENCL
__global__ void reduce(const unsigned *__restrict__ in, unsigned *__restrict__ out, int n)
{
    __shared__ unsigned partial[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * 2 * BLOCK + t;
    unsigned sum = i < n ? in[i] : 0;
    if (i + BLOCK < n)
        sum += in[i + BLOCK];
    partial[t] = sum;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s)
            partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = partial[0];
}
#endif

int main()
{
    const int n = 8'000'000, first = blocks(n, 2 * BLOCK), second = blocks(first, 2 * BLOCK);
    unsigned *in = device_copy(table(n, scramble));
    unsigned *a = device_zeros<unsigned>(first), *b = device_zeros<unsigned>(second), *sum = device_zeros<unsigned>(1);
    measure([&] {
        LAUNCH(reduce, first, BLOCK, in, a, n);
        LAUNCH(reduce, second, BLOCK, a, b, first);
        LAUNCH(reduce, 1, BLOCK, b, sum, second);
    });
    unsigned want = 0;
    for (int i = 0; i < n; i++)
        want += scramble(i);
    verify(sum, 1, [&](int) { return want; });
}
