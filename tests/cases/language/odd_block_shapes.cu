// Indices in 3-D grids of odd-shaped blocks, __launch_bounds__, and __CUDA_ARCH__ in a host-device function.
// engines: simd fiber
#include <cstdio>
#include <vector>

__host__ __device__ int architecture() {
#ifdef __CUDA_ARCH__
    return __CUDA_ARCH__;
#else
    return -1;
#endif
}

__device__ __noinline__ int flat_index() {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return block * blockDim.x * blockDim.y * blockDim.z + thread;
}

__global__ void __launch_bounds__(128, 2) stamp(long long* out) {
    uint3 t = threadIdx;
    dim3 b = blockIdx;
    out[flat_index()] += (((b.z * 10 + b.y) * 10 + b.x) * 100ll + t.z) * 10000 + t.y * 100 + t.x + 1;
}

__global__ void constants(long long* out) {
    out[0] = architecture();
    out[1] = warpSize;
    out[2] = threadIdx.x - 1;  // The index is unsigned.
}

template <class T> static T* upload(const std::vector<T>& host) {
    T* device;
    cudaMalloc(&device, host.size() * sizeof(T));
    cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

template <class T> static void show(const char* name, const T* device, int count, int shown = 8) {
    std::vector<T> v(count);
    cudaMemcpy(v.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
    unsigned long long hash = 0;
    for (T x : v) hash = (hash ^ hash >> 29 ^ (long long)x) * 0x9e3779b97f4a7c15 + 1;
    printf("%s:", name);
    for (int i = 0; i < count && i < shown; i++) printf(" %lld", (long long)v[i]);
    printf(count > shown ? " ... hash %016llx\n" : "\n", hash);
}

int main() {
    const dim3 grids[] = {{3, 2, 4}, {1, 1, 5}, {2, 3, 1}, {1, 7, 1}};
    const dim3 blocks[] = {{7, 5, 3}, {1, 1, 64}, {33, 3, 1}, {1, 37, 2}};
    for (int i = 0; i < 4; i++) {
        dim3 g = grids[i], b = blocks[i];
        int n = g.x * g.y * g.z * b.x * b.y * b.z;
        auto* out = upload(std::vector<long long>(n + 2));
        stamp<<<g, b>>>(out);
        show("all", out, n);
        show("end and beyond", out + n - 3, 5);
    }
    auto* out = upload(std::vector<long long>(3));
    constants<<<1, 1>>>(out);
    show("constants", out, 3);
    printf("host architecture: %d\n", architecture());
    printf("last error: %s\n", cudaGetErrorName(cudaGetLastError()));
    printf("synchronize: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
