// A second file, for a program or as a library.
#include "count.cuh"

__device__ __noinline__ int triple(int x)
{
    return 3 * x;
}

static __global__ void publish(int (**function)(int))
{
    *function = triple;
}

extern "C" int count_elsewhere(int threads)
{
    int value = -1;
    count<<<1, threads>>>();
    cudaMemcpyFromSymbol(&value, total, sizeof value);
    return value;
}

extern "C" void publish_elsewhere(int (**function)(int))
{
    publish<<<1, 1>>>(function);
}
