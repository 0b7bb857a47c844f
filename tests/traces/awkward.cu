// What real programs do that a plain comparison of bytes would trip over. Any two runs of it must agree, though each
// has its own addresses, its own garbage in padding and its own order of threads.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <unistd.h>
#include <vector>

enum { COUNT = 64 };

struct Node {
    char tag;
    Node *next;
    int *values;
};

struct Range {
    short step;
    int *begin, *end;
};

struct Nothing {
};

__constant__ int weights[4];
__device__ int launches_seen;
static __device__ int *remembered;
__device__ const char *literal = "not a buffer";

namespace
{
__global__ void fill(Range range, Nothing)
{
    int *at = range.begin + threadIdx.x;
    if (at < range.end)
        *at = range.step * threadIdx.x + weights[threadIdx.x % 4];
    if (threadIdx.x == 0) {
        launches_seen += literal[0];
        remembered = range.begin;
    }
}
} // namespace

static __global__ void walk(Node *node, int **last)
{
    for (; node; node = node->next) {
        node->values[threadIdx.x] += node->tag + remembered[threadIdx.x % 8];
        last[threadIdx.x] = node->values + threadIdx.x;
    }
}

template <class T, int Add> __global__ void copy_from_one(T *to, const T *from)
{
    to[threadIdx.x + 1] = from[threadIdx.x + 1] + Add;
}

extern "C" __global__ void pitched(char *rows, size_t pitch)
{
    reinterpret_cast<int *>(rows + threadIdx.y * pitch)[threadIdx.x] = threadIdx.x * threadIdx.y;
}

template <class Body> __global__ void each(Body body)
{
    body(threadIdx.x);
}

__global__ void mix(int *values, int seed)
{
    values[threadIdx.x] = values[threadIdx.x] * 31 + seed;
}

template <class T> static T *device_array(size_t count)
{
    T *array;
    cudaMalloc(&array, count * sizeof(T));
    return array;
}

static void pointers()
{
    int host_weights[4] = {1, 2, 3, 4};
    cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights);
    int *values = device_array<int>(2 * COUNT), *more = device_array<int>(COUNT);
    Range range;
    memset(&range, getpid(), sizeof range);
    range.step = 3;
    range.begin = values + COUNT;
    range.end = values + 2 * COUNT;
    fill<<<1, COUNT>>>(range, Nothing());

    Node *first = device_array<Node>(1), *second = device_array<Node>(1), node;
    memset(&node, getpid(), sizeof node);
    node.tag = 5;
    node.next = second;
    node.values = values;
    cudaMemcpy(first, &node, sizeof node, cudaMemcpyHostToDevice);
    node.next = nullptr;
    node.values = more;
    cudaMemcpy(second, &node, sizeof node, cudaMemcpyHostToDevice);
    walk<<<1, COUNT>>>(first, device_array<int *>(COUNT));

    int *never_written = device_array<int>(COUNT);
    cudaMemset(never_written, getpid(), COUNT * sizeof(int));
    copy_from_one<int, 7><<<1, COUNT>>>(never_written - 1, more - 1);
}

// nvcc makes this closure larger than other compilers do.
static void closure()
{
    int *values = device_array<int>(COUNT), factor = 5;
    auto times = [factor] __host__ __device__(int i) { return factor * i; };
    each<<<1, COUNT>>>([=] __device__(int i) { values[i] = times(i); });
}

static void kinds_of_memory()
{
    char *rows;
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, 10 * sizeof(int), 6);
    pitched<<<1, dim3(10, 6)>>>(rows, pitch);
    cudaFree(rows);

    int *pinned, *managed, *ordered;
    cudaMallocHost(&pinned, COUNT * sizeof(int));
    cudaMallocManaged(&managed, COUNT * sizeof(int));
    for (int i = 0; i < COUNT; i++)
        pinned[i] = managed[i] = i;
    cudaStream_t one, other;
    cudaStreamCreate(&one);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaMallocAsync(&ordered, COUNT * sizeof(int), other);
    cudaMemcpyAsync(ordered, managed, COUNT * sizeof(int), cudaMemcpyDefault, other);
    mix<<<1, COUNT, 0, one>>>(pinned, 1);
    mix<<<1, COUNT, 0, other>>>(ordered, 2);
    mix<<<1, COUNT, 0, other>>>(managed, 3);
    cudaFreeAsync(ordered, other);
    cudaDeviceSynchronize();

    mix<<<1, 4096>>>(managed, 4);
    printf("refused: %d\n", cudaGetLastError() != cudaSuccess);
}

static void graph()
{
    int *values = device_array<int>(COUNT);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraphExec_t executable = nullptr;
    for (int round = 0; round < 2; round++) {
        cudaGraph_t captured;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        cudaMemsetAsync(values, round + 1, COUNT * sizeof(int), stream);
        mix<<<1, COUNT, 0, stream>>>(values, 5 + round);
        mix<<<1, COUNT / 2, 0, stream>>>(values, 7);
        cudaStreamEndCapture(stream, &captured);
        cudaGraphExecUpdateResultInfo result;
        if (executable)
            cudaGraphExecUpdate(executable, captured, &result);
        else
            cudaGraphInstantiate(&executable, captured, 0);
        cudaGraphDestroy(captured);
        cudaGraphLaunch(executable, stream);
    }
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(executable);
    int first;
    cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
    printf("graph: %d\n", first);
}

// Their first launches are alike, so nothing tells the threads apart until their second.
static void threads()
{
    std::vector<std::thread> all;
    for (int seed = 1; seed <= 3; seed++)
        all.emplace_back([seed] {
            usleep(getpid() * (seed + 4) % 7 * 1000);
            int *values = device_array<int>(COUNT);
            mix<<<1, COUNT>>>(values, 9);
            for (int round = 0; round < 3; round++) {
                usleep(getpid() * (seed + round) % 5 * 500);
                mix<<<1, COUNT>>>(values, seed);
            }
            cudaFree(values);
        });
    for (std::thread &each : all)
        each.join();
}

int main()
{
    pointers();
    closure();
    kinds_of_memory();
    graph();
    threads();
    cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
