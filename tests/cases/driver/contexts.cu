// What each context owns and keeps to itself, what goes with it, and which one the runtime uses.
// flags: -lcuda
#include "parts/show.h"
#include <thread>

static CUcontext current() {
    CUcontext context = nullptr;
    cuCtxGetCurrent(&context);
    return context;
}

static int primary_state() {
    unsigned flags = 0;
    int active = 0;
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    return 1000 * active + flags;
}

int main() {
    CUcontext a, b, primary, other;
    CUdeviceptr in_a, in_b, in_primary;
    CUstream stream_a, stream_b;
    CUevent event_a, event_b;
    CUdevice device;
    CUfunc_cache cache;
    unsigned flags = 0, version = 0;
    unsigned long long id_a = 0, id_b = 0;
    size_t size;
    int count;
    float time;
    void *pinned, *pointer;
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cuDeviceGetCount(&count));
    VALUE(current() != nullptr);
    SHOW(cudaGetDevice(&count));
    VALUE(current() != nullptr);

    SHOW(cuCtxCreate(&a, nullptr, 3, 0));
    SHOW(cuCtxCreate(&a, nullptr, 0x100, 0));
    SHOW(cuCtxCreate(&a, nullptr, 0, 99));
    SHOW(cuCtxCreate(nullptr, nullptr, 0, 0));
    SHOW(cuCtxCreate(&a, nullptr, CU_CTX_SCHED_YIELD | CU_CTX_MAP_HOST, 0));
    cuCtxGetFlags(&flags), VALUE(flags);
    SHOW(cuCtxSetFlags(CU_CTX_SYNC_MEMOPS));
    cuCtxGetFlags(&flags), VALUE(flags);
    SHOW(cuCtxSetFlags(CU_CTX_SCHED_SPIN));
    cuCtxGetFlags(&flags), VALUE(flags);
    SHOW(cuCtxSetFlags(0x100));
    SHOW(cuCtxGetApiVersion(nullptr, &version)), VALUE(version);
    SHOW(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4096));
    SHOW(cuCtxSetLimit(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 4));
    SHOW(cuCtxGetLimit(&size, (CUlimit)99));
    SHOW(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1));
    cuMemAlloc(&in_a, 64);
    cuMemAllocHost(&pinned, 64);
    cuStreamCreate(&stream_a, 0);
    cuEventCreate(&event_a, 0);
    cuEventRecord(event_a, stream_a);
    cuCtxGetId(nullptr, &id_a);

    CUctxCreateParams plain = {};
    SHOW(cuCtxCreate(&b, &plain, 0, 0));
    cuCtxGetFlags(&flags), VALUE(flags);
    cudaGetDeviceFlags(&flags), VALUE(flags);
    cuCtxGetId(b, &id_b), VALUE(id_b > id_a);
    cuCtxGetLimit(&size, CU_LIMIT_STACK_SIZE), VALUE(size);
    cuCtxGetCacheConfig(&cache), VALUE(cache);
    cuMemAlloc(&in_b, 64);
    cuStreamCreate(&stream_b, 0);
    cuEventCreate(&event_b, 0);
    cuStreamGetCtx(stream_a, &other), VALUE(other == a);
    cuStreamGetCtx(nullptr, &other), VALUE(other == b);
    SHOW(cuMemsetD32(in_a, 5, 16));
    SHOW(cuMemcpyPeer(in_b, b, in_a, a, 64));
    SHOW(cuMemcpyPeer(in_b, nullptr, in_a, a, 64));
    VALUE(word_at(in_b));
    SHOW(cuMemsetD32Async(in_a, 6, 16, stream_a));
    SHOW(cuEventRecord(event_a, stream_b));
    SHOW(cuEventRecord(event_a, stream_a));
    SHOW(cuEventRecord(event_b, stream_b));
    SHOW(cuStreamWaitEvent(stream_b, event_a, 0));
    SHOW(cuStreamSynchronize(stream_a));
    SHOW(cuStreamSynchronize(stream_b));
    SHOW(cuEventElapsedTime(&time, event_a, event_b));
    SHOW(cuCtxEnablePeerAccess(b, 0));
    SHOW(cuCtxEnablePeerAccess(a, 1));
    SHOW(cuCtxDisablePeerAccess(a));
    SHOW(cuCtxSynchronize_v2(a));
    SHOW(cuCtxGetDevice_v2(&device, a));

    // With none current, a handle still knows its own.
    cuCtxPopCurrent(nullptr), cuCtxPopCurrent(nullptr);
    SHOW(cuCtxSetCurrent(nullptr));
    SHOW(cuCtxGetDevice(&device));
    SHOW(cuStreamSynchronize(stream_a));
    SHOW(cuStreamSynchronize(nullptr));
    SHOW(cuStreamGetFlags(stream_a, &flags));
    SHOW(cuEventRecord(event_a, stream_a));
    SHOW(cuEventSynchronize(event_a));
    SHOW(cuMemsetD32Async(in_a, 6, 16, stream_a));
    SHOW(cuMemcpyDtoDAsync(in_b, in_a, 16, stream_a));
    SHOW(cuStreamSynchronize(stream_a));
    SHOW(cuMemcpyDtoH(&flags, in_a, 4));
    SHOW(cuMemGetAddressRange(nullptr, &size, in_a));
    SHOW(cuPointerGetAttribute(&other, CU_POINTER_ATTRIBUTE_CONTEXT, in_a));
    SHOW(cuMemFree(in_b));
    SHOW(cuEventDestroy(event_b));
    SHOW(cuStreamDestroy(stream_b));
    VALUE(current() != nullptr);

    // Setting null pops one.
    cuCtxPushCurrent(a), cuCtxPushCurrent(b), cuCtxPushCurrent(b);
    cuCtxSetCurrent(nullptr), VALUE(current() == b);
    cuMemAlloc(&in_b, 64);
    SHOW(cuCtxDestroy(a));
    VALUE(current() == b);
    SHOW(cuMemsetD32(in_a, 1, 1));
    SHOW(cuMemHostGetFlags(&flags, pinned));
    SHOW(cuMemsetD32(in_b, 1, 1));
    std::thread([&] { SHOW(cuCtxDestroy(b)); }).join();
    VALUE(current() == b);
    SHOW(cuCtxSynchronize());
    SHOW(cuCtxGetDevice(&device));
    SHOW(cudaMalloc(&pointer, 4));
    SHOW(cuCtxPopCurrent(&other));
    SHOW(cuMemAlloc(&in_a, 4));
    SHOW(cuCtxPopCurrent(&other));
    SHOW(cuCtxPopCurrent(&other));

    VALUE(primary_state());
    SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
    SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_MAP_HOST));
    SHOW(cuDevicePrimaryCtxSetFlags(0, 3));
    SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    VALUE(primary_state());
    SHOW(cuDevicePrimaryCtxRetain(&primary, 99));
    SHOW(cuDevicePrimaryCtxRetain(&primary, 0));
    SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_SPIN));
    VALUE(primary_state());
    SHOW(cuCtxDestroy(primary));
    cuCtxSetCurrent(primary);
    cuCtxGetFlags(&flags), VALUE(flags);
    cuMemAlloc(&in_primary, 64);
    cuCtxCreate(&a, nullptr, 0, 0);
    cuMemAlloc(&in_a, 64);
    SHOW(cuDevicePrimaryCtxReset(0));
    VALUE(primary_state());
    SHOW(cuMemsetD32(in_a, 1, 1));
    SHOW(cuMemsetD32(in_primary, 1, 1));
    SHOW(cuCtxDestroy(a));
    SHOW(cuMemAlloc(&in_a, 4));
    SHOW(cuDevicePrimaryCtxRetain(&other, 0)), VALUE(other == primary);
    SHOW(cuMemAlloc(&in_a, 4));
    for (int i = 0; i < 3; i++) SHOW(cuDevicePrimaryCtxRelease(0)), VALUE(primary_state());

    // The runtime holds the primary context once, and revives it.
    SHOW(cudaMalloc(&pointer, 4)), VALUE(primary_state());
    cuDevicePrimaryCtxRetain(&other, 0), cuDevicePrimaryCtxRelease(0), VALUE(primary_state());
    SHOW(cudaDeviceReset()), VALUE(primary_state()), VALUE(current() == primary);
    SHOW(cuMemAlloc(&in_a, 4));
    SHOW(cudaFree(nullptr)), VALUE(primary_state());
    SHOW(cuMemAlloc(&in_a, 4));
    SHOW(cuDevicePrimaryCtxRelease(0)), VALUE(primary_state());
    SHOW(cuDevicePrimaryCtxRelease(0)), VALUE(primary_state());
    SHOW(cudaFree(nullptr)), VALUE(primary_state());
    std::thread([&] { SHOW(cudaSetDevice(0)), VALUE(current() == primary); }).join();
    cuMemAlloc(&in_primary, 64);
    cuCtxCreate(&a, nullptr, 0, 0);
    cuMemAlloc(&in_a, 64);
    SHOW(cudaDeviceReset()), VALUE(current() == a), VALUE(primary_state());
    SHOW(cuMemsetD32(in_a, 1, 1));
    SHOW(cuCtxAttach(&other, 0)), SHOW(cuCtxDetach(a)), VALUE(current() == a);
    SHOW(cuCtxDetach(a)), VALUE(current() == primary);
    SHOW(cuMemFree(in_primary));
}
