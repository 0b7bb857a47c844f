// Memory is mapped 2 MB at a time. Within that, strays get by and a freed buffer keeps its contents.
#include "parts/apart.h"

const long MB = 1 << 20;

__global__ void touch(char *data, long at) { data[at] = 1; }

char *pooled(size_t bytes)
{
    char *memory;
    cudaMallocAsync(&memory, bytes, 0);
    return memory;
}

char *pinned(size_t bytes)
{
    char *memory;
    cudaMallocHost(&memory, bytes);
    return memory;
}

char *managed(size_t bytes)
{
    char *memory;
    cudaMallocManaged(&memory, bytes);
    return memory;
}

cudaError_t free_async(void *memory) { return cudaFreeAsync(memory, 0); }

void reuse(char *(*allocate)(size_t), cudaError_t (*release)(void *), size_t first_bytes, size_t second_bytes)
{
    char *first = allocate(first_bytes);
    cudaMemset(first, 7, first_bytes);
    cudaStreamSynchronize(0);
    release(first);
    printf("%d ", fetch(allocate(second_bytes) + 100));
}

#define TRY(...) apart(#__VA_ARGS__, [] { __VA_ARGS__; })

int main()
{
    TRY(touch<<<1, 1>>>(on_device(400), 2 * MB - 1));
    TRY(touch<<<1, 1>>>(on_device(400), -4));
    TRY(touch<<<1, 1>>>(on_device(3 * MB), 4 * MB - 1));
    TRY(touch<<<1, 1>>>(on_device(4 * MB), 4 * MB));
    TRY(touch<<<1, 1>>>(on_device(4 * MB), -4096));
    TRY(touch<<<1, 1>>>(on_device(4 * MB), 4 * (long)(unsigned)-1));
    TRY(char *first = on_device(4 * MB); on_device(4 * MB); touch<<<1, 1>>>(first, 4 * MB));
    TRY(touch<<<1, 1>>>(pinned(400), 4096));
    TRY(touch<<<1, 1>>>(managed(400), 2 * MB));
    TRY(on_device(4); char *data = on_device(400); cudaFree(data); touch<<<1, 1>>>(data, 0));
    TRY(char *data = on_device(64 * MB); cudaFree(data); touch<<<1, 1>>>(data, 32 * MB));
    TRY(char *data = pooled(8 * MB); free_async(data); touch<<<1, 1>>>(data, 0));
    TRY(char *data = pooled(8 * MB); free_async(data); cudaDeviceSynchronize(); touch<<<1, 1>>>(data, 0));
    TRY(reuse(on_device, cudaFree, 400, 400));
    TRY(on_device(4); reuse(on_device, cudaFree, 40000, 400));
    TRY(on_device(4); reuse(on_device, cudaFree, 3 * MB / 2, 3 * MB / 2));
    TRY(on_device(4); reuse(on_device, cudaFree, 8 * MB, 8 * MB));
    TRY(reuse(pooled, free_async, 400, 400));
    TRY(reuse(pooled, free_async, 8 * MB, 6 * MB));
    TRY(pinned(4); reuse(pinned, cudaFreeHost, 400, 400));
    TRY(managed(4); reuse(managed, cudaFree, 400, 400));
}
