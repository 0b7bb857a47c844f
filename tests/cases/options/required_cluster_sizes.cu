// The cluster size that a kernel's attributes require must be whole, divide the grid, and agree with the launch's.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__global__ void idle() {}

cudaError_t launch(unsigned blocks, unsigned cluster) {
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {cluster, 1, 1};
    cudaLaunchConfig_t config = {dim3(blocks), dim3(1), 0, 0, &attribute, cluster != 0};
    return cudaLaunchKernelEx(&config, idle);
}

int main() {
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeRequiredClusterWidth, 2));
    SHOW(launch(4, 0));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeRequiredClusterHeight, 1));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeRequiredClusterDepth, 1));
    SHOW(launch(3, 0));
    SHOW(launch(4, 1));
    SHOW(launch(4, 4));
    SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeRequiredClusterWidth, 1));
    SHOW(launch(4, 0));
    SHOW(launch(4, 1));
    SHOW(launch(4, 2));
}
