// Kernels that wait for the host or for one another, in the way that the argument names.
#include "plant.h"

#include <cstdio>
#include <thread>
#include <unistd.h>

static const int *plant;
static int *flag, *host_flag, *out;
static cudaStream_t first, second;

__global__ void await(volatile int *flag, int *out, const int *plant)
{
    while (!*flag)
        continue;
    out[threadIdx.x] += *flag + is(plant, 1);
}

__global__ void announce(int *flag, int *out, const int *plant)
{
    out[32] += 1 + is(plant, 2);
    __threadfence();
    atomicExch(flag, 7);
}

static void release_from_host()
{
    *(volatile int *)host_flag = 5;
}

// The output is read and cleared at once, so it must be seen in between.
static void host()
{
    for (int round = 0; round < 3; round++) {
        *host_flag = 0;
        await<<<1, 32, 0, first>>>(host_flag, out, plant);
        cudaMemsetAsync(out, 0, sizeof *out * 32, first);
        release_from_host();
        cudaStreamSynchronize(first);
    }
}

static void other_thread()
{
    std::thread releasing([] {
        usleep(300000);
        release_from_host();
    });
    await<<<1, 32, 0, first>>>(host_flag, out, plant);
    releasing.join();
}

static void copy()
{
    await<<<1, 32, 0, first>>>(flag, out, plant);
    release_from_host();
    cudaMemcpyAsync(flag, host_flag, sizeof *flag, cudaMemcpyDefault, second);
    int value;
    cudaMemcpyAsync(&value, out, sizeof value, cudaMemcpyDefault, first);
    cudaStreamSynchronize(first);
}

static void blocking_copy()
{
    int value;
    await<<<1, 32>>>(host_flag, out, plant);
    release_from_host();
    cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
}

static void kernel()
{
    for (int round = 0; round < 3; round++) {
        cudaMemset(flag, 0, sizeof *flag);
        cudaDeviceSynchronize();
        await<<<1, 32, 0, first>>>(flag, out, plant);
        announce<<<1, 1, 0, second>>>(flag, out, plant);
        cudaDeviceSynchronize();
    }
}

static void graph()
{
    cudaGraph_t captured;
    cudaGraphExec_t executable;
    cudaEvent_t fork, join;
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, first);
    cudaStreamWaitEvent(second, fork);
    await<<<1, 32, 0, first>>>(flag, out, plant);
    announce<<<1, 1, 0, second>>>(flag, out, plant);
    cudaEventRecord(join, second);
    cudaStreamWaitEvent(first, join);
    cudaStreamEndCapture(first, &captured);
    cudaGraphInstantiate(&executable, captured, 0);
    cudaGraphLaunch(executable, first);
}

static void queued()
{
    await<<<1, 32, 0, first>>>(host_flag, out, plant);
    announce<<<1, 1, 0, first>>>(flag, out + 2048, plant);
    release_from_host();
}

static void overwritten()
{
    await<<<1, 32, 0, first>>>(host_flag, out, plant);
    announce<<<1, 1, 0, second>>>(flag, out, plant);
    cudaStreamSynchronize(second);
    cudaMemcpyAsync(out + 32, host_flag, sizeof *out, cudaMemcpyDefault, second);
    cudaStreamSynchronize(second);
    release_from_host();
}

static void forever()
{
    await<<<1, 32, 0, first>>>(host_flag, out, plant);
    _exit(0);
}

int main(int argc, char **argv)
{
    plant = plant_one_of({"await", "announce"});
    cudaMalloc(&flag, sizeof *flag);
    cudaMalloc(&out, 4096 * sizeof *out);
    cudaMallocHost(&host_flag, sizeof *host_flag);
    cudaMemset(flag, 0, sizeof *flag);
    cudaMemset(out, 0, 4096 * sizeof *out);
    *host_flag = 0;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    // A GPU loads a kernel when it is first used, and may wait for the running ones to do so.
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, announce);
    cudaDeviceSynchronize();

    const struct {
        const char *name;
        void (*run)();
    } ways[] = {{"host", host},      {"thread", other_thread}, {"copy", copy},     {"blocking", blocking_copy},
                {"kernel", kernel},  {"graph", graph},         {"queued", queued}, {"overwritten", overwritten},
                {"forever", forever}};
    for (int i = 1; i < argc; i++) {
        for (const auto &way : ways)
            if (strcmp(argv[i], way.name) == 0)
                way.run();
        cudaStreamSynchronize(first);
        cudaDeviceSynchronize();
        cudaMemset(flag, 0, sizeof *flag);
        *host_flag = 0;
        cudaDeviceSynchronize();
    }
    return cudaGetLastError();
}
