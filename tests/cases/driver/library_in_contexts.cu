// One library serves several contexts, each of which has variables of its own.
// flags: -lcuda
#include "parts/show.h"

static const char ptx[] = PTX_HEAD R"(
.visible .global .u32 count = 100;
.visible .entry bump(.param .u32 amount) {
    .reg .b32 n;
    ld.param.u32 n, [amount];
    red.global.add.u32 [count], n;
})";

static CUlibrary library;
static CUkernel bump;

static unsigned count() {
    CUdeviceptr address = 0;
    cuLibraryGetGlobal(&address, nullptr, library, "count");
    return word_at(address);
}

static CUresult add(unsigned amount, CUstream stream = nullptr, unsigned shared_bytes = 0) {
    void *arguments[] = {&amount};
    return cuLaunchKernel((CUfunction)bump, 1, 1, 1, 1, 1, 1, shared_bytes, stream, arguments, nullptr);
}

int main() {
    CUcontext first, second;
    CUfunction in_first, in_second, found;
    CUmodule module;
    CUstream of_first;
    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode node;
    cuInit(0);
    cuLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0);
    cuLibraryGetKernel(&bump, library, "bump");
    cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, bump, 0);

    first = start();
    cuStreamCreate(&of_first, 0), cuKernelGetFunction(&in_first, bump);
    SHOW(add(1)), VALUE(count());
    cuCtxCreate(&second, nullptr, 0, 0);
    VALUE(count());
    SHOW(add(20, nullptr, 60000)), VALUE(count());
    cuKernelGetFunction(&in_second, bump), VALUE(in_first == in_second);
    cuLibraryGetModule(&module, library), cuModuleGetFunction(&found, module, "bump"), VALUE(found == in_second);

    // A stream or a node says which context is meant.
    SHOW(add(300, of_first)), SHOW(cuStreamSynchronize(of_first)), VALUE(count());
    unsigned amount = 4000;
    void *arguments[] = {&amount};
    const CUDA_KERNEL_NODE_PARAMS run = {nullptr, 1, 1, 1, 1, 1, 1, 0, arguments, nullptr, bump, second};
    cuGraphCreate(&graph, 0);
    SHOW(cuGraphAddKernelNode(&node, graph, nullptr, 0, &run));
    cuGraphInstantiate(&exec, graph, 0), cuGraphLaunch(exec, nullptr), VALUE(count());
    cuGraphExecDestroy(exec), cuGraphDestroy(graph);
    SHOW(cudaLaunchKernel((const void *)bump, 1, 1, arguments)), VALUE(count());
    cuCtxPopCurrent(nullptr), VALUE(count());
    SHOW(launch(in_second, arguments));

    cuDevicePrimaryCtxReset(0), start(), VALUE(count());
    SHOW(add(5)), VALUE(count());
    cuCtxDestroy(second), cuDevicePrimaryCtxReset(0), start(), VALUE(count());
    SHOW(cuLibraryUnload(library));
}
