/* spmv.cu: the product of a sparse matrix, in compressed rows, and a vector.
 *
 * A few neighbouring threads share each row, so their reads lie side by side, and add their parts by shuffles. Threads
 * past the last row stay until then, since a shuffle needs its whole warp. */
#include "warp.cuh"

__global__ void spmv(float *product, const int *row_starts, const int *columns, const float *entries,
                     const float *vector, int rows)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / SPMV_LANES, lane = thread % SPMV_LANES;
    float sum = 0;
    if (row < rows)
        for (int i = row_starts[row] + lane, end = row_starts[row + 1]; i < end; i += SPMV_LANES)
            sum += entries[i] * vector[columns[i]];
    sum = sum_of_lanes<SPMV_LANES>(sum);
    if (row < rows && lane == 0)
        product[row] = sum;
}
