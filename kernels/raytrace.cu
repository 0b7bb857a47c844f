/* raytrace.cu: a thread for each pixel. Neighbouring rays mostly take the same branches, so blocks are square. */
#include "raytrace.h"

__global__ void raytrace(unsigned *picture, int width, int height, const sphere *spheres, int count)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        picture[y * width + x] = pixel_colour(x, y, width, height, spheres, count);
}
