/* partial_sums.c: the reference and the launch for partial_sums.cu. */
#include "kernels/trial.h"

static void reference(unsigned *sums, const unsigned *values, int count)
{
    for (int i = 0; i < count; i++)
        sums[i / BLOCK_THREADS] += values[i];
}

void run_partial_sums(struct trial *trial)
{
    int count = trial_size(trial, "%d integers", 1500, 1000003, 50000017), blocks = blocks_for(count, BLOCK_THREADS);
    struct buffer values = random_integers(trial, count), sums = trial_buffer(trial, blocks, sizeof(unsigned));
    reference(sums.host, values.host, count);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(blocks, BLOCK_THREADS);
        trial_launch(trial, "partial_sums", (void *[]){&sums.device, &values.device, &count});
    }
    trial_compare_exactly(trial, sums);
}
