// A count of leading zeros is taken only in the rows of a warp whose operand is not zero, and decides a branch.
#include <cstdio>

__global__ void classify(int *out, int limit)
{
    unsigned row = threadIdx.x / 8;
    if (row) {
        atomicAdd(&out[0], 1);
        if (__builtin_clz(row) < limit)
            atomicAdd(&out[row], 1);
    }
}

int main()
{
    int host[4] = {}, *memory;
    cudaMalloc(&memory, sizeof host);
    cudaMemset(memory, 0, sizeof host);
    classify<<<1, 32>>>(memory, 31);
    cudaError_t error = cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s", cudaGetErrorName(error));
    for (int i = 0; i < 4; i++)
        printf(" %d", host[i]);
    printf("\n");
}
