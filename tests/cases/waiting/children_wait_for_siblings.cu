// A child grid waits for one that its parent launches later in another stream, while streams and events keep order.
// flags: -rdc=true
// engines: simd fiber
#include <cstdio>

__device__ volatile int flag, digits;

__global__ void await()
{
    for (long long start = clock64(); !flag && clock64() - start < 4000000000;) {
    }
    digits = flag;
}

__global__ void post()
{
    flag = 7;
}

__global__ void append(int digit)
{
    digits = digits * 10 + digit;
}

__global__ void by_streams()
{
    cudaStream_t first, second, third;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&third, cudaStreamNonBlocking);
    cudaEvent_t done;
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(3);
    await<<<1, 1, 0, first>>>();
    append<<<1, 1, 0, first>>>(1);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done);
    append<<<1, 1, 0, second>>>(2);
    post<<<1, 1, 0, third>>>();
}

__global__ void by_forgetting()
{
    await<<<1, 1, 0, cudaStreamFireAndForget>>>();
    post<<<1, 1, 0, cudaStreamFireAndForget>>>();
}

__global__ void by_blocks()
{
    if (blockIdx.x == 0) {
        await<<<1, 1>>>();
        append<<<1, 1>>>(1);
    } else {
        post<<<1, 1>>>();
    }
}

static void run(const char *name, void (*parent)(), int blocks)
{
    int found = 0;
    cudaMemcpyToSymbol(flag, &found, sizeof found);
    parent<<<blocks, 1>>>();
    cudaMemcpyFromSymbol(&found, digits, sizeof found);
    printf("%s: %d\n", name, found);
}

int main()
{
    run("streams", by_streams, 1);
    run("fire and forget", by_forgetting, 1);
    run("blocks", by_blocks, 2);
}
