// Loops that never wait, but run long enough to yield, and then go on to warp functions and barriers.
#include <cstdio>

const unsigned SLOTS = 1024, TICKETS = 150000;

// Every key starts at slot 0, so lanes leave the loop after very different numbers of rounds.
__global__ void insert(unsigned *table, unsigned long long *total)
{
    __shared__ unsigned sums[4];
    for (unsigned round = 0; round < 2; round++) {
        unsigned key = 1 + round * 512 + blockIdx.x * blockDim.x + threadIdx.x, slot = 0;
        while (atomicCAS(&table[slot], 0, key))
            slot = (slot + 7) % SLOTS;
        unsigned sum = slot + key;
        for (int distance = 16; distance; distance /= 2)
            sum += __shfl_xor_sync(~0u, sum, distance);
        if (threadIdx.x % 32 == 31)
            sums[threadIdx.x / 32] = sum;
        __syncthreads();
        if (threadIdx.x == 0)
            atomicAdd(total, sums[0] + sums[1] + sums[2] + sums[3]);
        __syncthreads();
    }
}

__global__ void serve_by_half_warp(unsigned *next, unsigned long long *total)
{
    unsigned half = 0xffffu << (threadIdx.x & 16);
    unsigned long long sum = 0;
    for (;;) {
        unsigned ticket = threadIdx.x % 16 ? 0 : atomicAdd(next, 1);
        ticket = __shfl_sync(half, ticket, 0, 16);
        if (ticket >= TICKETS)
            break;
        sum += __reduce_add_sync(half, ticket + threadIdx.x % 16);
    }
    atomicAdd(total, sum);
}

__global__ void serve_by_block(unsigned *next, unsigned long long *total)
{
    __shared__ unsigned ticket;
    unsigned long long sum = 0;
    for (;;) {
        if (threadIdx.x == 0)
            ticket = atomicAdd(next, 1);
        __syncthreads();
        unsigned mine = ticket;
        __syncthreads();
        if (mine >= TICKETS)
            break;
        sum += mine ^ threadIdx.x;
    }
    atomicAdd(total, sum);
}

static void run(const char *name, void (*kernel)(unsigned *, unsigned long long *), int blocks, int threads)
{
    unsigned long long *total, found;
    cudaMalloc(&total, sizeof *total + SLOTS * sizeof(unsigned));
    cudaMemset(total, 0, sizeof *total + SLOTS * sizeof(unsigned));
    kernel<<<blocks, threads>>>((unsigned *)(total + 1), total);
    cudaMemcpy(&found, total, sizeof found, cudaMemcpyDeviceToHost);
    printf("%s: %llu\n", name, found);
    cudaFree(total);
}

int main()
{
    run("insert", insert, 4, 128);
    run("by half warp", serve_by_half_warp, 1, 32);
    run("by block", serve_by_block, 2, 40);
}
