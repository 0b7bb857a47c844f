/* harness.cuh: opens every generated program. It holds what kernels call, their inputs, and a main() that prints
 * "SEED HASH" for each kernel, or for those from the seed given as its argument. */
#include <stdio.h>
#include <stdlib.h>

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;

struct Record {
    i16 x;
    u16 y;
    u32 z;
};

struct Options {
    u8 tag;
    i16 level;
    float scale;
    i64 wide;
    i32 table[8];
};

#define PARAMETERS                                                                                                     \
    char *out, const char *noise, const i32 *__restrict__ ramp, const float *floats, const double *doubles,            \
        Options options, i32 zero
#define BLOCK_THREADS (blockDim.x * blockDim.y * blockDim.z)
#define ALL_THREADS (BLOCK_THREADS * gridDim.x * gridDim.y * gridDim.z)
#define FLAT_INDICES                                                                                                   \
    const i32 tid = threadIdx.x, bid = blockIdx.x, gid = blockIdx.x * blockDim.x + threadIdx.x, lane = tid % 32,       \
              warp = tid / 32
#define INDICES                                                                                                        \
    const i32 tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,                               \
              bid = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x, gid = bid * BLOCK_THREADS + tid,   \
              lane = tid & 31, warp = tid >> 5
#define START_COOPERATING(threads, rank)                                                                               \
    __shared__ u32 cells[threads];                                                                                     \
    u32 *const words = (u32 *)out;                                                                                     \
    const u32 tid = rank, bid = blockIdx.x, gid = bid * threads + tid, lane = tid % 32, warp = tid / 32,               \
              given = options.table[5], loaded = counts[bid];                                                          \
    u32 a = gid, b = gid * 0x9e3779b9u >> 9, c = given
#define UNALIGNED_BARRIER asm volatile("barrier.sync 0;" ::: "memory")

extern __shared__ u64 dynamic_shared[];
__constant__ i32 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
__device__ u32 counts[2] = {2, 3};

#define SYNC_AT(id, threads) asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory")
#define ARRIVE_AT(id, threads) asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory")
#define COUNT_AT(id, threads, vote)                                                                                    \
    ({                                                                                                                 \
        u32 votes;                                                                                                     \
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; bar.red.popc.u32 %0, %1, %2, p; }"                         \
                     : "=r"(votes)                                                                                     \
                     : "r"(id), "r"(threads), "r"((u32)vote)                                                           \
                     : "memory");                                                                                      \
        votes;                                                                                                         \
    })
#define EXPECT(barrier, count) ({ asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(count) : "memory"); })
#define ARRIVE(barrier) asm volatile("mbarrier.arrive.b64 _, [%0];" ::"l"(barrier) : "memory")
#define AWAIT(barrier, parity)                                                                                         \
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.b64 p, [%0], %1; @!p bra again; }" ::"l"(barrier),   \
                 "r"(parity)                                                                                           \
                 : "memory")

/* A NaN's sign and payload are not defined, so none may reach the output. */
template <class T> __device__ inline T canonical(T value)
{
    return value == value ? value : (T)77;
}

template <class T> __device__ inline void mix(u32 &hash, T value)
{
    u32 words[2] = {0, 0};
    value = canonical(value);
    memcpy(words, &value, sizeof value);
    hash = hash * 33 + (hash >> 27) + words[0] + words[1] * 5;
}

template <class T> __device__ inline i32 truncated(T value)
{
    return value > (T)-1e9 && value < (T)1e9 ? (i32)value : 0;
}

template <class T> __device__ inline T clamped(T value, T low, T high)
{
    return value < low ? low : value > high ? high : value;
}

template <class T> __device__ inline T quotient(T a, T b)
{
    return b == 0 || b == (T)-1 ? a : a / b;
}

template <class T> __device__ inline T modulo(T a, T b)
{
    return b == 0 || b == (T)-1 ? a : a % b;
}

template <class T> __device__ inline void fill_tile(T *tile, i32 tid, i32 threads)
{
    tile[tid] = tile[tid + threads] = tile[tid + 2 * threads] = (T)tid;
    __syncthreads();
}

/* The lane of a mask that follows this one, or else its first. */
__device__ inline u32 next_lane(u32 mask, u32 lane)
{
    u32 higher = mask & ~1u << lane;
    return __ffs(higher ? higher : mask) - 1;
}

