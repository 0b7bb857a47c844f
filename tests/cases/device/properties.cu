// The properties that programs size their work by, and the attributes that mirror them.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

#define FIELD(name) printf("%s %lld\n", #name, (long long)p.name)
#define ATTRIBUTE(name) value = -1, cudaDeviceGetAttribute(&value, name, 0), printf("%s %d\n", #name, value)

int main() {
    cudaDeviceProp p;
    int value;
    SHOW(cudaGetDeviceProperties(&p, 0));
    FIELD(major), FIELD(minor), FIELD(multiProcessorCount), FIELD(warpSize), FIELD(maxThreadsPerBlock);
    FIELD(maxThreadsPerMultiProcessor), FIELD(maxBlocksPerMultiProcessor), FIELD(regsPerBlock);
    FIELD(regsPerMultiprocessor), FIELD(sharedMemPerBlock), FIELD(sharedMemPerBlockOptin);
    FIELD(sharedMemPerMultiprocessor), FIELD(reservedSharedMemPerBlock), FIELD(totalConstMem), FIELD(memPitch);
    for (int i = 0; i < 3; i++) FIELD(maxThreadsDim[i]), FIELD(maxGridSize[i]), FIELD(maxTexture3D[i]);
    for (int i = 0; i < 3; i++) FIELD(maxTexture2DLinear[i]), FIELD(maxTexture2DLayered[i]), FIELD(maxSurface3D[i]);
    FIELD(textureAlignment), FIELD(texturePitchAlignment), FIELD(surfaceAlignment), FIELD(maxTexture1D);
    FIELD(integrated), FIELD(canMapHostMemory), FIELD(concurrentKernels), FIELD(unifiedAddressing);
    FIELD(managedMemory), FIELD(concurrentManagedAccess), FIELD(cooperativeLaunch), FIELD(memoryPoolsSupported);
    FIELD(streamPrioritiesSupported), FIELD(hostRegisterSupported), FIELD(unifiedFunctionPointers);
    FIELD(accessPolicyMaxWindowSize);
    ATTRIBUTE(cudaDevAttrComputeCapabilityMajor), ATTRIBUTE(cudaDevAttrComputeMode), ATTRIBUTE(cudaDevAttrClockRate);
    ATTRIBUTE(cudaDevAttrGpuOverlap), ATTRIBUTE(cudaDevAttrKernelExecTimeout);
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)1000, 0));
    SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    SHOW(cudaRuntimeGetVersion(&value));
    printf("runtime %d\n", value);
}
