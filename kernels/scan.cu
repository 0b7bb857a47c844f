/* scan.cu: running sums. Each block scans its own stretch and notes its total; once the totals have been scanned in
 * turn, each block adds all that came before it. `sums` may be `values`. */
#include "warp.cuh"

__global__ void scan_blocks(unsigned *sums, unsigned *block_totals, const unsigned *values, int count)
{
    __shared__ unsigned warp_totals[BLOCK_WARPS];
    int i = blockIdx.x * BLOCK_THREADS + threadIdx.x, warp = threadIdx.x / WARP_LANES;
    unsigned sum = running_sum_of_warp(i < count ? values[i] : 0);
    if (threadIdx.x % WARP_LANES == WARP_LANES - 1)
        warp_totals[warp] = sum;
    __syncthreads();

    for (int earlier = 0; earlier < warp; earlier++)
        sum += warp_totals[earlier];
    if (i < count)
        sums[i] = sum;
    if (threadIdx.x == BLOCK_THREADS - 1)
        block_totals[blockIdx.x] = sum;
}

__global__ void scan_add_earlier(unsigned *sums, const unsigned *scanned_totals, int count)
{
    int i = blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (blockIdx.x > 0 && i < count)
        sums[i] += scanned_totals[blockIdx.x - 1];
}
