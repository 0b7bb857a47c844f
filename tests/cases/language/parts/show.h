#include <cstdio>
#include <vector>

// Gives `launch` so many zeros on the device, and prints some of what it leaves there and a hash of all.
template <class Launch> void show(const char* name, int count, Launch launch) {
    unsigned* out;
    cudaMalloc(&out, count * sizeof *out);
    cudaMemset(out, 0, count * sizeof *out);
    launch(out);
    std::vector<unsigned> values(count);
    cudaError_t error = cudaMemcpy(values.data(), out, count * sizeof *out, cudaMemcpyDeviceToHost);
    unsigned long long hash = 0;
    for (unsigned x : values) hash = (hash ^ hash >> 29 ^ x) * 0x9e3779b97f4a7c15 + 1;
    printf("%s: %u %u %u ... hash %016llx, %s\n", name, values[0], values[1], values[2], hash, cudaGetErrorName(error));
    cudaFree(out);
}

__device__ inline unsigned own_place() {
    return (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
