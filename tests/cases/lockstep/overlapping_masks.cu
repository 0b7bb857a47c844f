// With no branch at all, lanes meet from two calls: the high half names the whole warp at the first, the low at the second.
#include <cstdio>

__global__ void stagger(int *out)
{
    int lane = threadIdx.x;
    unsigned first = __reduce_add_sync(lane < 4 ? 0x0f : 0xff, 1 << lane);
    unsigned second = __reduce_add_sync(lane < 4 ? 0xff : 0xf0, 256 << lane);
    out[2 * lane] = first;
    out[2 * lane + 1] = second;
}

int main()
{
    int host[16] = {}, *memory;
    cudaMalloc(&memory, sizeof host);
    cudaMemset(memory, 0, sizeof host);
    stagger<<<1, 8>>>(memory);
    cudaError_t error = cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s", cudaGetErrorName(error));
    for (int i = 0; i < 16; i++)
        printf(" %d", host[i]);
    printf("\n");
}
