// C++ that nvcc takes and clang refuses by default: narrowing, `register`, a bare return, and a broken unused template.
#include <cstdio>

template <class T> struct Box {
    T value;
    __host__ __device__ T get() const { return value; }
    T never_used() const { return this->missing; }
};

__device__ int store(int *total, int value)
{
    atomicAdd(total, value);
    return;
}

__global__ void count(Box<int> step, int *total)
{
    register int sum = step.get();
    auto index = threadIdx;
    store(total, sum + index.y);
}

int main(int argc, char **)
{
    int n = argc + 1, *total;
    dim3 grid{n, n};
    cudaMallocManaged(&total, sizeof *total);
    *total = 0;
    count << <grid, dim3(1, 3) >> > (Box<int>{10}, total);
    cudaDeviceSynchronize();
    printf("total %d\n", *total);
}
