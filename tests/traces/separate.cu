// Compiled twice with -rdc: as a kernel that prints and frees, which its twin must not do again, and as the function
// through which it stores to a variable. PLANT=value plants a wrong one.
#include <cstdio>
#include <cstdlib>

__device__ void put(double *to, double value);

#ifdef CALLEE
__device__ void put(double *to, double value)
{
    *to = value; // store: put
}
#else
#include "plant.h"

static __device__ double table[4];
static __device__ int *blocks[4];

static __global__ void produce()
{
    blocks[threadIdx.x] = static_cast<int *>(malloc(sizeof(int)));
}

static __global__ void consume(const int *plant)
{
    if (threadIdx.x == 0)
        printf("once\n");
    put(&table[threadIdx.x], threadIdx.x == 2 && is(plant, 1) ? 2 : 0.5);
    free(blocks[threadIdx.x]);
}

int main()
{
    produce<<<1, 4>>>();
    consume<<<1, 4>>>(plant_one_of({"value"}));
    return cudaDeviceSynchronize();
}
#endif
