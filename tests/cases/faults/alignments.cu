// An access must be aligned to the width of the instruction that nvcc makes of it and its neighbours, in every space.
// engines: simd fiber
#include "parts/apart.h"
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

struct pair { float a, b; };
struct __align__(32) octet { float a[8]; };
__constant__ char constants[64];

template <class T> __global__ void copy(char *to, const char *from) { ((T *)to)[threadIdx.x] = ((const T *)from)[threadIdx.x]; }
__global__ void use_x(float *to, const float4 *from) { float4 v = from[threadIdx.x]; to[threadIdx.x] = v.x; }
__global__ void use_xy(float *to, const float4 *from) { float4 v = from[threadIdx.x]; to[threadIdx.x] = v.x + v.y; }
__global__ void use_xw(float *to, const float4 *from) { float4 v = from[threadIdx.x]; to[threadIdx.x] = v.x + v.w; }
__global__ void use_xyz(float *to, const float4 *from) { float4 v = from[threadIdx.x]; to[threadIdx.x] = v.x + v.y + v.z; }
__global__ void set_xyz(float4 *to) { to += threadIdx.x; to->x = 1; to->y = 2; to->z = 3; }
__global__ void set_all(float4 *to) { to += threadIdx.x; to->x = 1; to->y = 2; to->z = 3; to->w = 4; }
__global__ void copy_bytes(int *to, const int *from) { memcpy(to + 4 * threadIdx.x, from + 4 * threadIdx.x, 16); }
__global__ void add_int(char *at) { atomicAdd((int *)at, 1); }
__global__ void add_float(char *at) { atomicAdd((float *)at, 1.0f); }
__global__ void one_lane(float4 *to, const float *from, int lane) { to[threadIdx.x] = *(const float4 *)(from + 4 * threadIdx.x + (threadIdx.x == lane)); }
__global__ void rows(char *image, size_t pitch) { ((float *)(image + threadIdx.y * pitch))[threadIdx.x] = 1; }
__global__ void from_constant(int *to, int at) { to[threadIdx.x] = *(const int *)&constants[at]; }

__global__ void if_aligned(float *to, const float *from)
{
    if ((size_t)from % 16 == 0)
        ((float4 *)to)[threadIdx.x] = ((const float4 *)from)[threadIdx.x];
    else
        to[threadIdx.x] = from[threadIdx.x];
}

__global__ void from_shared(float4 *to, int step)
{
    __shared__ float tile[256];
    tile[threadIdx.x] = step;
    __syncthreads();
    to[threadIdx.x] = *(const float4 *)&tile[step * threadIdx.x];
}

__global__ void by_ptx(float *to, const char *from)
{
    float x, y, z, w;
    asm volatile("ld.global.v4.f32 {%0, %1, %2, %3}, [%4];" : "=f"(x), "=f"(y), "=f"(z), "=f"(w) : "l"(from));
    to[threadIdx.x] = x + y + z + w;
}

__global__ void by_async_copy(float *to, const char *from)
{
    __shared__ float4 tile[32];
    unsigned place = (unsigned)__cvta_generic_to_shared(&tile[threadIdx.x]);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;\n cp.async.wait_all;" ::"r"(place), "l"(from) : "memory");
    to[threadIdx.x] = tile[threadIdx.x].y;
}

__global__ void by_pipeline(int *to, const char *from)
{
    __shared__ int4 tile[32];
    __pipeline_memcpy_async(tile + threadIdx.x, from + 16 * threadIdx.x, 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    to[threadIdx.x] = tile[threadIdx.x].x;
}

__global__ void by_ldmatrix(int *to, int shift, int first_shifted)
{
    __shared__ __align__(16) char tile[1024];
    tile[threadIdx.x] = 1;
    __syncthreads();
    unsigned line = (unsigned)__cvta_generic_to_shared(tile + 16 * threadIdx.x + (threadIdx.x >= first_shifted ? shift : 0));
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(to[threadIdx.x]) : "r"(line));
}

#define TRY(...) apart(#__VA_ARGS__, [] { char *a = on_device(8192), *b = a + 4096; (void)b; __VA_ARGS__; })

int main()
{
    TRY(copy<int><<<1, 32>>>(a, b + 2));
    TRY(copy<int><<<1, 32>>>(a + 1, b));
    TRY(copy<double><<<1, 32>>>(a, b + 4));
    TRY(copy<uchar4><<<1, 32>>>(a, b + 1));
    TRY(copy<half2><<<1, 32>>>(a, b + 2));
    TRY(copy<pair><<<1, 32>>>(a, b + 4));
    TRY(copy<octet><<<1, 32>>>(a, b + 16));
    TRY(copy<octet><<<1, 32>>>(a, b + 8));
    TRY(use_x<<<1, 32>>>((float *)a, (float4 *)(b + 4)));
    TRY(use_xy<<<1, 32>>>((float *)a, (float4 *)(b + 4)));
    TRY(use_xy<<<1, 32>>>((float *)a, (float4 *)(b + 8)));
    TRY(use_xw<<<1, 32>>>((float *)a, (float4 *)(b + 4)));
    TRY(use_xyz<<<1, 32>>>((float *)a, (float4 *)(b + 8)));
    TRY(set_xyz<<<1, 32>>>((float4 *)(a + 8)));
    TRY(set_all<<<1, 32>>>((float4 *)(a + 8)));
    TRY(copy_bytes<<<1, 32>>>((int *)a, (int *)(b + 1)));
    TRY(add_int<<<1, 32>>>(a + 2));
    TRY(add_float<<<1, 32>>>(a + 2));
    TRY(one_lane<<<1, 32>>>((float4 *)a, (float *)b, 19));
    TRY(one_lane<<<1, 32>>>((float4 *)a, (float *)b, 40));
    TRY(rows<<<1, dim3(8, 4)>>>(a, 68));
    TRY(rows<<<1, dim3(8, 4)>>>(a, 70));
    TRY(if_aligned<<<1, 32>>>((float *)a, (float *)(b + 4)));
    TRY(from_constant<<<1, 32>>>((int *)a, 4));
    TRY(from_constant<<<1, 32>>>((int *)a, 1));
    TRY(from_shared<<<1, 32>>>((float4 *)a, 4));
    TRY(from_shared<<<1, 32>>>((float4 *)a, 2));
    TRY(by_pipeline<<<1, 32>>>((int *)a, b + 16));
    TRY(by_pipeline<<<1, 32>>>((int *)a, b + 4));
    TRY(by_ldmatrix<<<1, 32>>>((int *)a, 16, 0));
    TRY(by_ldmatrix<<<1, 32>>>((int *)a, 8, 7));
    TRY(by_ldmatrix<<<1, 32>>>((int *)a, 8, 8));
    TRY(by_ptx<<<1, 32>>>((float *)a, b + 16));
    TRY(by_ptx<<<1, 32>>>((float *)a, b + 4));
    TRY(by_async_copy<<<1, 32>>>((float *)a, b + 16));
    TRY(by_async_copy<<<1, 32>>>((float *)a, b + 4));
}
