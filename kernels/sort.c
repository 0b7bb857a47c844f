/* sort.c: the reference and the launches for sort.cu. */
#include "kernels/trial.h"

#include <stdlib.h>
#include <string.h>

static int order(const void *left, const void *right)
{
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    return (a > b) - (a < b);
}

static void reference(unsigned *sorted, const unsigned *keys, int count)
{
    memcpy(sorted, keys, (size_t)count * sizeof *keys);
    qsort(sorted, (size_t)count, sizeof *sorted, order);
}

void run_sort(struct trial *trial)
{
    int count = trial_size(trial, "%d keys", 1300, 100003, 10000019);
    struct buffer keys = trial_buffer(trial, count, sizeof(unsigned));
    struct buffer sorted = trial_buffer(trial, count, sizeof(unsigned));
    void *spare = trial_buffer(trial, count, sizeof(unsigned)).device;
    for (int i = 0; i < count; i++)
        ((unsigned *)keys.host)[i] = random_bits(trial) % (unsigned)count; /* so that many are equal */
    trial_upload(trial, keys);
    reference(sorted.host, keys.host, count);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(blocks_for(count, SORT_RUN), BLOCK_THREADS);
        trial_launch(trial, "sort_runs", (void *[]){&sorted.device, &keys.device, &count});
        for (int run_length = SORT_RUN; run_length < count; run_length *= 2) {
            void *runs = sorted.device;
            sorted.device = spare;
            spare = runs;
            __set_CUDAConfig(blocks_for(count, BLOCK_THREADS), BLOCK_THREADS);
            trial_launch(trial, "sort_merge", (void *[]){&sorted.device, &runs, &count, &run_length});
        }
    }
    trial_compare_exactly(trial, sorted);
}