__device__ inline u32 same_side(u32 mask, bool side)
{
    u32 ayes = __ballot_sync(mask, side);
    return side ? ayes : mask & ~ayes;
}

__device__ inline u32 exchange_in_warp(u32 mask, u32 *cells, u32 lane, u32 source, u32 value)
{
    cells[lane] = value;
    __syncwarp(mask);
    value = cells[source];
    __syncwarp(mask);
    return value;
}

__device__ __noinline__ u32 scrambled(u32 value, i32 rounds)
{
    for (; rounds > 0; rounds--)
        value = value & 1 ? value * 3 + 1 : value / 2;
    return value;
}

__device__ u32 descend(u32 value, i32 depth)
{
    return depth <= 0 ? value : descend(value + 1, depth - 1) * 3 ^ descend(value >> 1, depth - 2);
}

template <class Body> __device__ void recur(i32 depth, Body &body)
{
    if (depth <= 0)
        return;
    recur(depth - 1, body);
    body();
}

template <class Body> __device__ void call_body(void *body)
{
    (*(Body *)body)();
}

template <class Yes, class No> __device__ void call_either(bool test, Yes &yes, No &no)
{
    void (*volatile target)(void *) = test ? call_body<Yes> : call_body<No>;
    target(test ? (void *)&yes : (void *)&no);
}

__device__ __noinline__ Record make_record(u32 value, i32 shift)
{
    return Record{(i16)shift, (u16)value, value >> shift};
}

__device__ __noinline__ u32 with_thread_index(u32 value, i32 factor)
{
    return value + factor * threadIdx.x + 7 * threadIdx.y + 11 * threadIdx.z + blockIdx.x;
}

__device__ __noinline__ u32 exchange(u32 *cell, u32 value)
{
    u32 old = *cell;
    *cell = old * 3 + value;
    return old;
}

enum { INPUT_LENGTH = 8192 };

static struct Inputs {
    alignas(16) u32 noise[4 * INPUT_LENGTH];
    i32 ramp[INPUT_LENGTH]; /* mostly its own index, so that some warps find it contiguous */
    float floats[INPUT_LENGTH];
    double doubles[INPUT_LENGTH];
} host_inputs, *inputs;
static const Options given_options = {200, -12345, 1.25f, -0x123456789abll, {3, -1, 0, 64, 0x7fffffff, 9, -70000, 31}};
static char *output;
static long first_seed;

#define ARGUMENTS output, (const char *)inputs->noise, inputs->ramp, inputs->floats, inputs->doubles, given_options, 0
#define RUN(seed, bytes, launch)                                                                                       \
    if (seed >= first_seed) {                                                                                          \
        check(cudaMalloc((void **)&output, bytes));                                                                    \
        check(cudaMemset(output, 0, bytes));                                                                           \
        launch;                                                                                                        \
        print_hash(seed, bytes);                                                                                       \
    }

static inline u32 at_run_time(u32 value)
{
    volatile u32 hidden = value;
    return hidden;
}

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
}

static void print_hash(long seed, size_t bytes)
{
    u64 *words = (u64 *)malloc(bytes), hash = 0;
    check(cudaGetLastError());
    check(cudaMemcpy(words, output, bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(output));
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15ull;
    free(words);
    printf("%ld %016llx\n", seed, hash);
    fflush(stdout);
}

static void make_inputs()
{
    static const double special[] = {0.0, -0.0, 1.0, 1e-42, 3e38, -1e300, __builtin_inf(), __builtin_nan("")};
    u64 state = 1;
    for (int i = 0; i < 4 * INPUT_LENGTH; i++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        u32 word = state >> 32, pick = state >> 24 & 255;
        host_inputs.noise[i] = pick < 96 ? word % 5 - 1 : word;
        if (i < INPUT_LENGTH) {
            host_inputs.ramp[i] = pick < 5 ? word % INPUT_LENGTH : i;
            host_inputs.doubles[i] = pick < 8 ? special[pick] : (i32)word / 3e7;
            host_inputs.floats[i] = (float)host_inputs.doubles[i];
        }
    }
    check(cudaMalloc((void **)&inputs, sizeof *inputs));
    check(cudaMemcpy(inputs, &host_inputs, sizeof *inputs, cudaMemcpyHostToDevice));
}

static void run_kernels();

int main(int argc, char **argv)
{
    first_seed = argc > 1 ? atol(argv[1]) : 0;
    make_inputs();
    run_kernels();
    check(cudaFree(inputs));
    return 0;
}
