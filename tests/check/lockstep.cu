// What one event for a whole warp could get wrong. Each line that must be reported says so.
#include <cstdio>
#include <cstring>

struct triple {
    int a, b, c;
};

struct alignas(16) pair {
    long long first, second;
};

__global__ void agree(int *flag, triple *one, const triple *model, char *bytes, int length)
{
    *flag = 1;
    *one = *model;
    memset(bytes, 7, length);
}

__global__ void disagree(int *flag, triple *one, const triple *models, char *bytes, int length)
{
    *flag = threadIdx.x != 31;          // error: race
    *one = models[threadIdx.x == 31];   // error: race
    memset(bytes, threadIdx.x, length); // error: race
}

__global__ void copy_past_the_ends(triple *to, const triple *from)
{
    to[threadIdx.x] = from[threadIdx.x + 1]; // error: out-of-bounds
    __syncwarp();
    to[threadIdx.x + 2] = from[0]; // error: out-of-bounds
}

__global__ void exchange_wide(pair *pairs)
{
    atomicExch(&pairs[threadIdx.x], pair{1, 2}); // error: out-of-bounds
}

__global__ void sync_in_halves(int *out)
{
    __shared__ int seen[32];
    seen[threadIdx.x] = threadIdx.x;
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    out[threadIdx.x] = seen[threadIdx.x ^ 15];
}

__global__ void sync_from_two_branches(int *out)
{
    __shared__ int seen[32];
    if (threadIdx.x % 2) {
        seen[threadIdx.x] = 1;
        __syncwarp();
        out[threadIdx.x] = seen[threadIdx.x - 1] + 1;
    } else {
        seen[threadIdx.x] = 2;
        __syncwarp();
        out[threadIdx.x] = seen[threadIdx.x + 1] * 3;
    }
}

__global__ void name_lanes_that_exit(int *out)
{
    if (threadIdx.x >= 20)
        return;
    int votes = __ballot_sync(0xffffffff, threadIdx.x % 2);
    __syncthreads();
    out[threadIdx.x] = votes;
}

__global__ void name_lanes_at_a_barrier(int *out)
{
    int value = threadIdx.x;
    if (threadIdx.x % 32 < 20) {
        value += __ballot_sync(0xffffffff, value > 3); // error: warp-mask
        __syncwarp();                                  // error: warp-mask
    }
    __syncthreads();
    out[threadIdx.x] = value;
}

__global__ void wait_for_each_other(int *out)
{
    if (threadIdx.x < 16)
        out[threadIdx.x] = __ballot_sync(0xffffffff, 1); // error: warp-mask
    else
        __syncwarp();
}

// The first half of the warp does not wait for the second at the same kind of call.
__global__ void wait_apart(int *out, unsigned low, unsigned high)
{
    if (threadIdx.x < 16)
        out[threadIdx.x] = __ballot_sync(low, 1) + 1; // error: warp-mask
    else
        out[threadIdx.x] = __ballot_sync(high, threadIdx.x > 20) * 3;
}

__global__ void diverge_within_a_warp(int *out)
{
    if (threadIdx.x < 5) {
        __syncthreads(); // error: barrier-divergence
        out[threadIdx.x] = 1;
    } else {
        out[threadIdx.x] = 2;
        __syncthreads();
    }
}

int main()
{
    int *out;
    triple *triples, *models;
    pair *pairs;
    cudaMallocManaged(&out, 64 * sizeof *out);
    cudaMallocManaged(&triples, 3 * sizeof *triples);
    cudaMallocManaged(&models, 2 * sizeof *models);
    cudaMallocManaged(&pairs, 2 * sizeof *pairs);
    models[0] = {1, 2, 3};
    models[1] = {4, 5, 6};
    agree<<<1, 64>>>(out, triples, models, (char *)(out + 1), 8);
    disagree<<<1, 32>>>(out, triples, models, (char *)(out + 1), 8);
    copy_past_the_ends<<<1, 2>>>(triples, models);
    exchange_wide<<<1, 3>>>(pairs);
    sync_in_halves<<<1, 32>>>(out);
    sync_from_two_branches<<<1, 32>>>(out);
    name_lanes_that_exit<<<1, 64>>>(out);
    name_lanes_at_a_barrier<<<1, 64>>>(out);
    wait_for_each_other<<<1, 32>>>(out);
    wait_apart<<<1, 32>>>(out, 0xffffffff, 0xffff0001);
    diverge_within_a_warp<<<1, 32>>>(out);
    cudaError_t status = cudaDeviceSynchronize();
    printf("%s %d %d %d\n", cudaGetErrorName(status), triples[0].c, triples[1].c, triples[2].c);
    cudaFree(out);
    cudaFree(triples);
    cudaFree(models);
    cudaFree(pairs);
}
