// Flags, priorities and attributes of streams, and the flags that events take.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

int main() {
    cudaStream_t streams[6] = {0, cudaStreamLegacy, cudaStreamPerThread};
    cudaStreamCreateWithPriority(&streams[3], cudaStreamNonBlocking, -2);
    cudaStreamCreateWithPriority(&streams[4], cudaStreamDefault, -100);
    cudaStreamCreateWithPriority(&streams[5], cudaStreamDefault, 100);
    unsigned long long ids[6];
    for (int i = 0; i < 6; i++) {
        unsigned flags = 9;
        int priority = 9, device = 9;
        cudaStreamGetFlags(streams[i], &flags);
        cudaStreamGetPriority(streams[i], &priority);
        cudaStreamGetDevice(streams[i], &device);
        cudaStreamGetId(streams[i], &ids[i]);
        printf("flags %u, priority %d, device %d, id as before %d\n", flags, priority, device, i && ids[i] == ids[i - 1]);
    }
    cudaStreamAttrValue value = {};
    SHOW(cudaStreamGetAttribute(streams[3], cudaStreamAttributePriority, &value));
    printf("priority %d\n", value.priority);
    SHOW(cudaStreamGetAttribute(streams[3], cudaStreamAttributeSynchronizationPolicy, &value));
    printf("policy %d\n", (int)value.syncPolicy);
    value = {};
    cudaMalloc(&value.accessPolicyWindow.base_ptr, 4096);
    value.accessPolicyWindow.num_bytes = 4096;
    value.accessPolicyWindow.hitRatio = 0.5f;
    SHOW(cudaStreamSetAttribute(streams[3], cudaStreamAttributeAccessPolicyWindow, &value));
    SHOW(cudaStreamCopyAttributes(streams[4], streams[3]));
    value = {};
    SHOW(cudaStreamGetAttribute(streams[4], cudaStreamAttributeAccessPolicyWindow, &value));
    printf("window of %zu bytes\n", value.accessPolicyWindow.num_bytes);
    SHOW(cudaStreamGetAttribute(streams[3], cudaLaunchAttributeCooperative, &value));
    SHOW(cudaCtxResetPersistingL2Cache());
    SHOW(cudaStreamCreate(nullptr));
    SHOW(cudaStreamGetFlags(0, nullptr));
    SHOW(cudaStreamDestroy(cudaStreamLegacy));
    SHOW(cudaStreamDestroy(cudaStreamPerThread));
    SHOW(cudaLaunchHostFunc(0, nullptr, nullptr));
    SHOW(cudaStreamAddCallback(0, nullptr, nullptr, 0));

    cudaEvent_t event;
    SHOW(cudaEventCreate(nullptr));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    SHOW(cudaEventCreate(&event, cudaEventBlockingSync));
    SHOW(cudaStreamWaitEvent(0, event));
    SHOW(cudaStreamWaitEvent(0, event, cudaEventWaitExternal));
    SHOW(cudaStreamWaitEvent(0, event, 2));
    SHOW(cudaEventRecordWithFlags(event, 0, cudaEventRecordExternal));
    SHOW(cudaEventRecordWithFlags(event, 0, 2));
    SHOW(cudaEventElapsedTime(nullptr, event, event));
    SHOW(cudaEventQuery(nullptr));
    SHOW(cudaEventSynchronize(nullptr));
}
