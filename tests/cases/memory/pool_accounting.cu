// A pool's counters through allocation, release and trimming, and the calls that it refuses.
#include <cstdint>
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

void report(const char *when, cudaMemPool_t pool) {
    uint64_t values[4];
    for (int i = 0; i < 4; i++) cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)(i + 5), &values[i]);
    printf("%s: reserved %lu (high %lu), used %lu (high %lu)\n", when, values[0], values[1], values[2], values[3]);
}

int main() {
    cudaMemPoolProps props = {};
    props.allocType = cudaMemAllocationTypePinned;
    props.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t pool, current, unused;
    cudaMemPoolCreate(&pool, &props);
    SHOW(cudaDeviceSetMemPool(0, pool));
    char *small, *large, *plain;
    SHOW(cudaMallocAsync(&small, 100, 0));
    report("small", pool);
    SHOW(cudaMallocAsync(&large, 1 << 20, 0));
    report("both", pool);
    SHOW(cudaFreeAsync(large, 0));
    report("one freed", pool);
    SHOW(cudaFreeAsync(large, 0));
    SHOW(cudaFree(small));
    cudaDeviceSynchronize();
    report("all freed", pool);
    uint64_t zero = 0, most = UINT64_MAX;
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &zero));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &most));
    cudaMallocAsync(&large, 40 << 20, 0);
    cudaFreeAsync(large, 0);
    cudaDeviceSynchronize();
    report("kept", pool);
    SHOW(cudaMemPoolTrimTo(pool, 0));
    report("trimmed", pool);

    int reuse = -1;
    cudaMemAccessFlags access;
    SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &reuse));
    SHOW(cudaMemPoolGetAccess(&access, pool, &props.location));
    printf("reuse %d, access %d\n", reuse, (int)access);
    SHOW(cudaMallocAsync(&small, 0, 0));
    printf("null: %d\n", small == nullptr);
    SHOW(cudaMallocAsync(&small, 1ull << 50, 0));
    SHOW(cudaFreeAsync(nullptr, 0));
    SHOW(cudaFreeAsync(&reuse, 0));
    cudaMalloc(&plain, 64);
    SHOW(cudaFreeAsync(plain, 0));
    cudaMallocAsync(&small, 64, 0);
    SHOW(cudaMemPoolDestroy(pool));
    SHOW(cudaMemsetAsync(small, 1, 64));
    SHOW(cudaFreeAsync(small, 0));
    cudaDeviceGetMemPool(&current, 0);
    cudaDeviceGetDefaultMemPool(&unused, 0);
    printf("back to the default: %d\n", current == unused);
    props.location.id = 99;
    SHOW(cudaMemPoolCreate(&unused, &props));
    props = {};
    SHOW(cudaMemPoolCreate(&unused, &props));
    SHOW(cudaMemPoolDestroy(nullptr));
}
