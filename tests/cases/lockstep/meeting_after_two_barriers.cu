// The lanes of a warp pass one barrier at two places in the code, and then all come to the same shuffle.
#include <cstdio>

__global__ void rejoin(int *out, int odd)
{
    __shared__ int cells[8];
    int lane = threadIdx.x, got;
    if (lane % 2 == odd) {
        cells[lane] = 10 * lane;
        asm volatile("barrier.sync 0;" ::: "memory");
        got = cells[lane ^ 1];
    } else {
        cells[lane] = -lane;
        asm volatile("barrier.sync 0;" ::: "memory");
        got = 2 * cells[7 - lane];
    }
    out[lane] = __shfl_xor_sync(0xff, got, 3);
}

int main()
{
    int host[8] = {}, *memory;
    cudaMalloc(&memory, sizeof host);
    cudaMemset(memory, 0, sizeof host);
    rejoin<<<1, 8>>>(memory, 1);
    cudaError_t error = cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s", cudaGetErrorName(error));
    for (int i = 0; i < 8; i++)
        printf(" %d", host[i]);
    printf("\n");
}
