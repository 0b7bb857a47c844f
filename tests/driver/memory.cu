// The uses of memory that tests/driver/memory.py tries; the argument names one. It prints the device's last error.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/resource.h>
#include <vector>

constexpr size_t mib = 1 << 20;

__device__ int table[64];

__global__ void fill(int *data)
{
    data[threadIdx.x] = 7; // fills
}

__global__ void rotate(int *data)
{
    extern __shared__ int tile[];
    tile[threadIdx.x] = data[threadIdx.x]; // shares
    __syncthreads();
    data[threadIdx.x] = tile[(threadIdx.x + 1) % blockDim.x];
}

static int *on_device(size_t bytes)
{
    int *data = nullptr;
    cudaMalloc(&data, bytes);
    return data;
}

static void use_pageable()
{
    int has_hmm, *data = static_cast<int *>(calloc(64, sizeof(int)));
    cudaDeviceGetAttribute(&has_hmm, cudaDevAttrPageableMemoryAccess, 0);
    cudaError_t prefetched = cudaMemPrefetchAsync(data, 64, {cudaMemLocationTypeDevice, 0}, 0);
    fill<<<1, 64>>>(data);
    cudaDeviceSynchronize();
    printf("%d %d %d ", has_hmm, prefetched, data[63]);
}

static void use_peer(const char *memory, const char *permission)
{
    cudaMemPool_t pool;
    int *data;
    cudaSetDevice(1);
    cudaDeviceGetDefaultMemPool(&pool, 1);
    if (strcmp(memory, "pooled") == 0)
        cudaMallocAsync(&data, 256, nullptr);
    else if (strcmp(memory, "managed") == 0)
        cudaMallocManaged(&data, 256);
    else
        data = on_device(256);
    cudaDeviceSynchronize();
    cudaSetDevice(0);
    cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
    if (strcmp(permission, "pool") == 0)
        cudaMemPoolSetAccess(pool, &access, 1);
    if (strcmp(permission, "peer") == 0 || strcmp(permission, "withdrawn") == 0)
        cudaDeviceEnablePeerAccess(1, 0);
    if (strcmp(permission, "withdrawn") == 0) {
        fill<<<1, 64>>>(data);
        printf("%s ", cudaGetErrorName(cudaDeviceSynchronize()));
        cudaDeviceDisablePeerAccess(1);
    }
    fill<<<1, 64>>>(data);
}

static void print_whether_small()
{
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%s ", usage.ru_maxrss < 200 * 1024 ? "small" : "large");
}

static void leave_untouched()
{
    void *memory;
    for (int i = 0; i < 1000; i++)
        if (cudaMalloc(&memory, mib) || cudaMallocManaged(&memory, mib))
            exit(1);
    print_whether_small();
}

static void grow_in_pool()
{
    for (size_t bytes = mib; bytes < 32 * mib; bytes += mib / 2) {
        void *memory;
        cudaMallocAsync(&memory, bytes, nullptr);
        cudaMemsetAsync(memory, 1, bytes);
        cudaFreeAsync(memory, nullptr);
        while (cudaStreamQuery(nullptr) == cudaErrorNotReady)
            continue;
    }
    print_whether_small();
}

// With every other one freed there are as many holes as allocations.
static void churn()
{
    std::vector<int *> buffers(400000);
    for (int *&buffer : buffers)
        buffer = on_device(4);
    for (size_t i = 0; i < buffers.size(); i += 2)
        cudaFree(buffers[i]);
    for (size_t i = 0; i < buffers.size(); i += 2)
        buffers[i] = on_device(600);
    fill<<<1, 64>>>(buffers[0]);
}

static void work_well(size_t bytes)
{
    int *data = on_device(bytes), last = 0;
    fill<<<1, 64>>>(data + bytes / sizeof *data - 64);
    rotate<<<1, 64, 256>>>(data + bytes / sizeof *data - 64);
    cudaMemcpy(&last, data + bytes / sizeof *data - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(data);
    printf("%d ", last);
}

int main(int, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    if (is("pageable"))
        use_pageable();
    if (is("peer"))
        use_peer(argv[2], argv[3]);
    if (is("untouched"))
        leave_untouched();
    if (is("pool"))
        grow_in_pool();
    if (is("churn"))
        churn();
    if (is("well"))
        work_well(atoi(argv[2]) * mib);
    if (is("symbol"))
        fill<<<1, 64>>>(table);
    if (is("overrun"))
        fill<<<1, 64>>>(on_device(4 * mib) + mib);
    if (is("misaligned"))
        fill<<<1, 64>>>(reinterpret_cast<int *>(reinterpret_cast<char *>(on_device(512)) + 1));
    if (is("shared"))
        rotate<<<1, 64, 64>>>(on_device(256));
    if (is("host"))
        printf("%d\n", *on_device(4)); // reads
    if (is("host_bug"))
        cudaMemcpy(malloc(200), on_device(256), 256, cudaMemcpyDeviceToHost);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
