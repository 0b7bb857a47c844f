/* transpose.cu: transposes a matrix through a tile in shared memory, so that a warp both reads and writes along a row.
 * The spare column puts the elements of a column in different banks. */
#include "shapes.h"

__global__ void transpose(float *to, const float *from, int width, int height)
{
    __shared__ float tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];
    int left = blockIdx.x * TRANSPOSE_TILE, top = blockIdx.y * TRANSPOSE_TILE, x = threadIdx.x;

    for (int y = threadIdx.y; y < TRANSPOSE_TILE; y += TRANSPOSE_ROWS)
        if (left + x < width && top + y < height)
            tile[y][x] = from[(top + y) * width + left + x];
    __syncthreads();

    for (int y = threadIdx.y; y < TRANSPOSE_TILE; y += TRANSPOSE_ROWS)
        if (top + x < height && left + y < width)
            to[(left + y) * height + top + x] = tile[x][y];
}
