// Barriers, warp functions and locks in recursions, and behind pointers and virtual calls.
#include "parts/show.h"

struct Span { unsigned* data; unsigned count, unused[5]; };

__device__ unsigned fold(Span span) {
    if (span.count == 1) return span.data[0];
    unsigned half = span.count /= 2, t = threadIdx.x;
    if (t < half) span.data[t] += 3 * span.data[t + half];
    unsigned large = __syncthreads_count(t < half && span.data[t] > 200);
    return fold(span) * 5 + large + span.count;
}

__device__ unsigned butterfly(unsigned x, int distance) {
    unsigned kept[3] = {x, x + 1, x + 2};
    if (distance) kept[x % 3] = butterfly(x * 3 + __shfl_xor_sync(~0u, x, distance), distance / 2);
    return kept[x / 3 % 3] + __ballot_sync(~0u, kept[0] & 1);
}

// The lanes meet at different depths.
__device__ unsigned meet(unsigned x, int depth) {
    return depth ? meet(x + depth, depth - 1) * 3 + x : __shfl_sync(~0u, x, threadIdx.x + 1);
}

__device__ unsigned add_locked(unsigned* lock, volatile unsigned* total, int depth) {
    if (!depth) return 1;
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    *total = *total + depth;
    __threadfence();
    atomicExch(lock, 0);
    return add_locked(lock, total, depth - 1) * 7 % 11 + depth;
}

__global__ void recursions(unsigned* out) {
    __shared__ unsigned data[64];
    unsigned i = own_place();
    data[threadIdx.x] = i;
    __syncthreads();
    unsigned sum = fold({data, blockDim.x, {}});
    sum = sum * 3 + butterfly(i, 16);
    sum = sum * 3 + meet(i, i % 4);
    out[i + 2] = sum * 3 + add_locked(out, out + 1, i % 3);
}

struct Step {
    __device__ virtual unsigned take(unsigned x) = 0;
};
struct Swap : Step {
    int distance = 1;
    __device__ unsigned take(unsigned x) override { return __shfl_xor_sync(~0u, x, distance) + 1; }
};
struct Turn : Step {
    __device__ unsigned take(unsigned x) override { return __shfl_xor_sync(~0u, x, 5) * 3; }
};
struct Mirror : Step {
    __device__ unsigned take(unsigned x) override {
        __shared__ unsigned places[64];
        __syncthreads();
        places[threadIdx.x] = x;
        __syncthreads();
        return places[blockDim.x - 1 - threadIdx.x];
    }
};
struct Both : Step {
    Step *first, *second;
    __device__ Both(Step* first, Step* second) : first(first), second(second) {}
    __device__ unsigned take(unsigned x) override { return second->take(first->take(x) + x) + x; }
};
__device__ Step* steps[4];

__global__ void build() {
    steps[0] = new Swap;
    steps[1] = new Turn;
    steps[2] = new Mirror;
    steps[3] = new Both(steps[2], new Both(steps[0], steps[2]));
}

// The lanes of one shuffle come through two functions.
__global__ void virtual_calls(unsigned* out) {
    unsigned i = own_place();
    out[i] = steps[3]->take(steps[i / 2 % 2]->take(i));
}

int main() {
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    show("recursions", 130, [](unsigned* out) { recursions<<<2, 64>>>(out); });
    build<<<1, 1>>>();
    show("virtual", 128, [](unsigned* out) { virtual_calls<<<2, 64>>>(out); });
}
