/* histogram.cu: counts the values of bytes. Each block counts in shared memory, where atomics are cheap, and adds its
 * counts to the global ones once. A thread reads four bytes at a time. */
#include "shapes.h"

__global__ void histogram(unsigned *counts, const unsigned *words, int word_count)
{
    __shared__ unsigned own[HISTOGRAM_BINS];
    for (int bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += BLOCK_THREADS)
        own[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < word_count; i += gridDim.x * BLOCK_THREADS) {
        unsigned word = words[i];
        for (int shift = 0; shift < 32; shift += 8)
            atomicAdd(&own[(word >> shift) & 0xff], 1u);
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += BLOCK_THREADS)
        atomicAdd(&counts[bin], own[bin]);
}
