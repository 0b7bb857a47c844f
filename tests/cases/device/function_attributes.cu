// What a kernel reports of itself, and which settings it takes.
// engines: simd fiber
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

struct Wide {
    double values[3];
};

extern "C" __global__ void mixed(char, Wide, short, int *) {}
__global__ void __launch_bounds__(200) tiled(int *out) {
    __shared__ int tile[3000];
    tile[threadIdx.x] = out[0];
    __syncthreads();
    out[threadIdx.x] = tile[out[1]];
}
void not_a_kernel() {}

void report(const void *kernel) {
    cudaFuncAttributes a;
    const char *name;
    cudaFuncGetAttributes(&a, kernel);
    cudaFuncGetName(&name, kernel);
    printf("%s: shared %zu, dynamic %d, threads %d, versions %d %d, carveout %d\n", name, a.sharedSizeBytes,
           a.maxDynamicSharedSizeBytes, a.maxThreadsPerBlock, a.ptxVersion, a.binaryVersion, a.preferredShmemCarveout);
}

int main() {
    report((void *)mixed);
    report((void *)tiled);
    for (size_t index = 0; index < 5; index++) {
        size_t offset = 99, size = 99;
        cudaError_t status = cudaFuncGetParamInfo((void *)mixed, index, &offset, &size);
        printf("parameter %zu: %zu bytes at %zu, %s\n", index, size, offset, cudaGetErrorName(status));
    }
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448 - 12000));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448 - 11999));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributePreferredSharedMemoryCarveout, -2));
    SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributePreferredSharedMemoryCarveout, 40));
    SHOW(cudaFuncSetAttribute(tiled, (cudaFuncAttribute)0, 1));
    report((void *)tiled);
    SHOW(cudaFuncSetAttribute(mixed, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
    cudaGetLastError();
    mixed<<<1, 1, 101>>>(0, {}, 0, nullptr);
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetCacheConfig(mixed, cudaFuncCachePreferShared));
    SHOW(cudaFuncSetCacheConfig(mixed, (cudaFuncCache)9));

    cudaFuncAttributes a;
    int blocks;
    SHOW(cudaFuncGetAttributes(nullptr, mixed));
    SHOW(cudaFuncGetAttributes(&a, nullptr));
    SHOW(cudaLaunchKernel(nullptr, 1, 1, nullptr, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, mixed, 32, 0, 2));
    SHOW(cudaDeviceReset());
    report((void *)tiled);
}
