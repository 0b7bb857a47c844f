/* scan.c: the reference and the launches for scan.cu. */
#include "kernels/trial.h"

static void reference(unsigned *sums, const unsigned *values, int count)
{
    unsigned sum = 0;
    for (int i = 0; i < count; i++)
        sums[i] = sum += values[i];
}

/* Each level keeps its totals at the start of `scratch`, and leaves the rest to the next. */
static void scan(struct trial *trial, unsigned *sums, unsigned *values, int count, unsigned *scratch)
{
    int blocks = blocks_for(count, BLOCK_THREADS);
    __set_CUDAConfig(blocks, BLOCK_THREADS);
    trial_launch(trial, "scan_blocks", (void *[]){&sums, &scratch, &values, &count});
    if (blocks == 1)
        return;
    scan(trial, scratch, scratch, blocks, scratch + blocks);
    __set_CUDAConfig(blocks, BLOCK_THREADS);
    trial_launch(trial, "scan_add_earlier", (void *[]){&sums, &scratch, &count});
}

void run_scan(struct trial *trial)
{
    int count = trial_size(trial, "%d integers", 1000, 1000003, 50000017);
    struct buffer values = random_integers(trial, count), sums = trial_buffer(trial, count, sizeof(unsigned));
    struct buffer scratch = trial_buffer(trial, 2 * blocks_for(count, BLOCK_THREADS), sizeof(unsigned));
    reference(sums.host, values.host, count);

    while (trial_repeat(trial))
        scan(trial, sums.device, values.device, count, scratch.device);
    trial_compare_exactly(trial, sums);
}
