// atom and red in each type, wide and ordered accesses, every address space, and a flag passed between blocks.
#include <stdio.h>

typedef unsigned long long u64;
enum { THREADS = 40, CELLS = 20 };

__constant__ int table[4] = {10, 20, 30, 40};
__device__ int named_in_asm[2] = {77, 88};

__global__ void update(u64 *cells, u64 *own)
{
    __shared__ unsigned counter;
    int t = threadIdx.x;
    if (t == 0)
        counter = 0;
    __syncthreads();
    asm volatile("{ .reg .b32 old, pair, rest; .reg .b16 half; .reg .b64 wide; .reg .f32 real, x, y;\n"
                 "cvt.rn.f32.s32 real, %1; cvt.s64.s32 wide, %1; cvt.rn.f16.f32 half, real;\n"
                 "red.global.min.s32 [%0], %1; red.max.u64 [%0 + 8], wide; atom.sys.global.xor.b32 old, [%0 + 16], %1;\n"
                 "atom.inc.u32 old, [%0 + 24], 6; red.release.gpu.dec.u32 [%0 + 32], 6; red.add.f32 [%0 + 40], real;\n"
                 "cvt.f64.f32 wide, real; atom.acq_rel.gpu.add.f64 wide, [%0 + 48], wide;\n"
                 "atom.add.noftz.f16 half, [%0 + 58], half; cvt.rn.bf16x2.f32 pair, 1.0, -2.0;\n"
                 "red.global.add.noftz.bf16x2 [%0 + 64], pair; atom.global.add.v2.f32 {x, y}, [%0 + 72], {real, real};\n"
                 "cvt.rn.f16x2.f32 pair, real, 3.0; red.global.max.noftz.v2.f16x2 [%0 + 80], {pair, pair};\n"
                 "fence.sc.cta; membar.gl; fence.acq_rel.sys; red.shared.add.u32 [%2], 3; }" ::"l"(cells),
                 "r"(t - 11), "r"((unsigned)__cvta_generic_to_shared(&counter))
                 : "memory");
    __syncthreads();
    if (t > 0)
        return;
    cells[11] = counter;
    asm volatile("{ .reg .b128 zero, first, old; .reg .b64 low, high; .reg .b16 half; .reg .b32 word;\n"
                 "mov.b64 low, 0; mov.b128 zero, {low, low}; mov.b64 low, 5; mov.b64 high, 6; mov.b128 first, {low, high};\n"
                 "atom.cas.b128 old, [%0], zero, first; atom.exch.b128 old, [%0], zero; st.relaxed.gpu.b128 [%0 + 16], old;\n"
                 "ld.acquire.gpu.v2.b64 {high, low}, [%0 + 16]; st.volatile.v2.b64 [%0 + 32], {low, high};\n"
                 "atom.cas.b16 half, [%0 + 2], 0, 0x1234; atom.exch.b32 word, [%0], 9; st.u32 [%0 + 8], word; }" ::"l"(own)
                 : "memory");
}

__global__ void spaces(int *out)
{
    __shared__ int shared[2];
    int local[4] = {1, 2, 3, 4};
    const void *pointers[] = {out, shared, table, local};
    for (int i = 0; i < 4; i++)
        asm volatile("{ .reg .pred g, s, c, l; isspacep.global g, %1; isspacep.shared s, %1; isspacep.const c, %1;\n"
                     "isspacep.local l, %1; selp.s32 %0, 1000, 0, g; @s add.s32 %0, %0, 100; @c add.s32 %0, %0, 10;\n"
                     "@l add.s32 %0, %0, 1; }"
                     : "=&r"(out[i])
                     : "l"(pointers[i]));
    asm volatile("{ .reg .u64 at; cvta.to.const.u64 at, %1; ld.const.s32 %0, [at + -4]; }" : "=r"(out[4]) : "l"(table + 3));
    asm volatile("{ .reg .u64 at; cvta.to.local.u64 at, %1; st.local.s32 [at + 4], 55; ld.local.s32 %0, [at + 8]; }"
                 : "=r"(out[5])
                 : "l"(local)
                 : "memory");
    out[6] = local[1] + named_in_asm[0];
    asm volatile("ld.global.s32 %0, [named_in_asm + 4];" : "=r"(out[7]));
    asm volatile("{ .reg .u64 at, policy; cvta.to.shared.u64 at, %1; st.shared.s32 [at + 4], 66; cvta.shared.u64 at, at;\n"
                 "ld.s32 %0, [at + 4]; createpolicy.fractional.L2::evict_last.b64 policy, 1.0;\n"
                 "st.global.L2::cache_hint.s32 [%2], 99, policy; }"
                 : "=&r"(out[8])
                 : "l"(shared), "l"(out + 9)
                 : "memory");
}

// Each block waits for the one before it, whose flag and value come in one access.
__global__ void chain(ulonglong2 *links)
{
    u64 ready = 1, sum = 0;
    if (threadIdx.x > 0)
        asm volatile("exit;");
    if (blockIdx.x > 0)
        do
            asm volatile("nanosleep.u32 20; ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                         : "=l"(ready), "=l"(sum)
                         : "l"(links + blockIdx.x - 1)
                         : "memory");
        while (!ready);
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(links + blockIdx.x), "l"(ready), "l"(sum + blockIdx.x) : "memory");
}

__global__ void stop()
{
    asm volatile("trap;");
}

template <class T> static T *zeroed(int count)
{
    T *values;
    cudaMallocManaged(&values, count * sizeof(T));
    cudaMemset(values, 0, count * sizeof(T));
    return values;
}

int main()
{
    u64 *cells = zeroed<u64>(CELLS);
    int *out = zeroed<int>(10);
    ulonglong2 *links = zeroed<ulonglong2>(50);
    update<<<1, THREADS>>>(cells, cells + 12);
    spaces<<<1, 1>>>(out);
    chain<<<50, 3>>>(links);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < 18; i++)
        printf("cell %d: %016llx\n", i, cells[i]);
    for (int i = 0; i < 10; i++)
        printf("space %d: %d\n", i, out[i]);
    printf("chain: %llu\n", links[49].y);
    stop<<<1, 1>>>();
    printf("trap: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
