// A recursion faults when it is far past the stack limit, but not if the limit was raised or it becomes a loop.
// engines: simd fiber
#include "parts/apart.h"

__device__ int thin(int depth, volatile int *out)
{
    if (!depth)
        return 0;
    int below = thin(depth - 1, out);
    *out = below;
    return below * 3 + 1;
}

__device__ int tail(int depth, volatile int *out)
{
    *out = depth;
    return depth ? tail(depth - 1, out) : 7;
}

__device__ int triangle(int depth, volatile int *out)
{
    *out = depth;
    return depth ? depth + triangle(depth - 1, out) : 0;
}

__device__ int indirect(int depth, volatile int *out);
__device__ int (*volatile next)(int, volatile int *) = indirect;
__device__ int indirect(int depth, volatile int *out)
{
    *out = depth ? next(depth - 1, out) + 1 : 0;
    return *out;
}

template <int (*function)(int, volatile int *)> __global__ void call(int *out, int depth, int times)
{
    for (int i = 0; i < times; i++)
        out[threadIdx.x] = function(depth, out + threadIdx.x);
}

#define TRY(...) apart(#__VA_ARGS__, [] { int *out = on_device<int>(32); __VA_ARGS__; printf("%d ", fetch(out)); })

int main()
{
    TRY(call<thin><<<1, 32>>>(out, 15, 100));
    TRY(call<thin><<<1, 32>>>(out, 1000, 1));
    TRY(cudaDeviceSetLimit(cudaLimitStackSize, 48 << 10); call<thin><<<1, 32>>>(out, 1000, 1));
    TRY(call<tail><<<1, 32>>>(out, 100000, 1));
    TRY(call<triangle><<<1, 32>>>(out, 10000, 1));
    TRY(call<indirect><<<1, 32>>>(out, 15, 100));
    TRY(call<indirect><<<1, 32>>>(out, 1000, 1));
}
