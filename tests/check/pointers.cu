// Bugs in bounds, pointers and masks beyond those of the defects folder.
#include <cstdio>
#include <cstdlib>

struct Holder {
    int *data;
};

__device__ int counter;

__global__ void overrun_shared(int *out)
{
    __shared__ int first[32], second[32];
    second[threadIdx.x] = 0;
    first[threadIdx.x + 1] = 1; // error: out-of-bounds
    __syncthreads();
    out[threadIdx.x] = second[threadIdx.x];
}

__global__ void underrun(int *out, const int *in)
{
    int i = threadIdx.x;
    out[i] = in[i - 1]; // error: out-of-bounds
}

__global__ void overrun_by_constant(int *out)
{
    int four[4] = {1, 2, 3, 4};
    four[4] = *out; // error: out-of-bounds
    *out = four[0];
}

__global__ void follow(const Holder *holder)
{
    holder->data[threadIdx.x] = 1; // error: host-pointer
}

__global__ void add_askew(char *bytes)
{
    atomicAdd((int *)(bytes + 2), 1); // error: misaligned
}

__global__ void count_into(float *sum)
{
    atomicAdd(sum, 1.0f); // error: uninitialized
}

__global__ void index_by(int *out, const int *indices)
{
    int index = indices[threadIdx.x];
    out[index + threadIdx.x] = 1; // error: uninitialized
}

__global__ void lose_updates()
{
    counter++; // error: race
}

__global__ void leave_lanes_out(int *out)
{
    int value = threadIdx.x;
    if (threadIdx.x < 20)
        value += __shfl_down_sync(0xffffffff, value, 16); // error: warp-mask
    __syncthreads();
    out[threadIdx.x] = value;
}

int main()
{
    int *out, *in, *fresh, *pageable = (int *)malloc(128);
    Holder *holder, host = {pageable};
    cudaMalloc(&out, 128);
    cudaMalloc(&in, 128);
    cudaMalloc(&fresh, 256);
    cudaMalloc(&holder, sizeof host);
    cudaMemset(in, 0, 128);
    cudaMemcpy(holder, &host, sizeof host, cudaMemcpyHostToDevice);
    overrun_shared<<<1, 32>>>(out);
    underrun<<<1, 32>>>(out, in);
    overrun_by_constant<<<1, 1>>>(out);
    follow<<<1, 32>>>(holder);
    add_askew<<<1, 1>>>((char *)in);
    count_into<<<1, 1>>>((float *)fresh + 40);
    index_by<<<1, 32>>>(out, fresh);
    lose_updates<<<8, 1>>>();
    leave_lanes_out<<<1, 32>>>(out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    out[3] = 7; // error: device-pointer
    cudaFree(out);
    cudaFree(in);
    cudaFree(fresh);
    cudaFree(holder);
    free(pageable);
}
