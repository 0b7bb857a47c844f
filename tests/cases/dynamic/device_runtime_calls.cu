// What the runtime API answers inside a kernel: refused launches, each thread's own last error, streams, events, queries.
// flags: -rdc=true
#include <cstdio>

#define SHOW(call) printf("%s -> %d\n", #call, (int)(call))

__global__ void nothing() {}

__global__ void refusals() {
    nothing<<<1, 2000>>>();
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    nothing<<<0, 1>>>();
    printf("empty grid: %s\n", cudaGetErrorName(cudaGetLastError()));
    nothing<<<1, 1, 100000>>>();
    printf("too much shared memory: %s\n", cudaGetErrorString(cudaGetLastError()));

    cudaStream_t stream;
    cudaEvent_t event;
    SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventDefault));
    SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    SHOW(cudaEventRecord(event, stream));
    SHOW(cudaStreamWaitEvent(0, event, 0));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaStreamDestroy(stream));
}

__global__ void queries() {
    int device = -1, warp = 0, version = 0;
    size_t heap = 0;
    void *memory;
    SHOW(cudaGetDevice(&device));
    SHOW(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device));
    SHOW(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
    SHOW(cudaRuntimeGetVersion(&version));
    printf("device %d, warp %d, heap %llu\n", device, warp, (unsigned long long)heap);
    SHOW(cudaMalloc(&memory, 1 << 30));
    SHOW(cudaMalloc(&memory, 64));
    SHOW(cudaFree(memory));
}

__global__ void own_errors(int *errors) {
    nothing<<<1, threadIdx.x % 2 ? 1 : 0>>>();
    __syncthreads();
    errors[threadIdx.x] = cudaGetLastError();
}

int main() {
    int *errors;
    cudaMallocManaged(&errors, 4 * sizeof(int));
    refusals<<<1, 1>>>();
    queries<<<1, 1>>>();
    own_errors<<<1, 4>>>(errors);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%d %d %d %d\n", errors[0], errors[1], errors[2], errors[3]);
    printf("host: %s, %s\n", cudaGetErrorName(status), cudaGetErrorName(cudaGetLastError()));
}
