/* reduction.cu: the sum of a vector of floats.
 *
 * Threads stride over the input, warps add by shuffles, and each block leaves one sum. A second launch of one block
 * adds those. Unlike atomic additions, that gives the same bits on every run. */
#include "warp.cuh"

__global__ void reduction(float *sums, const float *values, int count)
{
    __shared__ float warp_sums[BLOCK_WARPS];
    float sum = 0;
    for (int i = blockIdx.x * BLOCK_THREADS + threadIdx.x; i < count; i += gridDim.x * BLOCK_THREADS)
        sum += values[i];

    sum = sum_of_lanes<WARP_LANES>(sum);
    if (threadIdx.x % WARP_LANES == 0)
        warp_sums[threadIdx.x / WARP_LANES] = sum;
    __syncthreads();

    if (threadIdx.x < WARP_LANES) {
        sum = sum_of_lanes<BLOCK_WARPS>(warp_sums[threadIdx.x % BLOCK_WARPS]);
        if (threadIdx.x == 0)
            sums[blockIdx.x] = sum;
    }
}
