// Occupancy of kernels that need few registers, by block size and shared memory.
// engines: simd fiber
#include <cstdio>
#include <initializer_list>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__global__ void plain(int *out) { out[threadIdx.x] = 1; }
__global__ void __launch_bounds__(200) bounded(int *out) { out[threadIdx.x] = 1; }
__global__ void tiled(int *out) {
    __shared__ int tile[3000];
    tile[threadIdx.x] = out[0];
    __syncthreads();
    out[threadIdx.x] = tile[out[1]];
}

void survey(const char *name, void (*kernel)(int *)) {
    printf("%s\n", name);
    for (int threads : {0, 1, 33, 96, 200, 256, 700, 1024, 1025}) {
        printf("%5d threads:", threads);
        for (size_t shared : {0, 1, 6272, 6273, 20000, 37152, 49152, 49153, 100000, 220000, 240000}) {
            int blocks = -1;
            cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
            status ? printf(" e%d", (int)status) : printf(" %d", blocks);
        }
        printf("\n");
    }
    for (size_t shared : {0, 30000, 60000})
        for (int limit : {0, 100, 640}) {
            int grid = -1, block = -1;
            cudaError_t status = cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel, shared, limit);
            printf("best with %zu bytes, limit %d: %d x %d, e%d\n", shared, limit, grid, block, (int)status);
        }
    int grid = -1, block = -1;
    cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, kernel, [](int threads) { return threads * 150; });
    printf("best with 150 bytes a thread: %d x %d\n", grid, block);
}

int main() {
    survey("plain", plain);
    survey("bounded", bounded);
    survey("tiled", tiled);
    SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 220000));
    survey("plain, opted in", plain);
}
