// Recursions that whole warps go through, with each kind of argument and result, and each kind of memory.
#include "parts/show.h"

struct Pair { unsigned a; double b; };
struct Wide { unsigned words[7]; };

__device__ unsigned tree(unsigned x, int depth) {
    return depth ? tree(x * 3 + 1, depth - 1) ^ 5 * tree(x >> 1, depth - 1) : x + threadIdx.x * 7 + threadIdx.y;
}

__device__ Pair pairs(Pair p, bool odd, signed char step, int depth) {
    if (!depth) return p;
    Pair below = pairs({p.a + step, p.b + odd}, !odd, -step, depth - 1);
    return {below.a * 3 + odd, below.b * 2 + p.a};
}

__device__ Wide rotate(Wide w, unsigned by, int depth) {
    unsigned first = w.words[by % 7] += depth;
    if (depth) w = rotate(w, by + first, depth - 1);
    w.words[depth % 7] ^= first;
    return w;
}

__device__ bool is_odd(unsigned n, unsigned* steps);
__device__ __noinline__ bool is_even(unsigned n, unsigned* steps) { return !n || (is_odd(n - 1, steps) & !!++*steps); }
__device__ __noinline__ bool is_odd(unsigned n, unsigned* steps) { return n && (is_even(n - 1, steps) & !!++*steps); }

__device__ unsigned tally(unsigned x, int depth, unsigned* total) {
    __shared__ unsigned last[128];
    extern __shared__ unsigned more[];
    unsigned own[5] = {x, 1, 2, 3, 4}, rank = threadIdx.y * blockDim.x + threadIdx.x;
    last[rank] = x;
    more[rank] = x / 3;
    atomicAdd(total, x % 5);
    own[x % 5] += depth ? tally(x * 7 + 1, depth - 1, total) : blockIdx.x;
    return own[x / 5 % 5] + own[x % 5] + last[rank] + more[rank];
}

__global__ void kinds(unsigned* out, int depth, int spread) {
    unsigned i = own_place(), steps = 0;
    depth += i % spread;
    Pair pair = pairs({i, 1}, i % 3, i % 5, depth);
    Wide wide = rotate({{i, 1, 2, 3, 4, 5, 6}}, i, depth);
    unsigned sum = tree(i, depth) + pair.a + unsigned(pair.b) + wide.words[i % 7] + is_even(depth + i % 2, &steps);
    out[i + 1] = sum + steps + tally(i, depth, out);
}

__device__ unsigned chain(unsigned x, int depth) { return depth ? chain(x + depth, depth - 1) / 3 + x : x; }
__global__ void deep(unsigned* out, int depth) { out[own_place()] = chain(own_place(), depth); }

int main() {
    cudaDeviceSetLimit(cudaLimitStackSize, 48 << 10);
    show("same depth", 257, [](unsigned* out) { kinds<<<2, 128, 512>>>(out, 4, 1); });
    show("many depths", 257, [](unsigned* out) { kinds<<<2, 128, 512>>>(out, 0, 7); });
    show("odd rows", 101, [](unsigned* out) { kinds<<<2, dim3(10, 5), 512>>>(out, 2, 3); });
    show("deep", 64, [](unsigned* out) { deep<<<1, 64>>>(out, 700); });
}
