// Streams and events through the driver, and streams that write a word or wait for one.
// flags: -lcuda
#include "parts/show.h"

static void on_host(void *word) {
    CUdeviceptr memory;
    printf("a host function sees %u\n", *(unsigned *)word);
    SHOW(cuMemAlloc(&memory, 4));
}

static void called_back(CUstream stream, CUresult status, void *own) {
    printf("called back with %s, and its stream %d\n", name(status), stream == own);
}

int main() {
    CUstream a, b;
    CUevent first, last;
    CUdeviceptr memory;
    CUdevice device = -1;
    unsigned flags, *words, plain = 0;
    int priority;
    float time;
    start();
    SHOW(cuStreamCreate(&a, 2));
    SHOW(cuStreamCreate(&a, CU_STREAM_NON_BLOCKING));
    SHOW(cuStreamCreateWithPriority(&b, CU_STREAM_NON_BLOCKING, -99));
    cuStreamGetFlags(a, &flags), cuStreamGetPriority(b, &priority), cuStreamGetDevice(b, &device);
    VALUE(flags), VALUE(priority), VALUE(device);
    SHOW(cuStreamDestroy(nullptr));
    SHOW(cuStreamDestroy(CU_STREAM_PER_THREAD));
    SHOW(cuEventCreate(&first, 8));
    SHOW(cuEventCreate(&first, CU_EVENT_INTERPROCESS));
    cuEventCreate(&first, 0), cuEventCreate(&last, 0);
    SHOW(cuEventElapsedTime(&time, first, last));
    SHOW(cuEventQuery(first));
    SHOW(cuEventRecord(nullptr, a));
    SHOW(cuStreamWaitEvent(a, nullptr, 0));
    SHOW(cuLaunchHostFunc(a, nullptr, nullptr));

    cuMemAllocHost((void **)&words, 64), memset(words, 0, 64);
    cuMemAlloc(&memory, 64), cuMemsetD32(memory, 0, 16), cuCtxSynchronize();
    const CUdeviceptr shared = (CUdeviceptr)words;
    SHOW(cuStreamWriteValue32(a, memory + 2, 1, 0));
    SHOW(cuStreamWriteValue64(a, memory + 4, 1, 0));
    SHOW(cuStreamWriteValue32(a, memory, 1, 8));
    SHOW(cuStreamWriteValue32(a, memory, 1, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
    SHOW(cuStreamWriteValue32(a, 0, 1, 0));
    SHOW(cuStreamWriteValue32(a, (CUdeviceptr)&plain, 1, 0));
    SHOW(cuStreamWaitValue32(a, memory, 0, 4));
    SHOW(cuStreamWaitValue32(a, memory, 0, CU_STREAM_WAIT_VALUE_FLUSH));

    // The host lets a go on, and a lets b.
    cuEventRecord(first, b);
    SHOW(cuStreamWaitValue64(b, memory + 8, 1ull << 40, CU_STREAM_WAIT_VALUE_AND));
    SHOW(cuStreamWriteValue32(b, shared + 4, 42, 0));
    cuEventRecord(last, b);
    SHOW(cuStreamWaitValue32(a, shared, 5, CU_STREAM_WAIT_VALUE_GEQ));
    SHOW(cuStreamWriteValue64(a, memory + 8, 3ull << 40, 0));
    SHOW(cuStreamQuery(a)), SHOW(cuStreamQuery(b)), SHOW(cuEventElapsedTime(&time, first, last));
    *(volatile unsigned *)words = 6;
    SHOW(cuStreamSynchronize(b)), VALUE(words[1]), VALUE(word_at(memory + 12));
    SHOW(cuEventElapsedTime(&time, first, last));
    cuLaunchHostFunc(b, on_host, words + 1), cuStreamAddCallback(b, called_back, b, 0), cuStreamSynchronize(b);

    // "At least" wraps around.
    CUstreamBatchMemOpParams batch[5] = {};
    batch[0].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, memory, {3}};
    batch[1].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, memory, {0xfffffff0}, CU_STREAM_WAIT_VALUE_GEQ};
    batch[2].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, memory, {4}, CU_STREAM_WAIT_VALUE_NOR};
    batch[3].memoryBarrier = {CU_STREAM_MEM_OP_BARRIER};
    batch[4].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, shared + 8, {9}};
    SHOW(cuStreamBatchMemOp(a, 0, batch, 0));
    SHOW(cuStreamBatchMemOp(a, 5, batch, 1));
    SHOW(cuStreamBatchMemOp(a, 5, batch, 0));
    SHOW(cuStreamSynchronize(a)), VALUE(words[2]);

    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode nodes[4];
    CUgraphNodeType type;
    CUDA_BATCH_MEM_OP_NODE_PARAMS captured = {};
    size_t count = 4;
    cuStreamBeginCapture(a, CU_STREAM_CAPTURE_MODE_GLOBAL);
    SHOW(cuStreamWriteValue32(a, shared + 12, 11, 0));
    SHOW(cuStreamBatchMemOp(a, 5, batch, 0));
    SHOW(cuStreamEndCapture(a, &graph));
    cuGraphGetNodes(graph, nodes, &count), cuGraphNodeGetType(nodes[0], &type), VALUE(count), VALUE(type);
    SHOW(cuGraphBatchMemOpNodeGetParams(nodes[1], &captured)), VALUE(captured.count);
    cuGraphInstantiate(&exec, graph, 0), VALUE(words[3]);
    batch[4].writeValue.value = 10, captured.paramArray = batch;
    SHOW(cuGraphExecBatchMemOpNodeSetParams(exec, nodes[1], &captured));
    cuGraphLaunch(exec, a), cuStreamSynchronize(a), VALUE(words[2]), VALUE(words[3]);
    cuMemFree(memory), cuMemFreeHost(words);
    SHOW(cudaGetLastError());
}
