// Device flags, cache settings, limits, bus names, and peer calls that name the device itself.
#include <cstdio>
#include <initializer_list>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__global__ void allocate() { free(malloc(16)); }
__global__ void speak() { printf("spoken\n"); }

int main() {
    unsigned flags = 99;
    int value = -1, least = 9, greatest = 9;
    size_t limit = 0;
    SHOW(cudaGetDeviceFlags(&flags));
    printf("flags %u\n", flags);
    for (unsigned wanted : {4u, 3u, 0x100u, 0x18u, 1u, 0x20u, 0u}) {
        SHOW(cudaSetDeviceFlags(wanted));
        cudaFree(nullptr);
        cudaGetDeviceFlags(&flags);
        printf("wanted %u, flags %u\n", wanted, flags);
    }
    SHOW(cudaInitDevice(0, 0, 0));
    SHOW(cudaInitDevice(0, 0, 2));
    SHOW(cudaInitDevice(99, 0, 0));
    cudaFuncCache cache;
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SHOW(cudaDeviceSetCacheConfig((cudaFuncCache)9));
    SHOW(cudaDeviceGetCacheConfig(&cache));
    cudaSharedMemConfig banks;
    SHOW(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    SHOW(cudaDeviceGetSharedMemConfig(&banks));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    SHOW(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
    printf("cache %d, banks %d, priorities %d to %d\n", (int)cache, (int)banks, least, greatest);

    char bus[32];
    SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    SHOW(cudaDeviceGetByPCIBusId(&value, bus));
    printf("device %d\n", value);
    SHOW(cudaDeviceGetByPCIBusId(&value, "7fff:ee:1f.0"));
    SHOW(cudaDeviceGetByPCIBusId(&value, "nonsense"));
    cudaDeviceProp wanted = {};
    wanted.major = 5;
    SHOW(cudaChooseDevice(&value, &wanted));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    printf("own peer %d\n", value);
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 99));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(99, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
    SHOW(cudaGetDevice(nullptr));
    SHOW(cudaGetDeviceCount(nullptr));

    for (int which = 0; which < 6; which++) {
        limit = 7;
        cudaError_t status = cudaDeviceGetLimit(&limit, (cudaLimit)which);
        printf("limit %d: %zu %s\n", which, limit, cudaGetErrorName(status));
    }
    SHOW(cudaDeviceSetLimit((cudaLimit)99, 1));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4001));
    cudaDeviceGetLimit(&limit, cudaLimitStackSize);
    printf("stack %zu\n", limit);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    allocate<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
}
