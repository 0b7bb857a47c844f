// Functions whose declarations disagree about where they run, and ones that call what only the host has.
#include <cstdio>

__host__ __device__ int twice(int x);
__device__ int thrice(int x);
__global__ void apply(int *out);

struct Scale {
    int factor;
    __host__ __device__ int times(int x) const;
    __device__ int plus(int x) const;
};

int twice(int x) { return 2 * x; }
__host__ __device__ int thrice(int x) { return 3 * x; }
int Scale::times(int x) const { return factor * x; }
int Scale::plus(int x) const { return factor + x; }

int from_host() { return 5; }
__host__ __device__ int only_run_on_host() { return from_host() + 1; }
__host__ __device__ int its_caller()
{
    return only_run_on_host() + 1;
}

__global__ void apply(int *out)
{
    Scale scale = {100};
    *out = twice(1) + thrice(10) + scale.times(4) + scale.plus(1000);
}

int main()
{
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    apply<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    printf("device %d, host %d %d %d\n", *out, twice(4), Scale{3}.times(3), its_caller());
}
