/* reduction.c: the reference and the launches for reduction.cu. */
#include "kernels/trial.h"

static void reference(float *total, const float *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    *total = (float)sum;
}

void run_reduction(struct trial *trial)
{
    int count = trial_size(trial, "%d floats", 2500, 2000003, 50000017), blocks = striding_blocks_for(count);
    struct buffer values = random_floats(trial, count), total = trial_buffer(trial, 1, sizeof(float));
    struct buffer block_sums = trial_buffer(trial, blocks, sizeof(float));
    reference(total.host, values.host, count);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(blocks, BLOCK_THREADS);
        trial_launch(trial, "reduction", (void *[]){&block_sums.device, &values.device, &count});
        __set_CUDAConfig(1, BLOCK_THREADS);
        trial_launch(trial, "reduction", (void *[]){&total.device, &block_sums.device, &blocks});
    }
    trial_compare_floats(trial, total, 1e-6);
}
