/* histogram.c: the reference and the launch for histogram.cu. */
#include "kernels/trial.h"

static void reference(unsigned *counts, const unsigned char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        counts[bytes[i]]++;
}

void run_histogram(struct trial *trial)
{
    int word_count = trial_size(trial, "%d bytes", 6000, 4000004, 200000004) / (int)sizeof(unsigned);
    struct buffer words = random_integers(trial, word_count);
    struct buffer counts = trial_buffer(trial, HISTOGRAM_BINS, sizeof(unsigned));
    reference(counts.host, words.host, words.bytes);

    while (trial_repeat(trial)) {
        trial_check(trial, cushim_memset(trial->device, counts.device, 0, counts.bytes));
        __set_CUDAConfig(striding_blocks_for(word_count), BLOCK_THREADS);
        trial_launch(trial, "histogram", (void *[]){&counts.device, &words.device, &word_count});
    }
    trial_compare_exactly(trial, counts);
}
