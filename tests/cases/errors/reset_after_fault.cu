// A reset does not cure a fault: the device stays unavailable to the process.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__global__ void fail() { __trap(); }

int main() {
    void *memory;
    int count;
    fail<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&memory, 4));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaSetDevice(0));
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&memory, 4));
}
