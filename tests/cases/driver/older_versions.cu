// The versions of functions that clients built for older toolkits ask for, and the thread's own default stream.
// flags: -lcuda --default-stream per-thread
#include "parts/show.h"
#include <cudaTypedefs.h>
#include <initializer_list>

static void *look_up(const char *symbol, int version, cuuint64_t flags = CU_GET_PROC_ADDRESS_LEGACY_STREAM) {
    void *found = nullptr;
    cuGetProcAddress(symbol, &found, version, flags, nullptr);
    return found;
}
#define OLD(function, version) ((PFN_##function##_v##version)look_up(#function, version))

int main() {
    for (const char *symbol : {"cuCtxCreate", "cuMemcpyHtoD", "cuStreamGetCaptureInfo", "cuGraphInstantiate", "cuCtxSynchronize", "cuGLInit", "cuTensorMapEncodeTiled"})
        for (cuuint64_t flags : {1, 2}) {
            void *last = nullptr;
            printf("%s with flag %d changes at", symbol, (int)flags);
            for (int version = 1000; version <= 13000; version += 10)
                if (look_up(symbol, version, flags) != last) last = look_up(symbol, version, flags), printf(" %d", version);
            printf("\n");
        }
    void *found;
    VALUE(look_up("cuMemcpyHtoD", 13000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) == (void *)cuMemcpyHtoD);
    SHOW(cuGetProcAddress("cuInit", &found, 13000, 4, nullptr));
    SHOW(OLD(cuGetProcAddress, 11030)("cuNothing", &found, 13000, 0));
    SHOW(cudaGetDriverEntryPointByVersion("cuMemcpyHtoD", &found, 13000, cudaEnableDefault)), VALUE(found == (void *)cuMemcpyHtoD);
    SHOW(cudaGetDriverEntryPointByVersion("cuInit", &found, 99000, cudaEnableDefault));

    CUcontext context;
    CUdeviceptr word;
    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode node;
    CUgraphExecUpdateResult update;
    CUstreamCaptureStatus status;
    cuuint64_t id;
    unsigned amount = 2;
    void *arguments[] = {&word, &amount};
    cuInit(0);
    SHOW(OLD(cuCtxCreate, 3020)(&context, 0, 0));
    CUfunction add = load_kernel();
    cuMemAllocManaged(&word, 4, CU_MEM_ATTACH_GLOBAL), *(unsigned *)word = 0;
    SHOW(OLD(cuMemAdvise, 8000)(word, 4, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU));
    SHOW(OLD(cuMemPrefetchAsync, 8000)(word, 4, 0, nullptr));

    // Stream 0 can be captured only where it is the thread's own.
    SHOW(cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SHOW(launch(add, arguments));
    SHOW(OLD(cuStreamGetCaptureInfo, 10010)(CU_STREAM_PER_THREAD, &status, &id)), VALUE(status);
    SHOW(cuStreamEndCapture(nullptr, &graph));
    const CUDA_KERNEL_NODE_PARAMS_v1 run = {add, 1, 1, 1, 5, 1, 1, 0, arguments};
    SHOW(OLD(cuGraphAddKernelNode, 10000)(&node, graph, nullptr, 0, &run));
    SHOW(((CUresult(*)(CUgraphExec *, CUgraph, CUgraphNode *, char *, size_t))look_up("cuGraphInstantiate", 11000))(&exec, graph, nullptr, nullptr, 0));
    SHOW(OLD(cuGraphExecUpdate, 10020)(exec, graph, &node, &update)), VALUE(update);
    cuGraphLaunch(exec, nullptr), VALUE(word_at(word));
    cuMemFree(word);
    SHOW(cuCtxDestroy(context));
}
