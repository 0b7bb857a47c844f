// flags: -rdc=true
// Launches from device code that a macro holds, or whose function a macro qualifies.
#include <cstdio>

#define KERNEL __global__ void
#define SPAWN(kernel, threads, ...) kernel<<<1, threads>>>(__VA_ARGS__)

namespace work
{
template <int Step> __global__ void add(int *total) { atomicAdd(total, Step); }
} // namespace work

KERNEL qualified(int *total)
{
    if (threadIdx.x == 0)
        ::work::add<1><<<1, 3>>>(total);
    else
        work::add<10> << <1, 2>> > (total);
}

__global__ void through_macro(int *total) { SPAWN(work::add<100>, 4, total); }

int main()
{
    int *total;
    cudaMallocManaged(&total, sizeof *total);
    *total = 0;
    qualified<<<1, 2>>>(total);
    SPAWN(through_macro, 1, total);
    cudaDeviceSynchronize();
    printf("%d\n", *total);
}
