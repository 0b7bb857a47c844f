// The _block and _system atomics, the 64-bit and vector overloads, 128-bit exchange, and subnormal additions.
#include <cstdio>

struct alignas(16) Wide {
    long long low, high;
};

__managed__ int counts[4] = {0, 1000, 5, 0};
__managed__ unsigned wrapped[2];
__managed__ long long signed_cells[5] = {0, 0, -1, 0, 0};
__managed__ unsigned long long unsigned_cells[2] = {~0ull, 0};
__managed__ float2 pair;
__managed__ float4 quad;
__managed__ float tiny[2];
__managed__ double tiny_double;
__managed__ Wide wide = {7, 8};
__managed__ unsigned long long displaced;

__global__ void contend()
{
    __shared__ float tiny_shared;
    int t = threadIdx.x;
    long long big = (t - 40) * (1ll << 35);
    if (t == 0)
        tiny_shared = 0;
    __syncthreads();
    atomicAdd_block(&counts[0], t);
    atomicSub_system(&counts[1], 3);
    atomicMin_block(&counts[2], t - 9);
    atomicCAS_system(&counts[3], t * 0, 12);
    atomicInc_block(&wrapped[0], 9);
    atomicDec_system(&wrapped[1], 12);
    atomicMin(&signed_cells[0], big);
    atomicMax_system(&signed_cells[1], big);
    atomicAnd(&signed_cells[2], ~(1ll << t % 50));
    atomicOr_block(&signed_cells[3], big);
    atomicXor_system(&signed_cells[4], big * t);
    atomicMin(&unsigned_cells[0], big | 1);
    atomicMax_block(&unsigned_cells[1], big);
    atomicAdd(&pair, make_float2(t, 0.5f));
    atomicAdd_system(&quad, make_float4(1, -t, 0.25f, 1e-40f));
    atomicAdd(&tiny[0], 1e-40f);
    atomicAdd(&tiny_shared, 1e-40f);
    atomicAdd_block(&tiny_double, 1e-310);
    Wide old = atomicExch(&wide, Wide{t, 3 * t});
    atomicAdd(&displaced, old.low + old.high);
    __syncthreads();
    tiny[1] = tiny_shared;
}

int main()
{
    contend<<<1, 75>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%d %d %d %d, %u %u\n", counts[0], counts[1], counts[2], counts[3], wrapped[0], wrapped[1]);
    for (long long cell : signed_cells)
        printf("%llx ", cell);
    printf("%llx %llx\n", unsigned_cells[0], unsigned_cells[1]);
    printf("%g %g, %g %g %g %g\n", pair.x, pair.y, quad.x, quad.y, quad.z, quad.w);
    printf("subnormals: global %g, shared %g, double %g\n", tiny[0], tiny[1], tiny_double);
    printf("exchanged: %llu\n", displaced + wide.low + wide.high);
}
