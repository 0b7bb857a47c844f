// `#pragma unroll` with no loop after it, and PTX registers written with a single %.
#include <cstdio>

__global__ void lanes(unsigned *out)
{
    unsigned lane, doubled;
#pragma unroll
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    asm volatile("{ .reg .u32 %%t1; add.u32 %%t1, %1, %1; mov.u32 %0, %%t1; }" : "=r"(doubled) : "r"(lane));
#pragma unroll 4
    out[threadIdx.x] = doubled;
#pragma unroll
    for (int i = 0; i < 3; i++)
        out[threadIdx.x]++;
#pragma unroll
}

int main()
{
    unsigned *out;
    cudaMallocManaged(&out, 40 * sizeof *out);
    lanes<<<1, 40>>>(out);
    cudaDeviceSynchronize();
    printf("%u %u %u\n", out[1], out[31], out[34]);
}
