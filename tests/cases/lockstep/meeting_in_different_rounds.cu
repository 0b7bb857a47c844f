// Each lane comes to the one shuffle of a loop in a round of its own, under a mask that a match computed.
#include <cstdio>

__global__ void take_turns(int *out, int rounds)
{
    int lane = threadIdx.x;
    unsigned mask = __match_any_sync(0xfff, lane / 4);
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
        if (round == lane % 3)
            out[lane] = __shfl_xor_sync(mask, 100 * round + lane, 1);
}

int main()
{
    int host[12] = {}, *memory;
    cudaMalloc(&memory, sizeof host);
    cudaMemset(memory, 0, sizeof host);
    take_turns<<<1, 12>>>(memory, 3);
    cudaError_t error = cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s", cudaGetErrorName(error));
    for (int i = 0; i < 12; i++)
        printf(" %d", host[i]);
    printf("\n");
}
