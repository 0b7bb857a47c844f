// Uses a kernel from a library's constructor, while another thread has just begun to. The argument says how that does.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <thread>

__device__ int total;

__global__ void count()
{
    atomicAdd(&total, 1);
}

__global__ void parent()
{
    count<<<1, 32>>>();
}

static const char *way;
static std::thread rival;

static void launch()
{
    count<<<1, 32>>>();
}

static void launch_a_graph()
{
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t exec;
    cudaKernelNodeParams params = {(void *)count, 1, 32};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params);
    cudaGraphInstantiate(&exec, graph);
    cudaGraphLaunch(exec, nullptr);
}

// The pause lets the rival, or a worker, get as far as it can. Were it too short, the test would only show less.
extern "C" void construct()
{
    if (strcmp(way, "child") == 0)
        parent<<<1, 1>>>();
    else
        rival = std::thread(strcmp(way, "graph") == 0 ? launch_a_graph : launch);
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaDeviceSynchronize();
    launch();
    cudaDeviceSynchronize();
}

// Each further step that is done beforehand lets the rival meet the loader's lock at a later one.
int main(int, char **words)
{
    way = words[1];
    if (strcmp(way, "start") != 0)
        cudaStreamSynchronize(nullptr);
    if (strcmp(way, "start") != 0 && strcmp(way, "module") != 0)
        count<<<1, 1>>>(), cudaDeviceSynchronize();
    if (!dlopen("./library.so", RTLD_NOW))
        return puts(dlerror());
    if (rival.joinable())
        rival.join();
    int value = 0;
    cudaMemcpyFromSymbol(&value, total, sizeof value);
    printf("%d\n", value / 32);
}
