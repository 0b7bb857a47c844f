// A recursion needs far more than the default 1 KB of stack, which a GPU reports.
// engines: simd fiber
#include <cstdio>

__device__ __noinline__ int walk(int depth, volatile int *above)
{
    volatile int here[16];
    here[depth % 16] = *above + 1;
    return depth ? walk(depth - 1, &here[depth % 16]) + here[depth % 16] : 0;
}

__global__ void start(int *out)
{
    *out = walk(2000, out);
}

int main()
{
    int *out;
    cudaMalloc(&out, sizeof *out);
    start<<<1, 1>>>(out);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
