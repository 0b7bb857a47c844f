// Advice and prefetches leave managed data alone, and range queries report them.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

void report(const char *when, char *start, size_t bytes) {
    int values[4] = {9, 9, 9, 9};
    for (int i = 0; i < 4; i++) cudaMemRangeGetAttribute(&values[i], 4, (cudaMemRangeAttribute)(i + 1), start, bytes);
    printf("%s: read mostly %d, preferred %d, accessed by %d, prefetched to %d\n", when, values[0], values[1],
           values[2], values[3]);
}

int main() {
    const size_t half = 2 << 20;
    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0};
    char *data, *device;
    cudaMallocManaged(&data, 2 * half);
    cudaMalloc(&device, 64);
    data[5] = 42;
    report("fresh", data, 2 * half);
    SHOW(cudaMemAdvise(data, half, cudaMemAdviseSetReadMostly, gpu));
    SHOW(cudaMemAdvise(data, 2 * half, cudaMemAdviseSetPreferredLocation, cpu));
    SHOW(cudaMemAdvise(data + half, half, cudaMemAdviseSetAccessedBy, gpu));
    SHOW(cudaMemPrefetchAsync(data, half, gpu, 0));
    SHOW(cudaMemPrefetchAsync(data + half, half, cpu, 0));
    SHOW(cudaDeviceSynchronize());
    report("first half", data, half);
    report("second half", data + half, half);
    report("both", data, 2 * half);
    SHOW(cudaMemAdvise(data, 2 * half, cudaMemAdviseUnsetReadMostly, gpu));
    SHOW(cudaMemAdvise(data, 2 * half, cudaMemAdviseUnsetPreferredLocation, gpu));
    report("unset", data, half);

    int value;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    SHOW(cudaMemAdvise(device, 64, cudaMemAdviseSetReadMostly, gpu));
    SHOW(cudaMemAdvise(data, 0, cudaMemAdviseSetReadMostly, gpu));
    SHOW(cudaMemAdvise(data, 64, (cudaMemoryAdvise)9, gpu));
    SHOW(cudaMemPrefetchAsync(device, 64, gpu, 0));
    SHOW(cudaMemPrefetchAsync(data, 0, gpu, 0));
    SHOW(cudaMemPrefetchAsync(data, 64, gpu, 1));
    SHOW(cudaMemPrefetchAsync(data, 64, cudaMemLocation({cudaMemLocationTypeDevice, 99}), 0));
    SHOW(cudaMemRangeGetAttribute(&value, 2, cudaMemRangeAttributeReadMostly, data, 64));
    SHOW(cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributeReadMostly, device, 64));
    SHOW(cudaStreamAttachMemAsync(stream, data));
    SHOW(cudaStreamAttachMemAsync(stream, data, 64));
    SHOW(cudaStreamAttachMemAsync(stream, device));
    SHOW(cudaStreamAttachMemAsync(0, data));
    SHOW(cudaStreamAttachMemAsync(0, data, 0, cudaMemAttachHost));
    SHOW(cudaDeviceSynchronize());
    printf("data %d\n", data[5]);
}
