// Each warp of 128 resident blocks goes round the flags of all the others until it has seen them all set.
#include <cstdio>

__global__ void meet(volatile int *flags, int *total)
{
    unsigned warps = gridDim.x * blockDim.x / 32, own = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    flags[own] = 1;
    unsigned run = 0;
    for (unsigned other = own; run < warps; other = (other + 1) % warps)
        run = flags[other] ? run + 1 : 0;
    atomicAdd(total, 1);
}

int main()
{
    const int blocks = 128, threads = 64, words = 1 + blocks * threads / 32;
    int *state, total;
    cudaMalloc(&state, words * sizeof *state);
    cudaMemset(state, 0, words * sizeof *state);
    meet<<<blocks, threads>>>(state + 1, state);
    cudaMemcpy(&total, state, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d threads\n", total);
}
