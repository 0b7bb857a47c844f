/* api_kernels.cu: the kernels that api.c launches, with each kind of name. */

extern "C" __global__ void add(int *values, int amount)
{
    values[threadIdx.x] += amount;
}

__global__ void report_shape(unsigned *shape)
{
    unsigned sizes[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
    if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z == 0)
        for (int i = 0; i < 6; i++)
            shape[i] = sizes[i];
}

namespace order
{
__global__ void reverse(int *values)
{
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}
} // namespace order

struct line {
    char offset;
    double slope;
};

__global__ void __launch_bounds__(64) follow(int *values, char first, line along)
{
    values[threadIdx.x] = first + along.offset + along.slope * threadIdx.x;
}

template <int VALUE> __global__ void set(int *values)
{
    values[threadIdx.x] = VALUE;
}
template __global__ void set<7>(int *);

__global__ void overloaded(int *value)
{
    *value = 1;
}

__global__ void overloaded(float *value)
{
    *value = 1;
}
