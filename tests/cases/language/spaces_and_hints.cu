// Address-space queries and conversions, loads and stores with cache hints, the clock, and the compiler's hints.
#include <cstdio>

struct Scale {
    int factor;
};

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int4 quads[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
__device__ double2 doubles[2] = {{0.5, 1.5}};
__device__ unsigned char bytes[2] = {200};
__device__ int flag;

__device__ __noinline__ int spaces_of(const void *address)
{
    return __isGlobal(address) * 1000 + __isShared(address) * 100 + __isConstant(address) * 10 + __isLocal(address);
}

__global__ void __launch_bounds__(64, 2) spaces(const __grid_constant__ Scale scale, int index)
{
    __shared__ int tile[8];
    extern __shared__ int dynamic[];
    int local[4] = {index};
    __builtin_assume(index < 4);
    printf("%04d %04d %04d %04d %04d\n", spaces_of(quads), spaces_of(tile + index), spaces_of(dynamic),
           spaces_of(table + index), spaces_of(local + index));
    unsigned offset = __cvta_generic_to_shared(tile);
    *static_cast<int *>(__cvta_shared_to_generic(offset + 4 * index)) = 7 * scale.factor;
    printf("%d %d\n", tile[index], __cvta_global_to_generic(__cvta_generic_to_global(quads)) == quads);
}

__global__ void hints()
{
    long long start = clock64();
    int4 quad = __ldg(&quads[1]);
    __stcs(&quads[0], __ldcv(&quads[1]));
    __stwt(&doubles[1], __ldcg(&doubles[0]));
    __stcg(&bytes[1], __ldlu(&bytes[0]) + 100);
    __stwb(&flag, __ldca(&quads[1].y) + __ldcs(&quads[1].z));
    __nanosleep(1000);
    __threadfence_system();
    printf("%d %d %g %d %d, later %d\n", quad.w, quads[0].z, doubles[1].y, bytes[1], flag, clock64() > start);
    flag = 0;
}

__global__ void poll_past_the_cache()
{
    if (threadIdx.x == 32)
        __stcg(&flag, 9);
    if (threadIdx.x == 0) {
        while (__ldcv(&flag) == 0)
            __nanosleep(20);
        printf("flag %d\n", __ldcg(&flag));
    }
}

int main()
{
    spaces<<<1, 1, 16>>>(Scale{3}, 2);
    hints<<<1, 1>>>();
    poll_past_the_cache<<<1, 64>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
