// Launches against .reqntid and .maxntid, by the driver, the runtime and a graph.
// flags: -lcuda
#include "parts/show.h"
#include <initializer_list>

static const char ptx[] = PTX_HEAD R"(
.visible .entry at_most() .maxntid 16, 4 { ret; }
.visible .entry exactly() .reqntid 32, 2 { ret; })";

int main() {
    start();
    cudaLibrary_t library;
    cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0);
    for (const char *which : {"at_most", "exactly"})
        for (dim3 block : {dim3(1), dim3(32), dim3(64), dim3(32, 2), dim3(2, 32), dim3(65), dim3(32, 2, 2), dim3(2048)}) {
            cudaKernel_t kernel;
            CUgraph graph;
            CUgraphNode node;
            cudaLibraryGetKernel(&kernel, library, which);
            CUDA_KERNEL_NODE_PARAMS params = {nullptr, 1, 1, 1, block.x, block.y, block.z};
            cuKernelGetFunction(&params.func, kernel);
            cuGraphCreate(&graph, 0);
            printf("%s %u,%u,%u: ", which, block.x, block.y, block.z);
            printf("%s, ", name(cuLaunchKernel(params.func, 1, 1, 1, block.x, block.y, block.z, 0, nullptr, nullptr, nullptr)));
            printf("%s, ", name(cudaLaunchKernel((const void *)kernel, 1, block, nullptr)));
            printf("%s\n", name(cuGraphAddKernelNode(&node, graph, nullptr, 0, &params)));
            cuGraphDestroy(graph);
        }
    SHOW(cuCtxSynchronize());
}
