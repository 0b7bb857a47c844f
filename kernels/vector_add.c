/* vector_add.c: the reference and the launch for vector_add.cu. */
#include "kernels/trial.h"

static void reference(float *sum, const float *left, const float *right, int count)
{
    for (int i = 0; i < count; i++)
        sum[i] = left[i] + right[i];
}

void run_vector_add(struct trial *trial)
{
    int count = trial_size(trial, "%d floats", 1000, 1000003, 50000017);
    struct buffer left = random_floats(trial, count), right = random_floats(trial, count);
    struct buffer sum = trial_buffer(trial, count, sizeof(float));
    reference(sum.host, left.host, right.host, count);

    while (trial_repeat(trial)) {
        __set_CUDAConfig(blocks_for(count, BLOCK_THREADS), BLOCK_THREADS);
        trial_launch(trial, "vector_add", (void *[]){&sum.device, &left.device, &right.device, &count});
    }
    trial_compare_exactly(trial, sum);
}
