// A block has the shared memory that its launch asked for, rounded up to 128 bytes, and faults beyond that.
// engines: simd fiber
#include "parts/apart.h"

__global__ void write_dynamic(int first)
{
    extern __shared__ volatile int words[];
    words[first + threadIdx.x] = 1;
}

__global__ void read_left(int *out)
{
    __shared__ volatile int tile[4][32];
    tile[threadIdx.y][threadIdx.x] = 1;
    out[threadIdx.x] = tile[threadIdx.y][threadIdx.x - 1] + tile[threadIdx.y - 1][threadIdx.x];
}

__global__ void read_dynamic(int *out, int first, int readers)
{
    extern __shared__ volatile int words[];
    if (threadIdx.x < readers)
        out[threadIdx.x] = words[first + threadIdx.x];
}

__global__ void write_static(int first)
{
    __shared__ volatile int fixed[64];
    fixed[first + threadIdx.x] = 1;
}

__global__ void write_both(int first)
{
    __shared__ volatile int fixed[4];
    extern __shared__ volatile int words[];
    fixed[threadIdx.x % 4] = 1;
    words[first + threadIdx.x] = 1;
}

__global__ void reverse(int *data, int count)
{
    extern __shared__ int tile[];
    if (threadIdx.x < count)
        tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x < count)
        data[threadIdx.x] = tile[count - 1 - threadIdx.x] + tile[threadIdx.x];
}

#define TRY(...) apart(#__VA_ARGS__, [] { int *out = on_device<int>(1024); (void)out; __VA_ARGS__; })

int main()
{
    TRY(write_dynamic<<<1, 1>>>(0));
    TRY(write_dynamic<<<1, 32, 100>>>(0));
    TRY(write_dynamic<<<1, 32, 100>>>(1));
    TRY(write_dynamic<<<1, 256, 256>>>(0));
    TRY(write_dynamic<<<1, 32, 128>>>(-1));
    TRY(write_dynamic<<<1, 32, 40000>>>(0); write_dynamic<<<1, 32, 128>>>(32));
    TRY(read_left<<<1, dim3(32, 4)>>>(out));
    TRY(read_dynamic<<<1, 32>>>(out, 0, 0));
    TRY(read_dynamic<<<1, 32>>>(out, 0, 1));
    TRY(read_dynamic<<<1, 32, 128>>>(out, 16, 16));
    TRY(read_dynamic<<<1, 32, 128>>>(out, 16, 17));
    TRY(read_dynamic<<<1, 64, 128>>>(out, 0, 64));
    TRY(write_static<<<1, 32>>>(32));
    TRY(write_static<<<1, 32>>>(33));
    TRY(write_static<<<1, 32>>>(25000));
    TRY(write_both<<<1, 32, 128>>>(28));
    TRY(write_both<<<1, 32, 128>>>(1000));
    TRY(reverse<<<1, 128, 33 * 4>>>(out, 33); printf("%d ", fetch(out + 32)));
    TRY(reverse<<<1, 128, 32 * 4>>>(out, 32); printf("%d ", fetch(out + 31)));
}
