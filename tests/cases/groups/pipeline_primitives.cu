// Asynchronous copies with zero fill, and a barrier in shared memory that a warp leaves.
#include "parts/digest.h"

#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

enum { THREADS = 96 };
__managed__ uint4 source[THREADS];
__managed__ unsigned copied[THREADS], phases[THREADS];

__global__ void copy()
{
    __shared__ uint4 quads[THREADS];
    __shared__ unsigned words[THREADS];
    int t = threadIdx.x;
    quads[t] = make_uint4(1, 1, 1, 1);
    __pipeline_memcpy_async(&quads[t], &source[t], 16, 4 * (t % 5));
    __pipeline_commit();
    __pipeline_memcpy_async(&words[t], &source[t].w, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    uint4 quad = quads[THREADS - 1 - t];
    copied[t] = quad.x + 3 * quad.y + 5 * quad.z + 7 * quad.w + words[(t + 40) % THREADS];
}

__global__ void meet()
{
    __shared__ __mbarrier_t barrier;
    __shared__ unsigned values[4][THREADS];
    int t = threadIdx.x;
    if (t == 0)
        __mbarrier_init(&barrier, THREADS);
    __syncthreads();
    for (int phase = 0; phase < 4; phase++) {
        __pipeline_memcpy_async(&values[phase][t], &source[t].x + phase, 4);
        __pipeline_arrive_on(&barrier);
        if (t >= 64 && phase == 1) {
            __pipeline_commit();
            __pipeline_wait_prior(0);
            __mbarrier_arrive_and_drop(&barrier);
            return;
        }
        __mbarrier_token_t token = __mbarrier_arrive(&barrier);
        while (t % 2 ? !__mbarrier_test_wait(&barrier, token) : !__mbarrier_try_wait_parity(&barrier, phase % 2, 100)) {
        }
        phases[t] = phases[t] * 3 + values[phase][(t + 33) % 64];
    }
}

int main()
{
    for (unsigned t = 0; t < THREADS; t++)
        source[t] = make_uint4(scramble(t), scramble(t + 100), scramble(t + 200), scramble(t + 300));
    copy<<<1, THREADS>>>();
    meet<<<1, THREADS>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    show("copied", copied, sizeof copied);
    show("phases", phases, sizeof phases);
}
