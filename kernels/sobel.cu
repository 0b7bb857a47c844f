/* sobel.cu: the strength of the edges in a grey picture.
 *
 * A block first brings its tile, and a rim of one pixel, into shared memory. Past the picture's edges the rim repeats
 * the nearest pixel. */
#include "shapes.h"

constexpr int RIMMED = TILE + 2;

__global__ void sobel(unsigned char *edges, const unsigned char *picture, int width, int height)
{
    __shared__ int tile[RIMMED][RIMMED];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int i = threadIdx.y * TILE + threadIdx.x; i < RIMMED * RIMMED; i += TILE * TILE) {
        int column = min(max(left + i % RIMMED - 1, 0), width - 1), row = min(max(top + i / RIMMED - 1, 0), height - 1);
        tile[i / RIMMED][i % RIMMED] = picture[row * width + column];
    }
    __syncthreads();

    int x = threadIdx.x, y = threadIdx.y;
    const int *above = &tile[y][x], *level = &tile[y + 1][x], *below = &tile[y + 2][x];
    int across = above[2] - above[0] + 2 * (level[2] - level[0]) + below[2] - below[0];
    int down = below[0] - above[0] + 2 * (below[1] - above[1]) + below[2] - above[2];
    if (left + x < width && top + y < height)
        edges[(top + y) * width + left + x] = min(abs(across) + abs(down), 255);
}
