// Capture follows events into other streams, and refuses what would cross its border.
#include <cstdio>
#include <initializer_list>
#include <thread>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

__device__ int log_value;
__global__ void append(int digit) { log_value = log_value * 10 + digit; }
__global__ void nothing() {}

cudaStream_t stream, side, loose;
cudaEvent_t fork_event, join_event, outside;
int *device, pageable;

template <class Body> void capture(const char *what, Body body, int mode = cudaStreamCaptureModeGlobal) {
    cudaGraph_t graph = nullptr;
    cudaStreamCaptureStatus status;
    printf("-- %s\n", what);
    cudaStreamBeginCapture(stream, (cudaStreamCaptureMode)mode);
    append<<<1, 1, 0, stream>>>(1);
    body();
    cudaStreamIsCapturing(stream, &status);
    cudaError_t end = cudaStreamEndCapture(stream, &graph);
    size_t nodes = 0, edges = 0;
    if (graph) cudaGraphGetNodes(graph, nullptr, &nodes), cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
    printf("status %d, end %s, %zu nodes, %zu edges\n", (int)status, cudaGetErrorName(end), nodes, edges);
    cudaGetLastError();
}

void fork_to_side() { cudaEventRecord(fork_event, stream), cudaStreamWaitEvent(side, fork_event); }
void join_from_side() { cudaEventRecord(join_event, side), cudaStreamWaitEvent(stream, join_event); }
void allocate() {
    void *memory;
    SHOW(cudaMalloc(&memory, 64));
}

int main() {
    cudaStreamCreate(&stream);
    cudaStreamCreate(&side);
    cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    for (cudaEvent_t *event : {&fork_event, &join_event, &outside}) cudaEventCreate(event);
    cudaMalloc(&device, 64);
    append<<<1, 1>>>(0);
    nothing<<<1, 1>>>();
    cudaEventRecord(outside, loose);
    cudaDeviceSynchronize();

    capture("diamond", [] {
        fork_to_side();
        nothing<<<1, 1, 0, side>>>();
        append<<<1, 1, 0, stream>>>(2);
        join_from_side();
        cudaStreamCaptureStatus status;
        unsigned long long ids[2];
        size_t count;
        cudaStreamGetCaptureInfo(side, &status, &ids[0]);
        cudaStreamGetCaptureInfo(stream, &status, &ids[1], nullptr, nullptr, nullptr, &count);
        printf("same capture %d, %zu dependencies\n", ids[0] == ids[1], count);
        append<<<1, 1, 0, stream>>>(3);
    });
    capture("join of a stream with no work", [] {
        fork_to_side();
        append<<<1, 1, 0, stream>>>(2);
        join_from_side();
        append<<<1, 1, 0, stream>>>(3);
    });
    capture("fork with no work, never joined", fork_to_side);
    printf("-- events of an ended capture\n");
    SHOW(cudaEventQuery(fork_event));
    SHOW(cudaEventSynchronize(fork_event));
    SHOW(cudaStreamWaitEvent(side, fork_event));
    capture("end on the forked stream", [] {
        cudaGraph_t graph;
        fork_to_side();
        SHOW(cudaStreamEndCapture(side, &graph));
    });
    capture("wait for outside work", [] { SHOW(cudaStreamWaitEvent(stream, outside)); });
    capture("external events", [] {
        SHOW(cudaStreamWaitEvent(stream, outside, cudaEventWaitExternal));
        SHOW(cudaEventRecordWithFlags(join_event, stream, cudaEventRecordExternal));
    });
    capture("merge of two captures", [] {
        cudaGraph_t graph;
        cudaStreamBeginCapture(side, cudaStreamCaptureModeGlobal);
        nothing<<<1, 1, 0, side>>>();
        cudaEventRecord(join_event, side);
        SHOW(cudaStreamWaitEvent(stream, join_event));
        SHOW(cudaStreamEndCapture(side, &graph));
    });
    capture("legacy stream", [] {
        cudaStreamCaptureStatus status;
        SHOW(cudaStreamIsCapturing(0, &status));
        cudaGetLastError();
        nothing<<<1, 1>>>();
        SHOW(cudaGetLastError());
        nothing<<<1, 1, 0, stream>>>();
        SHOW(cudaGetLastError());
        SHOW(cudaEventRecord(fork_event, stream));
        SHOW(cudaStreamSynchronize(stream));
    });
    capture("query of the legacy stream's capture", [] {
        cudaStreamCaptureStatus status;
        SHOW(cudaStreamIsCapturing(0, &status));
    });
    capture("query", [] { SHOW(cudaStreamQuery(stream)); });
    capture("callback", [] { SHOW(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) {}, 0, 0)); });
    capture("refused launch", [] { SHOW(cudaLaunchKernel(nothing, 1, 2000, nullptr, 0, stream)); });
    capture("refused copy", [] { SHOW(cudaMemcpyAsync(device, device, 999, cudaMemcpyDefault, stream)); });
    capture("empty copy", [] { SHOW(cudaMemcpyAsync(device, &pageable, 0, cudaMemcpyDefault, stream)); });
    capture("pageable copy", [] { SHOW(cudaMemcpyAsync(&pageable, device, 4, cudaMemcpyDefault, stream)); });
    capture("launch elsewhere", [] { SHOW(cudaLaunchKernel(nothing, 1, 1, nullptr, 0, loose)); });
    capture("wait for another stream", [] { SHOW(cudaStreamSynchronize(loose)); });
    capture("query of another stream", [] { SHOW(cudaStreamQuery(loose)); });
    capture("wait for an outside event", [] { SHOW(cudaEventSynchronize(outside)); });
    capture("query of an outside event", [] { SHOW(cudaEventQuery(outside)); });
    capture("free of null", [] { SHOW(cudaFree(nullptr)); });
    capture("free", [] { SHOW(cudaFree(device)); });
    capture("pinned allocation", [] { SHOW(cudaMallocHost(&device, 64)); });
    capture("relaxed allocation", allocate, cudaStreamCaptureModeRelaxed);
    capture("relaxed device wait", [] { SHOW(cudaDeviceSynchronize()); }, cudaStreamCaptureModeRelaxed);
    capture("thread-local allocation", allocate, cudaStreamCaptureModeThreadLocal);
    capture("global, another thread", [] { std::thread(allocate).join(); });
    capture("thread-local, another thread", [] { std::thread(allocate).join(); }, cudaStreamCaptureModeThreadLocal);
    capture("exchanged mode", [] {
        cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
        cudaThreadExchangeStreamCaptureMode(&mode);
        allocate();
        printf("mode was %d\n", (int)mode);
        cudaThreadExchangeStreamCaptureMode(&mode);
    });
    capture("end from another thread", [] {
        cudaGraph_t graph;
        std::thread([&] { SHOW(cudaStreamEndCapture(stream, &graph)); }).join();
    });
}
