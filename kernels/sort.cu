/* sort.cu: sorts any number of keys. A bitonic network sorts runs in shared memory, and then runs are merged in pairs
 * until one is left. */
#include "shapes.h"

__global__ void sort_runs(unsigned *sorted, const unsigned *keys, int count)
{
    __shared__ unsigned run[SORT_RUN];
    int start = blockIdx.x * SORT_RUN, t = threadIdx.x;
    for (int i = t; i < SORT_RUN; i += BLOCK_THREADS)
        run[i] = start + i < count ? keys[start + i] : ~0u; /* the padding ends up last */

    /* Stretches of `length` keys come to rise and fall in turn. Each thread orders one pair, `distance` apart. */
    for (int length = 2; length <= SORT_RUN; length *= 2)
        for (int distance = length / 2; distance > 0; distance /= 2) {
            __syncthreads();
            int low = 2 * t - (t & (distance - 1)), high = low + distance;
            unsigned least = min(run[low], run[high]), most = max(run[low], run[high]);
            bool rises = (low & length) == 0;
            run[low] = rises ? least : most;
            run[high] = rises ? most : least;
        }
    __syncthreads();

    for (int i = t; i < SORT_RUN && start + i < count; i += BLOCK_THREADS)
        sorted[start + i] = run[i];
}

/* A key's new place is its place in its own run plus its rank in the other, which a binary search finds. Among equal
 * keys those of the first run come first, so no two take one place. */
__global__ void sort_merge(unsigned *merged, const unsigned *keys, int count, int run_length)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int own = i - i % run_length, other = own ^ run_length; /* run_length is a power of two */
    unsigned key = keys[i];
    int low = other, high = min(other + run_length, count);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (keys[middle] < key || (keys[middle] == key && other < own))
            low = middle + 1;
        else
            high = middle;
    }
    merged[min(own, other) + (i - own) + (low - other)] = key;
}
