"""A kernel runs as simd in blocks of every shape, also those that its own file does not show."""

from harness import Folder, main, test_each_frontend

KERNELS = r"""
#define RANK ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define THREADS (blockDim.x * blockDim.y * blockDim.z)
__global__ void alone(unsigned *out) { out[RANK] += threadIdx.x + 2000 * threadIdx.y + 4000000 * threadIdx.z; }
__global__ void reverse(unsigned *out)
{
    __shared__ unsigned ranks[1024];
    unsigned own = out[RANK] + RANK;
    ranks[RANK] = own;
    int odd = __syncthreads_count(own % 2);
    out[RANK] = ranks[THREADS - 1 - RANK] + 2000 * odd + 4000000 * own;
}
__global__ void lead(unsigned *out) { out[RANK] = __shfl_sync(__activemask(), RANK, 0); }
__global__ void tally(unsigned *out) { atomicAdd(&out[threadIdx.x], blockDim.x); }
__global__ void vote(unsigned *out) { atomicAdd(&out[threadIdx.x], __popc(__activemask()) > 0 ? blockDim.x : 0); }

void launch_here(unsigned *out)
{
    alone<<<1, dim3(10, 7)>>>(out);
    alone<<<1, dim3(1, 70)>>>(out);
    alone<<<1, dim3(5, 3, 3)>>>(out);
    reverse<<<1, dim3(20, 20)>>>(out);
    reverse<<<1, dim3(35, 3, 2)>>>(out);
    lead<<<1, dim3(20, 20)>>>(out);
    tally<<<1, 256>>>(out);
    vote<<<1, 256>>>(out);
}
"""

MAIN = r"""
#include <cstdio>
__global__ void alone(unsigned *), reverse(unsigned *), lead(unsigned *), tally(unsigned *), vote(unsigned *);

static void (*const kernels[])(unsigned *) = {alone, reverse, lead, tally, vote};
static const dim3 shapes[] = {
    {10, 7}, {1, 70}, {5, 3, 3}, {20, 20}, {35, 3, 2}, {256}, {1}, {100}, {1024}, {16, 3}, {16, 16}, {8, 4, 4},
    {64, 2, 2}, {33, 31}, {10, 10, 10}, {1, 1024}, {1, 1, 64}, {3, 5, 7}};

static unsigned expected(int kernel, dim3 s, unsigned rank)
{
    unsigned threads = s.x * s.y * s.z;
    if (kernel >= 3)
        return rank < s.x ? threads : 0;
    if (rank >= threads)
        return 0;
    return kernel == 0   ? rank % s.x + 2000 * (rank / s.x % s.y) + 4000000 * (rank / s.x / s.y)
           : kernel == 1 ? threads - 1 - rank + 2000 * (threads / 2) + 4000000 * rank
                         : rank / 32 * 32;
}

int main()
{
    unsigned *out, right = 0;
    cudaMallocManaged(&out, 2048 * sizeof *out);
    for (int kernel = 0; kernel < 5; kernel++)
        for (dim3 shape : shapes) {
            cudaMemset(out, 0, 2048 * sizeof *out);
            kernels[kernel]<<<1, shape>>>(out);
            unsigned rank = 0;
            if (cudaDeviceSynchronize() == cudaSuccess)
                while (rank < 2048 && out[rank] == expected(kernel, shape, rank))
                    rank++;
            if (rank < 2048)
                printf("kernel %d in [%u,%u,%u] is wrong at %u\n", kernel, shape.x, shape.y, shape.z, rank);
            right += rank == 2048;
        }
    printf("%u\n", right);
}
"""


@test_each_frontend
def every_shape_runs_as_simd(folder: Folder) -> None:
    folder.write("kernels.cu", KERNELS)
    folder.write("main.cu", MAIN)
    folder.run("cushim-cc", "--backend=emu", "-arch=sm_90", "kernels.cu", "main.cu")
    assert "fibers" not in folder.prints("90\n", "env", "CUSHIM_WARN_FIBERS=1", "./a.out").stderr


main()
