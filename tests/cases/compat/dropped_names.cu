// Shuffles and votes without _sync, cudaThread*, and the fields and argument lists that CUDA 13 dropped.
#include <cstdio>

// Old programs bring their own shuffle of doubles.
__device__ inline double __shfl_down(double value, unsigned delta, int width = 32)
{
    return __hiloint2double(__shfl_down(__double2hiint(value), delta, width),
                            __shfl_down(__double2loint(value), delta, width));
}

__global__ void exchange(unsigned *out)
{
    int lane = threadIdx.x;
    double sum = lane;
    for (int delta = 16; delta > 0; delta /= 2)
        sum += __shfl_down(sum, delta);
    unsigned results[] = {unsigned(__shfl(sum, 0)),        unsigned(__shfl_up(lane, 2, 8)),
                          unsigned(__shfl_xor(lane * 1.f, 5)), __ballot(lane % 3),
                          unsigned(__any(lane == 31)),     unsigned(__all(lane < 31))};
    if (lane == 11)
        for (unsigned result : results)
            *out++ = result;
}

int main()
{
    unsigned *out;
    cudaMallocManaged(&out, 6 * sizeof *out);
    printf("advise: %s\n", cudaGetErrorName(cudaMemAdvise(out, 24, cudaMemAdviseSetPreferredLocation, 0)));
    exchange<<<1, 32>>>(out);
    printf("prefetch: %s\n", cudaGetErrorName(cudaMemPrefetchAsync(out, 24, cudaCpuDeviceId)));
    printf("synchronize: %s\n", cudaGetErrorName(cudaThreadSynchronize()));
    printf("%u %u %u %x %u %u\n", out[0], out[1], out[2], out[3], out[4], out[5]);

    size_t limit;
    cudaThreadSetLimit(cudaLimitStackSize, 4096);
    cudaThreadGetLimit(&limit, cudaLimitStackSize);
    printf("stack %zu\n", limit);

    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("sm_%d%d, clock %d, memory clock known %d, overlap %d, timeout %d, mode %d, linear %d, ratio %d\n",
           device.major, device.minor, device.clockRate, device.memoryClockRate > 0, device.deviceOverlap,
           device.kernelExecTimeoutEnabled, device.computeMode, device.maxTexture1DLinear,
           device.singleToDoublePrecisionPerfRatio);

    cudaGraph_t graph;
    cudaGraphNode_t first, second;
    size_t edges = 0;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddEmptyNode(&first, graph, nullptr, 0);
    cudaGraphAddEmptyNode(&second, graph, nullptr, 0);
    cudaGraphAddDependencies(graph, &first, &second, 1);
    cudaGraphGetEdges(graph, nullptr, nullptr, &edges);
    printf("%zu edge; exit: %s\n", edges, cudaGetErrorName(cudaThreadExit()));
}
