// Forms of __shared__ that nvcc takes: with __device__, a late alignas, a sized or scalar extern, and constructors.
#include <cstdint>
#include <cstdio>

struct Counter {
    int value = 7;
};

template <class T, int N> struct Row {
    T cells[N];
    __device__ Row() { cells[0] = -1; }
};

__shared__ Counter everywhere;

__global__ void plain(int *out)
{
    __device__ __shared__ int first[4];
    __shared__ alignas(64) char aligned[3];
    extern __shared__ int sized[4], second[4];
    first[threadIdx.x] = threadIdx.x;
    sized[threadIdx.x] = 10 * threadIdx.x;
    second[threadIdx.x] = -1;
    aligned[0] = 1;
    __syncthreads();
    out[threadIdx.x] = first[3 - threadIdx.x] + sized[3 - threadIdx.x] - second[0] + (uintptr_t)aligned % 64;
}

__global__ void pointer(int *out)
{
    extern __shared__ int *target;
    if (threadIdx.x == 0)
        target = out + 3;
    __syncthreads();
    *(target - threadIdx.x) = threadIdx.x;
}

template <int N> __global__ void constructed(int *out)
{
    __shared__ Counter one, many[N];
    static __shared__ Row<int, N> row;
    many[threadIdx.x].value = threadIdx.x;
    row.cells[threadIdx.x] = 100 * threadIdx.x;
    if (threadIdx.x == 0) {
        one.value = 1000;
        everywhere.value = 20000;
    }
    __syncthreads();
    auto mirrored = [=] { return many[N - 1 - threadIdx.x].value; };
    out[threadIdx.x] = everywhere.value + one.value + row.cells[N - 1 - threadIdx.x] + mirrored();
}

static void show(const char *name, const int *out)
{
    cudaDeviceSynchronize();
    printf("%s: %d %d %d %d\n", name, out[0], out[1], out[2], out[3]);
}

int main()
{
    int *out;
    cudaMallocManaged(&out, 4 * sizeof *out);
    plain<<<1, 4>>>(out);
    show("plain", out);
    pointer<<<1, 4>>>(out);
    show("pointer", out);
    constructed<4><<<1, 4>>>(out);
    show("constructed", out);
}
