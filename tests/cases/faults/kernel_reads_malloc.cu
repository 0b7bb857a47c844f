// A kernel is given plain malloc memory, which a GPU without HMM cannot reach.
// engines: simd fiber
#include <cstdio>
#include <cstdlib>

__global__ void twice(int *data)
{
    data[threadIdx.x] *= 2;
}

int main()
{
    int *data = (int *)calloc(32, sizeof *data);
    twice<<<1, 32>>>(data);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
