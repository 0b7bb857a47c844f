/* spmv.c: the reference and the launch for spmv.cu. */
#include "kernels/trial.h"

enum { ROW_LENGTH_LIMIT = 32 };

static void reference(float *product, const int *row_starts, const int *columns, const float *entries,
                      const float *vector, int rows)
{
    for (int row = 0; row < rows; row++)
        for (int i = row_starts[row]; i < row_starts[row + 1]; i++)
            product[row] += entries[i] * vector[columns[i]];
}

void run_spmv(struct trial *trial)
{
    int rows = trial_size(trial, "%d rows", 75, 50001, 2000003);
    struct buffer row_starts = trial_buffer(trial, rows + 1, sizeof(int));
    int *starts = row_starts.host;
    for (int row = 0; row < rows; row++)
        starts[row + 1] = starts[row] + (int)(random_bits(trial) % ROW_LENGTH_LIMIT);
    struct buffer columns = trial_buffer(trial, starts[rows], sizeof(int));
    for (int i = 0; i < starts[rows]; i++)
        ((int *)columns.host)[i] = (int)(random_bits(trial) % (unsigned)rows);
    trial_upload(trial, row_starts);
    trial_upload(trial, columns);
    struct buffer entries = random_floats(trial, starts[rows]), vector = random_floats(trial, rows);
    struct buffer product = trial_buffer(trial, rows, sizeof(float));
    reference(product.host, starts, columns.host, entries.host, vector.host, rows);

    while (trial_repeat(trial)) {
        void *arguments[] = {&product.device, &row_starts.device, &columns.device,
                             &entries.device, &vector.device,     &rows};
        __set_CUDAConfig(blocks_for(rows * SPMV_LANES, BLOCK_THREADS), BLOCK_THREADS);
        trial_launch(trial, "spmv", arguments);
    }
    trial_compare_floats(trial, product, 1e-6);
}
