// The dynamic shared memory that leaves room for so many blocks, and occupancy under a carveout.
// engines: simd fiber
#include <cstdio>
#include <initializer_list>

__global__ void plain(int *out) { out[threadIdx.x] = 1; }
__global__ void tiled(int *out) {
    __shared__ int tile[3000];
    tile[threadIdx.x] = out[0];
    __syncthreads();
    out[threadIdx.x] = tile[out[1]];
}

void print_available(void (*kernel)(int *), int threads) {
    for (int blocks : {0, 1, 2, 3, 5, 7, 9, 16, 18, 19, 20, 32, 33}) {
        size_t bytes = 0;
        cudaError_t status = cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, kernel, blocks, threads);
        status ? printf(" e%d", (int)status) : printf(" %zu", bytes);
    }
    printf("\n");
}

int main() {
    for (auto kernel : {plain, tiled}) {
        print_available(kernel, 32);
        print_available(kernel, 256);
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
        print_available(kernel, 32);
    }
    for (int percent : {0, 10, 25, 50, 75, 100}) {
        cudaFuncSetAttribute(plain, cudaFuncAttributePreferredSharedMemoryCarveout, percent);
        printf("carveout %d:", percent);
        for (int shared : {0, 1000, 10000, 40000}) {
            int blocks;
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, plain, 32, shared);
            printf(" %d", blocks);
        }
        printf("\n");
    }
}
