// Null outputs, bad flags, zero sizes and the wrong kind of memory, for each allocator.
#include <cstdio>
#include <cstdlib>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ int symbol[4];

int main() {
    char *device, *pinned, *managed, *pointer;
    char *own = (char *)aligned_alloc(4096, 3 * 4096);
    size_t pitch = 7, size;
    unsigned flags = 99;
    cudaMalloc(&device, 1024);
    cudaMallocHost(&pinned, 1024);
    cudaMallocManaged(&managed, 1024);
    SHOW(cudaMallocHost((void **)nullptr, 8));
    SHOW(cudaHostAlloc(&pointer, 8, 0x10));
    SHOW(cudaMallocManaged(&pointer, 0));
    printf("null: %d\n", pointer == nullptr);
    SHOW(cudaMallocManaged(&pointer, 8, cudaMemAttachSingle));
    SHOW(cudaMallocManaged(&pointer, 8, cudaMemAttachHost));
    pointer = own;
    SHOW(cudaMalloc(&pointer, 1ull << 50));
    printf("after a failure, null: %d, unchanged: %d\n", pointer == nullptr, pointer == own);
    SHOW(cudaMallocPitch(&pointer, &pitch, 0, 4));
    printf("null: %d, pitch %zu\n", pointer == nullptr, pitch);
    SHOW(cudaMallocPitch(&pointer, &pitch, 513, 0));
    printf("null: %d, pitch %zu\n", pointer == nullptr, pitch);
    SHOW(cudaMallocPitch(&pointer, nullptr, 4, 4));
    SHOW(cudaMallocPitch(&pointer, &pitch, 1 << 30, 1 << 30));
    SHOW(cudaMemGetInfo(nullptr, &size));
    SHOW(cudaHostGetFlags(&flags, pinned + 8));
    printf("flags %u\n", flags);
    SHOW(cudaHostGetFlags(&flags, device));
    SHOW(cudaHostGetFlags(&flags, own));
    SHOW(cudaHostGetDevicePointer(&pointer, pinned + 8, 0));
    printf("offset %d\n", (int)(pointer - pinned));
    SHOW(cudaHostGetDevicePointer(&pointer, pinned, 1));
    SHOW(cudaHostGetDevicePointer(&pointer, device, 0));
    SHOW(cudaHostGetDevicePointer(&pointer, managed, 0));
    SHOW(cudaHostRegister(nullptr, 8, 0));
    SHOW(cudaHostRegister(own, 0, 0));
    SHOW(cudaHostRegister(own, 8, 0x100));
    SHOW(cudaHostRegister(pinned, 8, 0));
    SHOW(cudaHostRegister(device, 8, 0));
    SHOW(cudaHostRegister(own + 100, 5000, 0));
    SHOW(cudaHostRegister(own + 200, 8, 0));
    SHOW(cudaHostGetFlags(&flags, own + 100));
    printf("flags %u\n", flags);
    SHOW(cudaMemcpy(device, own + 5000, 200, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, pinned + 1000, 25, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(managed + 1000, own, 25, cudaMemcpyDefault));
    SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, own, 0, (cudaMemcpyKind)7));
    SHOW(cudaHostUnregister(own + 101));
    SHOW(cudaHostUnregister(pinned));
    SHOW(cudaHostUnregister(nullptr));
    SHOW(cudaFreeHost(own + 100));
    SHOW(cudaFree(own + 100));
    SHOW(cudaHostUnregister(own + 100));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(managed));
    SHOW(cudaFreeHost(pinned + 8));
    SHOW(cudaGetSymbolAddress(nullptr, own));
    SHOW(cudaGetSymbolSize(&size, (const void *)nullptr));
    SHOW(cudaMemcpyToSymbol(symbol, own, 0, 100));
    SHOW(cudaMemcpyToSymbol(own, own, 0));
    SHOW(cudaMemcpyToSymbol(symbol[1], own, 4));
    SHOW(cudaMemcpyFromSymbol(own, symbol, 4, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyFromSymbol(own, symbol, 4, 0, cudaMemcpyDefault));
    cudaGetSymbolAddress((void **)&pointer, symbol);
    SHOW(cudaMemset(pointer, 0, 17));
    SHOW(cudaFree(pointer));
    cudaPointerAttributes attributes;
    SHOW(cudaPointerGetAttributes(nullptr, device));
    SHOW(cudaPointerGetAttributes(&attributes, nullptr));
    SHOW(cudaPointerGetAttributes(&attributes, own));
    printf("device %d, null on device %d, same on host %d\n", attributes.device, !attributes.devicePointer,
           attributes.hostPointer == own);
    SHOW(cudaMemcpyPeer(device, 0, device + 512, 0, 8));
    SHOW(cudaMemcpyPeer(device, 0, device + 512, 99, 8));
}
