// mbarrier phases by state and by parity, transaction counts, and the asynchronous copies that signal them.
#include <stdio.h>

enum { THREADS = 64, ROUNDS = 4 };

__device__ unsigned shared_address(const void *pointer)
{
    return __cvta_generic_to_shared(pointer);
}

__device__ void wait_for_parity(unsigned barrier, int parity)
{
    asm volatile("{ .reg .pred done; WAIT: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@done bra.uni DONE; bra WAIT; DONE: }" ::"r"(barrier),
                 "r"(parity)
                 : "memory");
}

// The upper warp drops out after one round.
__global__ void phases(int *out)
{
    __shared__ unsigned long long object;
    __shared__ int values[ROUNDS][THREADS];
    int t = threadIdx.x, sum = 0;
    if (t == 0)
        asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(&object), "n"(+THREADS) : "memory");
    __syncthreads();
    for (int round = 0; round < ROUNDS; round++) {
        unsigned long long state;
        values[round][t] = t + sum;
        if (t >= 32) {
            asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(shared_address(&object)) : "memory");
            break;
        }
        asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(state) : "l"(&object) : "memory");
        for (int done = 0; !done;)
            asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                         : "=r"(done)
                         : "l"(&object), "l"(state)
                         : "memory");
        sum += values[round][round ? 31 - t : 63 - t] * (round + 1);
    }
    out[t] = sum;
}

__global__ void pending(int *out)
{
    __shared__ unsigned long long object;
    asm volatile("{ .reg .b64 state; mbarrier.init.shared.b64 [%2], 10;\n"
                 "mbarrier.arrive.noComplete.shared.b64 state, [%2], 3; mbarrier.pending_count.b64 %0, state;\n"
                 "mbarrier.arrive.noComplete.shared.b64 state, [%2], 2; mbarrier.pending_count.b64 %1, state;\n"
                 "mbarrier.inval.shared.b64 [%2]; }"
                 : "=&r"(out[0]), "=&r"(out[1])
                 : "r"(shared_address(&object))
                 : "memory");
}

__global__ void copies(const int *in, int *out)
{
    __shared__ unsigned long long object;
    __shared__ __align__(16) int bulk[THREADS], single[THREADS];
    int t = threadIdx.x;
    unsigned barrier = shared_address(&object);
    if (t == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], %1; fence.proxy.async;" ::"r"(barrier), "n"(THREADS + 1) : "memory");
    __syncthreads();
    for (int round = 0; round < ROUNDS; round++, in += THREADS) {
        if (t == THREADS - 1)
            asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;\n"
                         "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];" ::"r"(barrier),
                         "r"(shared_address(bulk)), "l"(in), "n"(sizeof bulk)
                         : "memory");
        asm volatile("{ .reg .pred skip; setp.eq.s32 skip, %3, 0; cp.async.ca.shared.global [%1], [%2], 4, skip;\n"
                     "cp.async.mbarrier.arrive.noinc.shared.b64 [%0]; }" ::"r"(barrier),
                     "r"(shared_address(single + t)), "l"(in + t), "r"(t % 3)
                     : "memory");
        wait_for_parity(barrier, round % 2);
        out[t] += bulk[THREADS - 1 - t] * 1000 + single[(t + 33) % THREADS];
        __syncthreads();
    }
    if (t == 0)
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 32;\n"
                     "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(out + THREADS),
                     "r"(shared_address(bulk))
                     : "memory");
}

static void show(const char *name, int *values, int count)
{
    printf("%s (%s):", name, cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < count; values[i++] = 0)
        printf(" %d", values[i]);
    printf("\n");
}

int main()
{
    int *in, *out;
    cudaMallocManaged(&in, ROUNDS * THREADS * sizeof *in);
    cudaMallocManaged(&out, 2 * THREADS * sizeof *out);
    for (int i = 0; i < ROUNDS * THREADS; i++)
        in[i] = i * 37 % 101;
    phases<<<1, THREADS>>>(out);
    show("phases", out, THREADS);
    pending<<<1, 1>>>(out);
    show("pending", out, 2);
    copies<<<1, THREADS>>>(in, out);
    show("copies", out, THREADS + 8);
}
