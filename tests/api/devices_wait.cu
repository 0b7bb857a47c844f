// devices_wait.cu: kernels of three devices pass a token round, and each sees only its own device's variables.
#include "expect.h"

#include <cooperative_groups.h>

enum { DEVICES = 3, BLOCKS = 3, LAPS = 4 };

__constant__ int rank;
__device__ int sum;

__global__ void relay(volatile int *token, bool is_cooperative)
{
    for (int lap = 0; lap < LAPS; lap++) {
        // The later a block starts, the sooner its turn comes.
        int turn = (lap * BLOCKS + BLOCKS - 1 - blockIdx.x) * DEVICES + DEVICES - 1 - rank;
        if (threadIdx.x == 0) {
            while (*token != turn) {
            }
            atomicAdd(&sum, 1 + *(volatile int *)&rank);
            __threadfence_system();
            *token = turn + 1;
        }
        __syncthreads();
        if (is_cooperative)
            cooperative_groups::this_grid().sync();
    }
}

__global__ void await(volatile int *token)
{
    sum = 5;
    while (!*token) {
    }
    *token = *(volatile int *)&sum;
}

static int sum_on(int device)
{
    int found;
    SUCCEEDS(cudaSetDevice(device));
    SUCCEEDS(cudaMemcpyFromSymbol(&found, sum, sizeof found));
    return found;
}

static void pass_token(int *token, bool is_cooperative)
{
    *token = 0;
    void *arguments[] = {&token, &is_cooperative};
    for (int device = 0, zero = 0; device < DEVICES; device++) {
        SUCCEEDS(cudaSetDevice(device));
        SUCCEEDS(cudaMemcpyToSymbol(rank, &device, sizeof device));
        SUCCEEDS(cudaMemcpyToSymbol(sum, &zero, sizeof zero));
        SUCCEEDS(is_cooperative ? cudaLaunchCooperativeKernel((void *)relay, BLOCKS, 64, arguments)
                                : cudaLaunchKernel((void *)relay, BLOCKS, 64, arguments));
    }
    for (int device = 0; device < DEVICES; device++)
        EXPECT(sum_on(device), LAPS * BLOCKS * (1 + device));
    EXPECT(*token, LAPS * BLOCKS * DEVICES);
}

// The host reads another device's variable before it lets the kernel go.
static void read_beside_a_wait(int *token)
{
    *token = 0;
    SUCCEEDS(cudaSetDevice(0));
    await<<<1, 1>>>(token);
    EXPECT(sum_on(1), LAPS * BLOCKS * 2);
    *(volatile int *)token = 1;
    EXPECT(sum_on(0), 5);
    EXPECT(*token, 5);
}

int main()
{
    int *token;
    SUCCEEDS(cudaHostAlloc(&token, sizeof *token, cudaHostAllocPortable));
    pass_token(token, false);
    pass_token(token, true);
    read_beside_a_wait(token);
}
