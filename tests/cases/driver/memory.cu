// Allocations of each kind, and every form of copy and fill, with the arguments that are refused.
// flags: -lcuda
#include "parts/show.h"

static void show_bytes(CUdeviceptr address, size_t count) {
    unsigned char bytes[64];
    cuMemcpyDtoH(bytes, address, count);
    for (size_t i = 0; i < count; i++) printf(" %02x", bytes[i]);
    printf("\n");
}

static void allocations() {
    CUdeviceptr memory, base;
    size_t pitch, size;
    unsigned flags;
    void *host;
    static char own[8192];
    SHOW(cuMemAlloc(nullptr, 4));
    SHOW(cuMemAlloc(&memory, size_t(1) << 50));
    SHOW(cuMemFree(0));
    cuMemAlloc(&memory, 100);
    SHOW(cuMemFree(memory + 4));
    SHOW(cuMemFreeHost((void *)memory));
    SHOW(cuMemGetAddressRange(&base, &size, memory + 99)), VALUE(size);
    SHOW(cuMemGetAddressRange(&base, &size, memory + 100));
    SHOW(cuMemGetAddressRange(&base, &size, (CUdeviceptr)own));
    SHOW(cuMemGetAddressRange(nullptr, nullptr, memory));
    SHOW(cuMemHostGetDevicePointer(&base, (void *)memory, 0));
    SHOW(cuMemFree(memory));
    SHOW(cuMemFree(memory));
    SHOW(cuMemAllocPitch(&memory, &pitch, 100, 3, 3));
    SHOW(cuMemAllocPitch(&memory, &pitch, 100, 3, 1));
    SHOW(cuMemAllocPitch(&memory, &pitch, 100, 3, 32));
    SHOW(cuMemAllocPitch(&memory, &pitch, 0, 3, 4));
    SHOW(cuMemAllocPitch(&memory, &pitch, 100, 0, 4));
    SHOW(cuMemAllocPitch(&memory, &pitch, 600, 3, 16)), VALUE(pitch);
    cuMemFree(memory);
    SHOW(cuMemAllocManaged(&memory, 0, CU_MEM_ATTACH_GLOBAL));
    SHOW(cuMemAllocManaged(&memory, 4, CU_MEM_ATTACH_SINGLE));
    SHOW(cuMemAllocManaged(&memory, 4096, CU_MEM_ATTACH_HOST));
    SHOW(cuMemAdvise(memory, 4096, CU_MEM_ADVISE_SET_READ_MOSTLY, {CU_MEM_LOCATION_TYPE_DEVICE, 0}));
    SHOW(cuMemPrefetchAsync(memory, 4096, {CU_MEM_LOCATION_TYPE_DEVICE, 99}, 0, nullptr));
    SHOW(cuMemPrefetchAsync(memory, 4096, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, 0, nullptr));
    SHOW(cuMemRangeGetAttribute(&flags, 4, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, memory, 4096)), VALUE(flags);
    SHOW(cuMemHostGetDevicePointer(&base, (void *)memory, 0));
    SHOW(cuMemFree(memory));
    SHOW(cuMemAllocHost(&host, 0));
    SHOW(cuMemHostAlloc(&host, 0, 0));
    SHOW(cuMemHostAlloc(&host, 4, 8));
    SHOW(cuMemHostAlloc(&host, 40, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_WRITECOMBINED));
    SHOW(cuMemHostGetFlags(&flags, host)), VALUE(flags);
    SHOW(cuMemHostGetDevicePointer(&base, host, 0)), VALUE(base == (CUdeviceptr)host);
    SHOW(cuMemGetAddressRange(&base, &size, base + 1)), VALUE(size);
    SHOW(cuMemFree(base));
    SHOW(cuMemFreeHost(host));
    SHOW(cuMemFreeHost(nullptr));
    SHOW(cuMemHostRegister(own, 0, 0));
    SHOW(cuMemHostRegister(own, sizeof own, CU_MEMHOSTREGISTER_DEVICEMAP));
    SHOW(cuMemHostRegister(own, sizeof own, 0));
    SHOW(cuMemHostUnregister(own));
    SHOW(cuMemHostUnregister(own));

    CUmemoryPool pool, usual, found;
    CUmemPoolProps kind = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    cuuint64_t used;
    SHOW(cuMemAllocAsync(&memory, 0, nullptr)), VALUE(memory);
    SHOW(cuMemFreeAsync(0, nullptr));
    SHOW(cuDeviceGetDefaultMemPool(&usual, 99));
    SHOW(cuDeviceGetDefaultMemPool(&usual, 0));
    SHOW(cuMemPoolCreate(&pool, &kind));
    SHOW(cuMemGetDefaultMemPool(&found, &kind.location, kind.allocType)), VALUE(found == usual);
    SHOW(cuMemSetMemPool(&kind.location, kind.allocType, pool));
    SHOW(cuMemGetMemPool(&found, &kind.location, kind.allocType)), VALUE(found == pool);
    SHOW(cuMemAllocAsync(&memory, 1000, nullptr));
    SHOW(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used)), VALUE(used);
    SHOW(cuMemFreeAsync(memory, nullptr));
    SHOW(cuMemPoolDestroy(usual));
    SHOW(cuMemPoolDestroy(pool));
}

