// The carry flag and declared registers pass from one asm statement to the next, also between inlined functions.
#include <stdio.h>

__device__ __forceinline__ unsigned add_first(unsigned a, unsigned b)
{
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

__device__ __forceinline__ unsigned add_next(unsigned a, unsigned b)
{
    asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

template <int Words> __device__ void double_number(unsigned *words)
{
    words[0] = add_first(words[0], words[0]);
#pragma unroll
    for (int i = 1; i < Words; i++)
        words[i] = add_next(words[i], words[i]);
}

template <int Shift> __global__ void evaluate(unsigned *out)
{
    unsigned t = threadIdx.x, words[4] = {0x9e3779b9 * t, ~0u - t, 0x80000000u >> t % 2, 0};
    for (unsigned i = 0; i <= t; i++)
        double_number<4>(words);
    out += 7 * t;
    for (int i = 0; i < 4; i++)
        out[i] = words[i];

    asm volatile(".reg .u32 kept;");
    asm volatile("shl.b32 kept, %0, %1;" ::"r"(t), "n"(Shift));
    if (t % 2)
        asm volatile("add.u32 kept, kept, 100;");
    asm volatile("mov.u32 %0, kept;" : "=r"(out[4]));

    unsigned chosen = 5;
    asm volatile("{ .reg .pred small;");
    asm volatile("setp.lt.u32 small, %0, 3;" ::"r"(t));
    asm volatile("@small mov.u32 %0, 9;" : "+r"(chosen));
    asm volatile("}");
    out[5] = chosen;
    asm("mad.lo.u32 %0, %0, %1, %2; // a constant is pasted in" : "+r"(chosen) : "n"(-Shift), "r"(t));
    out[6] = chosen;
}

int main()
{
    unsigned *out;
    cudaMallocManaged(&out, 6 * 7 * sizeof *out);
    evaluate<4><<<1, 6>>>(out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < 6 * 7; i++)
        printf(i % 7 == 6 ? "%08x\n" : "%08x ", out[i]);
}
