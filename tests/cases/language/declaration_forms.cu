// The ways of declaring shared and device variables, and of waiting for another thread.
#include <cstdio>

template <class A, class B> struct Both {
    A a;
    B b;
};

__device__ int triple(int x)
{
    return 3 * x;
}

namespace tables {
__constant__ short steps[2][2] = {{1, 2}, {3, 4}}, scale = 10;
static int __device__ counter(5);
} // namespace tables

__device__ Both<int, float> both{1, 2}, *pointer;
__device__ int (*function)(int) = triple;
__device__ struct Score {
    int hits;
} score;
extern __shared__ int words[];
extern __shared__ int words[];

struct Tally {
    int low, high;
    __host__ __device__ explicit Tally(int start) : low{start}, high(start + 1)
    {
    }
    __device__ __forceinline__ int operator()() const
    {
        return low + high;
    }
};

template <class T> __device__ T *dynamic()
{
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<T *>(bytes);
}

__global__ void declare()
{
    static __shared__ Both<char, int> mixed[32], single;
    int __shared__ trailing;
    words[threadIdx.x] = mixed[threadIdx.x].b = threadIdx.x * tables::scale;
    if (threadIdx.x == 0)
        single.b = trailing = tables::steps[1][0];
    __syncthreads();
    auto peek = [](int i) { return mixed[i].b; };
    if (threadIdx.x == 31)
        printf("%d %d %d %d %d\n", dynamic<int>()[3], peek(4), single.b + trailing, function(both.a), Tally(2)());
    atomicAdd(&tables::counter, 1);
    atomicAdd(&score.hits, 2);
}

typedef volatile int Flag;
__device__ int turn;

__device__ bool is_turn_of(int warp)
{
    return atomicAdd(&turn, 0) == warp;
}

// The warps go last to first, and each waits in a way of its own.
__global__ void wait_in_turn(int *__restrict__ unused, Flag *flag)
{
    int warp = 4 - threadIdx.x / 32;
    if (threadIdx.x % 32)
        return;
    if (warp == 1) {
        while (!is_turn_of(1))
            ;
    } else if (warp == 2) {
        for (;;)
            if (*flag == 2)
                break;
    } else if (warp == 3) {
        int seen;
        do {
            seen = *(volatile int *)&turn;
        } while (seen != 3);
    } else if (warp == 4) {
    again:
        if (flag[0] != 4)
            goto again;
    }
    printf("warp %d\n", warp);
    __threadfence();
    atomicAdd(&turn, 1);
}

int main()
{
    int value = 7, *flag;
    cudaMemcpyToSymbol(both, &value, sizeof value);
    declare<<<1, 32, 128>>>();
    cudaMemcpyFromSymbol(&value, tables::counter, sizeof value);
    printf("counter %d\n", value);
    cudaMemcpyFromSymbol(&value, score, sizeof value);
    size_t sizes[2];
    cudaGetSymbolSize(&sizes[0], tables::scale);
    cudaGetSymbolSize(&sizes[1], pointer);
    printf("hits %d, sizes %zu %zu\n", value, sizes[0], sizes[1]);
    cudaGetSymbolAddress(reinterpret_cast<void **>(&flag), turn);
    wait_in_turn<<<1, 160>>>(nullptr, flag);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
