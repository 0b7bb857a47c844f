// A kernel faults on pageable memory however the pointer reaches it, and only if it goes through that pointer.
// engines: simd fiber
#include "parts/apart.h"

struct view { int count, *data; };
struct shape { __host__ __device__ virtual int sides() const { return 4; } };
__device__ int table[64];
__device__ const char *greeting;
int host_table[64];
const int host_constants[64] = {1, 2, 3};

__global__ void fill(int *data) { data[threadIdx.x] = 1; }
__global__ void fill_if(int *data, int count) { if (threadIdx.x < count) data[threadIdx.x] = 1; }
__global__ void fill_from(int *data, long first) { data[first + threadIdx.x] = 1; }
__global__ void fill_table(long first) { table[first + threadIdx.x] = 1; }
__global__ void fill_view(view v) { v.data[threadIdx.x] = v.count; }
__global__ void fill_number(size_t address) { ((int *)address)[threadIdx.x] = 1; }
__global__ void fill_rows(int **rows) { rows[threadIdx.x][0] = 1; }
__global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void copy_bytes(int *to, const int *from, size_t bytes) { memcpy(to, from, bytes); }
__global__ void add(float *sum) { atomicAdd(sum, 1.0f); }
__global__ void count_sides(int *to, const shape *s) { *to = s->sides(); }
__global__ void greet() { greeting = "hello "; }
__global__ void say(const char *text) { printf("%s", text ? text : greeting); }
__global__ void sample(int *to, cudaTextureObject_t texture) { to[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x); }

__global__ void sum_rows(int *to, const int *from, int length)
{
    int sum = 0;
    for (int i = 0; i < length + threadIdx.x % 3; i++)
        sum += from[from[threadIdx.x * length + i] & 63];
    to[threadIdx.x] = sum;
}

int *pageable() { return (int *)calloc(1 << 20, 1); }

int *registered(unsigned flags)
{
    char *pages = (char *)aligned_alloc(4096, 1 << 20);
    cudaHostRegister(pages + 4096 + 100, 100, flags);
    return (int *)(pages + 4096);
}

int *address_of_table()
{
    void *address;
    cudaGetSymbolAddress(&address, table);
    return (int *)address;
}

int **rows_with(int *odd_one)
{
    int *rows[32], **copy = on_device<int *>(32), *data = on_device<int>(32);
    for (int i = 0; i < 32; i++)
        rows[i] = i == 21 ? odd_one : data + i;
    cudaMemcpy(copy, rows, sizeof rows, cudaMemcpyHostToDevice);
    return copy;
}

shape *built_on_host()
{
    shape original, *copy = on_device<shape>(1);
    cudaMemcpy(copy, &original, sizeof original, cudaMemcpyHostToDevice);
    return copy;
}

cudaTextureObject_t texture_on(void *data)
{
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {data, cudaCreateChannelDesc<int>(), 4096};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    return texture;
}

#define TRY(...) apart(#__VA_ARGS__, [] { int *out = on_device<int>(1024); (void)out; __VA_ARGS__; })

int main()
{
    TRY(int stack[32]; fill<<<1, 32>>>(stack); cudaDeviceSynchronize());
    TRY(fill<<<1, 32>>>(host_table));
    TRY(copy<<<1, 32>>>(out, host_constants));
    TRY(fill_view<<<1, 32>>>(view{1, pageable()}));
    TRY(fill_number<<<1, 32>>>((size_t)pageable()));
    TRY(fill_if<<<1, 32>>>(pageable(), 0));
    TRY(fill_if<<<1, 32>>>(pageable(), 1));
    TRY(fill_rows<<<1, 32>>>(rows_with(pageable())));
    TRY(fill_rows<<<1, 21>>>(rows_with(pageable())));
    TRY(fill_rows<<<1, 32>>>(rows_with(address_of_table())));
    TRY(fill_rows<<<1, 32>>>(rows_with(registered(0))));
    TRY(sum_rows<<<1, 32>>>(out, pageable(), 16));
    TRY(copy_bytes<<<1, 1>>>(out, pageable(), 0));
    TRY(copy_bytes<<<1, 1>>>(out, pageable(), 40));
    TRY(add<<<1, 32>>>((float *)pageable()));
    TRY(count_sides<<<1, 1>>>(out, built_on_host()));
    TRY(say<<<1, 1>>>("hello "));
    TRY(greet<<<1, 1>>>(); say<<<1, 1>>>(nullptr));
    TRY(sample<<<1, 32>>>(out, texture_on(aligned_alloc(4096, 4096))));
    TRY(fill_from<<<1, 32>>>(registered(0), 992));
    TRY(fill_from<<<1, 32>>>(registered(0), 993));
    TRY(fill_from<<<1, 32>>>(registered(0) - 100000, 100000));
    TRY(copy<<<1, 32>>>(out, registered(cudaHostRegisterReadOnly)));
    TRY(fill<<<1, 32>>>(registered(cudaHostRegisterReadOnly)));
    TRY(int *data = registered(0); cudaHostUnregister(data + 25); fill<<<1, 32>>>(data));
    TRY(fill_from<<<1, 32>>>(address_of_table(), 33));
    TRY(fill_from<<<1, 32>>>(address_of_table(), 1 << 24));
    TRY(fill_table<<<1, 32>>>(33));
    TRY(fill_table<<<1, 32>>>(1 << 24));
    TRY(fill_from<<<1, 32>>>(out - (1L << 40), 1L << 40));
}
