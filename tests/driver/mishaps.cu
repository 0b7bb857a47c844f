// mishaps.cu: a program that goes wrong in the way that its argument names, and prints how that ended.
// running.py finds the lines that messages must name by their comments.
// clang-format off
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

__managed__ int flag, result;

__device__ void put(int *place, int value)
{
    *place = value; // stores
}

__global__ void store(int *out, int *nowhere)
{
    out[threadIdx.x] = 1;
    if (threadIdx.x > 2)
        put(nowhere + threadIdx.x * threadIdx.x, 2);
    out[threadIdx.x + 32] = 3;
}

__global__ void add(int *out, int *nowhere)
{
    *out = 1;
    atomicAdd(nowhere, 1); // adds
}

__global__ void copy(int *out, int *nowhere)
{
    *out = 256;
    memcpy(out + 1, nowhere, out[threadIdx.x] / 2); // copies
}

__global__ void run_away(unsigned *x)
{
    for (*x = 2; *x != 1;) *x = *x * 6 + threadIdx.x * 2; // loops
}

__device__ int descend(int n) { return n == -1 ? 0 : descend(n + 2) * descend(n + 4) + n; } // recurses

__global__ void overflow(int *x) { *x = descend(*x); }

__global__ void spin()
{
    while (!atomicAdd(&flag, 0)) {} // spins
}

__global__ void meet(int *x)
{
    __syncthreads();
    atomicAdd(x, 1);
}

#ifdef __CUDACC_RDC__
__global__ void child(int turn)
{
    result = result * 10 + turn;
    __threadfence();
    atomicExch(&flag, turn);
}

__global__ void parent()
{
    for (int turn = 1; turn <= 2; turn++) {
        child<<<1, 1>>>(turn);
        while (atomicAdd(&flag, 0) != turn) {}
    }
    child<<<1, 1>>>(3);
}
#endif

static void launch_in_forked_child(int *memory)
{
    spin<<<1, 1>>>();
    if (fork() == 0) {
        meet<<<1, 1>>>(memory);
        return;
    }
    wait(nullptr);
    flag = 1;
}

static void launch(const char *mishap, int *memory)
{
    auto is = [&](const char *name) { return strcmp(mishap, name) == 0; };
    if (is("store"))
        store<<<1, 32>>>(memory, nullptr);
    if (is("add"))
        add<<<1, 32>>>(memory, nullptr);
    if (is("copy"))
        copy<<<1, 1>>>(memory, nullptr);
    if (is("run_away"))
        run_away<<<1, 32>>>((unsigned *)memory);
    if (is("overflow"))
        overflow<<<1, 1>>>(memory);
    if (is("spin") || is("exit") || is("interrupt"))
        spin<<<1, 32>>>();
    if (is("outstay")) {
        spin<<<1, 32>>>();
        flag = getchar();
    }
    if (is("exit"))
        exit(7);
    if (is("interrupt"))
        kill(0, SIGINT);
    if (is("fork"))
        launch_in_forked_child(memory);
    if (is("meet"))
        meet<<<2, 1024>>>(memory);
#ifdef __CUDACC_RDC__
    if (is("parent"))
        parent<<<1, 1>>>();
#endif
}

int main(int, char **arguments)
{
    int *memory;
    cudaMalloc(&memory, 64 * sizeof *memory);
    launch(arguments[1], memory);
    printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
    printf(result ? " %d\n" : "\n", result);
}
