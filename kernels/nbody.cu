/* nbody.cu: each body's acceleration by the gravity of all the others. A body is x, y, z and a mass in w.
 *
 * A block stages the bodies in shared memory, a tile at a time, and every thread then reads the same one at once. */
#include "shapes.h"

__global__ void nbody(float4 *accelerations, const float4 *bodies, int count)
{
    __shared__ float4 tile[BLOCK_THREADS];
    const float4 nothing = make_float4(0, 0, 0, 0);
    int t = threadIdx.x, i = blockIdx.x * BLOCK_THREADS + t;
    float4 own = i < count ? bodies[i] : nothing, sum = nothing;
    for (int start = 0; start < count; start += BLOCK_THREADS) {
        tile[t] = start + t < count ? bodies[start + t] : nothing;
        __syncthreads();
        for (int j = 0; j < BLOCK_THREADS; j++) {
            float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
            float nearness = rsqrtf(dx * dx + dy * dy + dz * dz + NBODY_SOFTENING);
            float pull = tile[j].w * nearness * nearness * nearness;
            sum.x += dx * pull;
            sum.y += dy * pull;
            sum.z += dz * pull;
        }
        __syncthreads();
    }
    if (i < count)
        accelerations[i] = sum;
}
