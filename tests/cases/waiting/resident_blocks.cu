// More blocks than there are CPUs meet in several ways. Each keeps values in registers, arrays and shared memory meanwhile.
#include <cooperative_groups.h>
#include <cstdio>
#include <vector>

namespace cg = cooperative_groups;

enum { BLOCKS = 70, THREADS = 96, SIZE = BLOCKS * THREADS, STEPS = 4 };
enum way { PLAINLY, IN_A_CALL, SPLIT, BY_WARP, BY_HAND };

__device__ __noinline__ void synchronise(const cg::grid_group &grid)
{
    grid.sync();
}

__device__ void meet_by_hand(unsigned *count, unsigned step)
{
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        __threadfence();
        atomicAdd(count, 1);
        while (atomicAdd(count, 0) < (step + 1) * gridDim.x) {
        }
        __threadfence();
    }
    __syncthreads();
}

template <way WAY> __global__ void mix(unsigned *from, unsigned *to, unsigned *count, int live)
{
    __shared__ unsigned kept[THREADS];
    cg::grid_group grid = cg::this_grid();
    int t = threadIdx.y * blockDim.x + threadIdx.x, i = blockIdx.x * THREADS + t;
    unsigned seen[STEPS], sum = i, extra = 0;
    kept[t] = blockIdx.x;
    if (t >= live)
        return;
    for (int step = 0; step < STEPS; step++) {
        seen[(step + t) % STEPS] = from[i + 3 * THREADS < SIZE ? i + 3 * THREADS : t];
        to[i] = sum = sum * 31 + seen[(step + t) % STEPS];
        kept[t] += sum;
        if (WAY == PLAINLY) {
            grid.sync();
        } else if (WAY == IN_A_CALL) {
            synchronise(grid);
        } else if (WAY == SPLIT) {
            auto token = grid.barrier_arrive();
            kept[t] ^= 5;
            grid.barrier_wait(static_cast<decltype(token) &&>(token));
        } else if (WAY == BY_WARP) {
            if (t < 32)
                extra += __reduce_add_sync(~0u, sum);
            grid.sync();
        } else {
            meet_by_hand(count, step);
        }
        unsigned *swapped = from;
        from = to, to = swapped;
    }
    to[i] = sum + extra + kept[t] + seen[blockIdx.x % STEPS];
}

// Each block adds up the sums of those before it, as far back as one that knows its prefix.
__global__ void look_back(unsigned long long *states, unsigned *tickets, unsigned *prefixes)
{
    __shared__ unsigned place, prefix;
    if (threadIdx.x == 0) {
        place = atomicAdd(tickets, 1);
        unsigned own = place * place + 1, sum = 0;
        atomicExch(&states[place], 1ull << 32 | own);
        for (unsigned other = place; other-- > 0;) {
            unsigned long long state;
            while (!(state = atomicAdd(&states[other], 0))) {
            }
            sum += (unsigned)state;
            if (state >> 33)
                break;
        }
        atomicExch(&states[place], 2ull << 32 | (sum + own));
        prefix = sum;
    }
    __syncthreads();
    prefixes[place * THREADS + threadIdx.x] = prefix + threadIdx.x;
}

static void show(const char *name, const unsigned *device)
{
    std::vector<unsigned> values(SIZE);
    cudaError_t status = cudaMemcpy(values.data(), device, SIZE * sizeof *device, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (unsigned value : values)
        hash = hash * 1000003 + value;
    printf("%s: %s %08x\n", name, cudaGetErrorName(status), hash);
}

static unsigned *fresh(int byte)
{
    unsigned *words;
    cudaMalloc(&words, SIZE * sizeof *words);
    cudaMemset(words, byte, SIZE * sizeof *words);
    return words;
}

template <way WAY> static void run(const char *name, dim3 block = THREADS, int live = THREADS)
{
    unsigned *from = fresh(1), *to = fresh(2), *count = fresh(0);
    void *arguments[] = {&from, &to, &count, &live};
    if (WAY == BY_HAND)
        mix<WAY><<<BLOCKS, block>>>(from, to, count, live);
    else
        cudaLaunchCooperativeKernel((void *)mix<WAY>, BLOCKS, block, arguments);
    show(name, to);
    cudaFree(from), cudaFree(to), cudaFree(count);
}

int main()
{
    run<PLAINLY>("plainly");
    run<PLAINLY>("in rows", dim3(32, 3));
    run<PLAINLY>("after threads exit", THREADS, 40);
    run<IN_A_CALL>("in a call");
    run<SPLIT>("split");
    run<BY_WARP>("after one warp's work");
    run<BY_HAND>("by hand");
    unsigned *states = fresh(0), *tickets = fresh(0), *prefixes = fresh(0);
    look_back<<<BLOCKS, THREADS>>>((unsigned long long *)states, tickets, prefixes);
    show("looking back", prefixes);
    cudaFree(states), cudaFree(tickets), cudaFree(prefixes);
}
