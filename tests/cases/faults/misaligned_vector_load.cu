// A float4 load from an address that is not a multiple of 16 stops the device with a sticky error.
// engines: simd fiber
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__global__ void copy(float4 *to, const float *from, int shift) { *to = *(const float4 *)(from + shift); }

int main() {
    float *data;
    cudaMalloc(&data, 1024);
    cudaMemset(data, 0, 1024);
    copy<<<1, 1>>>((float4 *)(data + 64), data, 4);
    SHOW(cudaDeviceSynchronize());
    copy<<<1, 1>>>((float4 *)(data + 64), data, 1);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMemset(data, 0, 4));
}
