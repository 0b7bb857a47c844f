// A host function is refused wherever a kernel is wanted, and so are calls from inside a stream's host function.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

void plain() {}
__global__ void kernel(int) {}

void call_cuda(void *) {
    void *memory;
    int device;
    SHOW(cudaMalloc(&memory, 4));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaGetDevice(&device));
    kernel<<<1, 1>>>(0);
    SHOW(cudaGetLastError());
}

int main() {
    cudaFuncAttributes attributes;
    int blocks;
    SHOW(cudaFuncGetAttributes(&attributes, plain));
    SHOW(cudaLaunchKernel(plain, 1, 1, nullptr));
    SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 1));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, plain, 32, 0));
    SHOW(cudaLaunchKernel(kernel, 1, 1, nullptr));
    kernel<<<1, 1>>>(0);
    cudaLaunchHostFunc(0, call_cuda, nullptr);
    SHOW(cudaDeviceSynchronize());
}
