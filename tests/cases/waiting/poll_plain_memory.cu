// A warp waits for a later one by plain loads, which a fence or __syncwarp() keeps the compiler from hoisting.
#include <cstdio>
#include <initializer_list>

__global__ void behind_a_fence(int *out)
{
    if (threadIdx.x == 32)
        atomicExch(out + 1, 7);
    if (threadIdx.x >= 32)
        return;
    while (!out[1])
        __threadfence();
    *out = out[1];
}

__global__ void behind_syncwarp(int *out)
{
    __shared__ int flag;
    flag = 0;
    __syncthreads();
    if (threadIdx.x == 32)
        atomicExch(&flag, 8);
    if (threadIdx.x >= 32)
        return;
    while (!flag)
        __syncwarp();
    *out = flag;
}

int main()
{
    for (auto kernel : {behind_a_fence, behind_syncwarp}) {
        int *state, seen;
        cudaMalloc(&state, 2 * sizeof *state);
        cudaMemset(state, 0, 2 * sizeof *state);
        kernel<<<1, 64>>>(state);
        cudaMemcpy(&seen, state, sizeof seen, cudaMemcpyDeviceToHost);
        printf("%d\n", seen);
    }
}