static void copies() {
    CUdeviceptr a, b;
    unsigned char host[64], back[64] = {};
    for (int i = 0; i < 64; i++) host[i] = i;
    cuMemAlloc(&a, 64), cuMemAlloc(&b, 64);
    SHOW(cuMemcpyHtoD(a, host, 64));
    SHOW(cuMemcpyHtoD(a + 1, host, 64));
    SHOW(cuMemcpyHtoD(0, nullptr, 0));
    SHOW(cuMemcpyHtoD(a, nullptr, 4));
    SHOW(cuMemcpyHtoD((CUdeviceptr)back, host, 4));
    SHOW(cuMemcpyHtoD(b, (void *)a, 4));
    SHOW(cuMemcpyDtoH(back, (CUdeviceptr)host, 4));
    SHOW(cuMemcpyDtoD(b, (CUdeviceptr)host, 4));
    SHOW(cuMemcpy((CUdeviceptr)back, (CUdeviceptr)host, 4));
    SHOW(cuMemcpyAsync(b, a, 64, nullptr));
    SHOW(cuMemsetD8(b + 1, 0xaa, 2));
    SHOW(cuMemsetD16(b + 4, 0xbbcc, 2));
    SHOW(cuMemsetD32Async(b + 12, 0x11223344, 1, nullptr));
    show_bytes(b, 20);
    SHOW(cuMemsetD16(b + 1, 0, 2));
    SHOW(cuMemsetD32(b + 2, 0, 2));
    SHOW(cuMemsetD32(b, 0, 17));
    SHOW(cuMemsetD32(1, 0, 0));
    SHOW(cuMemsetD8((CUdeviceptr)back, 0, 4));
    SHOW(cuMemsetD2D8(b, 8, 0xee, 3, 2));
    SHOW(cuMemsetD2D16Async(b + 4, 8, 0x1234, 1, 3, nullptr));
    show_bytes(b, 24);
    SHOW(cuMemsetD2D8(b, 2, 0, 3, 2));
    SHOW(cuMemsetD2D8(b, 2, 0, 3, 1));
    SHOW(cuMemsetD2D32(b, 10, 0, 2, 2));
    SHOW(cuMemsetD2D32(b, 10, 0, 2, 1));

    CUDA_MEMCPY2D plane = {}, changed;
    plane.srcMemoryType = CU_MEMORYTYPE_HOST, plane.srcHost = host, plane.srcPitch = 8;
    plane.srcXInBytes = 2, plane.srcY = 1;
    plane.dstMemoryType = CU_MEMORYTYPE_DEVICE, plane.dstDevice = b, plane.dstPitch = 5, plane.dstY = 2;
    plane.WidthInBytes = 3, plane.Height = 2;
    cuMemsetD8(b, 0, 64);
    SHOW(cuMemcpy2D(&plane));
    show_bytes(b, 24);
#define WITH(base, change, call) (changed = base, printf("%s: ", #change), changed.change, SHOW(call(&changed)))
    WITH(plane, dstPitch = 2, cuMemcpy2D);
    WITH(plane, dstPitch = 0, cuMemcpy2D);
    WITH(plane, srcXInBytes = 6, cuMemcpy2D);
    WITH(plane, dstY = 12, cuMemcpy2D);
    WITH(plane, Height = 0, cuMemcpy2D);
    WITH(plane, srcMemoryType = CUmemorytype(0), cuMemcpy2D);
    WITH(plane, srcMemoryType = CU_MEMORYTYPE_UNIFIED, cuMemcpy2D);
    WITH(plane, srcMemoryType = CU_MEMORYTYPE_ARRAY, cuMemcpy2D);
    plane.srcMemoryType = CU_MEMORYTYPE_UNIFIED, plane.srcDevice = a;
    WITH(plane, dstY = 0, cuMemcpy2DUnaligned);
    show_bytes(b, 10);
    plane.Height = 1, plane.srcY = plane.dstY = 0;
    WITH(plane, dstPitch = 2, cuMemcpy2D);
    WITH(plane, dstPitch = 0, cuMemcpy2D);
    WITH(plane, srcPitch = 0, cuMemcpy2D);
    SHOW(cuMemcpy2D(nullptr));
    {
        CUDA_MEMCPY3D box = {}, changed;
        box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
        box.srcDevice = a, box.srcPitch = 4, box.srcHeight = 4, box.srcXInBytes = box.srcY = box.srcZ = 1;
        box.dstDevice = b, box.dstPitch = 2, box.dstHeight = 2;
        box.WidthInBytes = box.Height = box.Depth = 2;
        SHOW(cuMemcpy3D(&box));
        show_bytes(b, 8);
        WITH(box, srcZ = 3, cuMemcpy3D);
        WITH(box, srcY = 3, cuMemcpy3D);
        WITH(box, dstHeight = 1, cuMemcpy3D);
        WITH(box, dstHeight = 0, cuMemcpy3D);
        WITH(box, dstPitch = 0, cuMemcpy3D);
        WITH(box, srcLOD = 1, cuMemcpy3D);
        WITH(box, reserved0 = host, cuMemcpy3D);
        WITH(box, Depth = 0, cuMemcpy3D);
        box.Depth = 1;
        WITH(box, dstHeight = 1, cuMemcpy3D);
        WITH(box, dstHeight = 0, cuMemcpy3D);
    }

    CUstream stream;
    CUdeviceptr to[] = {b, b + 4}, from[] = {a + 32, a + 48};
    size_t sizes[] = {4, 2}, first = 0;
    CUmemcpyAttributes order = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
    cuStreamCreate(&stream, 0);
    SHOW(cuMemcpyBatchAsync(to, from, sizes, 2, &order, &first, 1, stream));
    show_bytes(b, 6);
    SHOW(cudaGetLastError());
    cuMemFree(a), cuMemFree(b);
}

int main() {
    start();
    allocations();
    copies();
}
