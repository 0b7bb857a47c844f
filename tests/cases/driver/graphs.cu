// A graph that is built, read back and changed through the driver, with arguments in one buffer as tinygrad gives them.
// flags: -lcuda
#include "parts/show.h"

int main() {
    CUcontext context = start();
    CUfunction add = load_kernel();
    CUgraph graph, clone;
    CUgraphExec exec;
    CUgraphNode fill, kernel, copy, extra_node, from[4], to[4];
    struct { CUdeviceptr word; unsigned amount; } arguments = {0, 5};
    unsigned *result;
    size_t size = 12, count = 4;
    cuMemAlloc(&arguments.word, 4), cuMemAllocHost((void **)&result, 4);
    SHOW(cuGraphCreate(&graph, 1));
    SHOW(cuGraphCreate(&graph, 0));

    CUDA_MEMSET_NODE_PARAMS set = {arguments.word, 0, 100, 4, 1, 1};
    SHOW(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &set, context));
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    CUDA_KERNEL_NODE_PARAMS run = {nullptr, 2, 1, 1, 3, 1, 1, 0, nullptr, extra}, read = {};
    SHOW(cuGraphAddKernelNode(&kernel, graph, &fill, 1, &run));
    run.func = add;
    SHOW(cuGraphAddKernelNode(&kernel, graph, &fill, 1, &run));
    SHOW(cuGraphKernelNodeGetParams(kernel, &read));
    VALUE(read.func == add), VALUE(read.gridDimX), VALUE(read.blockDimX), VALUE(read.ctx == context), VALUE(read.kern != nullptr);
    SHOW(cuGraphKernelNodeGetParams(fill, &read));
    CUDA_MEMCPY3D box = {}, box_read = {};
    box.srcMemoryType = CU_MEMORYTYPE_DEVICE, box.srcDevice = arguments.word;
    box.dstMemoryType = CU_MEMORYTYPE_HOST, box.dstHost = result;
    box.WidthInBytes = 4, box.Height = box.Depth = 1;
    SHOW(cuGraphAddMemcpyNode(&copy, graph, &kernel, 1, &box, context));
    SHOW(cuGraphMemcpyNodeGetParams(copy, &box_read));
    VALUE(box_read.srcMemoryType), VALUE(box_read.srcDevice == arguments.word), VALUE(box_read.dstHost == result), VALUE(box_read.WidthInBytes);
    SHOW(cuGraphAddDependencies(graph, &fill, &kernel, nullptr, 1));
    SHOW(cuGraphGetEdges(graph, from, to, nullptr, &count)), VALUE(count);

    SHOW(cuGraphInstantiate(&exec, graph, 0));
    cuGraphLaunch(exec, nullptr), cuCtxSynchronize(), VALUE(*result);
    arguments.amount = 7, set.value = 1000;
    SHOW(cuGraphExecKernelNodeSetParams(exec, kernel, &run));
    SHOW(cuGraphExecMemsetNodeSetParams(exec, fill, &set, context));
    SHOW(cuGraphExecMemcpyNodeSetParams(exec, copy, &box, context));
    cuGraphLaunch(exec, nullptr), cuCtxSynchronize(), VALUE(*result);

    CUgraphExecUpdateResultInfo update;
    CUgraphNodeParams general = {};
    void *pointers[] = {&arguments.word, &arguments.amount};
    general.type = CU_GRAPH_NODE_TYPE_KERNEL;
    general.kernel = {add, 1, 1, 1, 1, 1, 1, 0, pointers};
    SHOW(cuGraphNodeSetParams(kernel, &general));
    SHOW(cuGraphExecUpdate(exec, graph, &update));
    cuGraphLaunch(exec, nullptr), cuCtxSynchronize(), VALUE(*result);
    SHOW(cuGraphClone(&clone, graph));
    SHOW(cuGraphAddNode(&extra_node, clone, nullptr, nullptr, 0, &general));
    SHOW(cuGraphExecUpdate(exec, clone, &update)), VALUE(update.result);

    // A condition that is true by default, around the same kernel.
    CUgraphNodeParams branch = {};
    branch.type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    branch.conditional = {0, CU_GRAPH_COND_TYPE_IF, 1, nullptr, context};
    cuGraphDestroy(clone), cuGraphExecDestroy(exec), cuGraphCreate(&clone, 0);
    SHOW(cuGraphConditionalHandleCreate(&branch.conditional.handle, clone, context, 1, CU_GRAPH_COND_ASSIGN_DEFAULT));
    SHOW(cuGraphAddNode(&extra_node, clone, nullptr, nullptr, 0, &branch));
    SHOW(cuGraphAddNode(&extra_node, branch.conditional.phGraph_out[0], nullptr, nullptr, 0, &general));
    cuGraphInstantiate(&exec, clone, 0), cuGraphLaunch(exec, nullptr), VALUE(word_at(arguments.word));

    CUstream stream;
    CUstreamCaptureStatus status;
    CUdeviceptr memory;
    cuStreamCreate(&stream, 0);
    SHOW(cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SHOW(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SHOW(launch(add, pointers, 10, stream));
    SHOW(cuMemsetD16Async(arguments.word + 2, 1, 1, stream));
    SHOW(cuStreamIsCapturing(stream, &status)), VALUE(status);
    SHOW(cuStreamEndCapture(stream, &graph));
    cuGraphInstantiate(&exec, graph, 0), cuGraphLaunch(exec, stream), VALUE(word_at(arguments.word));
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuStreamEndCapture(stream, &graph));
    cuMemFree(arguments.word), cuMemFreeHost(result);
}
