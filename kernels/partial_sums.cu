/* partial_sums.cu: the sum of each block's stretch of the input, by a tree in shared memory.
 *
 * Each step folds the upper half of what is left onto the lower, so the busy threads stay side by side in few warps. */
#include "shapes.h"

__global__ void partial_sums(unsigned *sums, const unsigned *values, int count)
{
    __shared__ unsigned tree[BLOCK_THREADS];
    int t = threadIdx.x, i = blockIdx.x * BLOCK_THREADS + t;
    tree[t] = i < count ? values[i] : 0;
    for (int half = BLOCK_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            tree[t] += tree[t + half];
    }
    if (t == 0)
        sums[blockIdx.x] = tree[0];
}
