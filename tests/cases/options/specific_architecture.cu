// Of several architectures the device takes its own machine code, and the specific before the general.
// flags: -gencode arch=compute_90a,code=sm_90a -gencode arch=compute_80,code=[sm_80,compute_80] -gencode arch=compute_100,code=sm_100
// engines: simd fiber
#include <cstdio>

#define TEXT(...) #__VA_ARGS__
#define SHOW(macro) printf(#macro " is %s\n", TEXT_OF(macro))
#define TEXT_OF(...) TEXT(__VA_ARGS__)

__global__ void report() {
    SHOW(__CUDA_ARCH__);
    SHOW(__CUDA_ARCH_LIST__);
    SHOW(__CUDA_ARCH_SPECIFIC__);
    SHOW(__CUDA_ARCH_FAMILY_SPECIFIC__);
    SHOW(__CUDA_ARCH_FEAT_SM90_ALL);
}

int main() {
    report<<<1, 1>>>();
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    SHOW(__CUDA_ARCH_LIST__);
    SHOW(__CUDA_ARCH_SPECIFIC__);
}
