// Which calls report a sticky error, and which go on working.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ int symbol;
__global__ void fail() { __trap(); }
void announce(void *) { printf("host function ran\n"); }
void callback(cudaStream_t, cudaError_t status, void *seen) { *(cudaError_t *)seen = status; }

int main() {
    void *device, *pinned, *more;
    cudaMalloc(&device, 64);
    cudaMallocHost(&pinned, 64);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaEvent_t event, fresh;
    cudaEventCreate(&event);
    cudaEventCreate(&fresh);
    cudaEventRecord(event);
    fail<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());

    int value;
    unsigned flags;
    size_t size, total;
    float ms;
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    cudaPointerAttributes place;
    cudaGraph_t graph;
    cudaMemPool_t pool;
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SHOW(cudaMemGetInfo(&size, &total));
    SHOW(cudaPointerGetAttributes(&place, device));
    SHOW(cudaFuncGetAttributes(&attributes, fail));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, fail, 32, 0));
    SHOW(cudaGetSymbolAddress(&more, symbol));
    SHOW(cudaMallocHost(&more, 64));
    SHOW(cudaMallocManaged(&more, 64));
    SHOW(cudaMallocAsync(&more, 64, stream));
    SHOW(cudaMalloc(&more, 0));
    SHOW(cudaMemcpy(device, pinned, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyAsync(device, pinned, 4, cudaMemcpyHostToDevice, stream));
    SHOW(cudaMemsetAsync(device, 0, 4, stream));
    SHOW(cudaEventQuery(event));
    SHOW(cudaEventQuery(fresh));
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaEventElapsedTime(&ms, event, event));
    SHOW(cudaStreamWaitEvent(stream, event));
    SHOW(cudaStreamGetFlags(stream, &flags));
    SHOW(cudaLaunchHostFunc(stream, announce, nullptr));
    SHOW(cudaGraphCreate(&graph, 0));
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaDeviceReset());
}
