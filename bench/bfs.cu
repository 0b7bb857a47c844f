// Breadth-first search of a random graph, one thread to a vertex: few lanes of a warp have work, and unequal amounts.
#include "bench.h"

#ifndef BENCH_OPENCL
__global__ void expand(const int *__restrict__ starts, const int *__restrict__ targets, int *levels, int level, int n)
{
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= n || levels[vertex] != level)
        return;
    for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++)
        if (levels[targets[edge]] == 0)
            levels[targets[edge]] = level + 1;
}
#endif

int main()
{
    const int n = 200'000, depth = 12;
    std::vector<int> firsts(n + 1), want(n);
    for (int i = 0; i < n; i++)
        firsts[i + 1] = firsts[i] + 2 + scramble(i) % 14;
    auto edges = table(firsts[n], [](int i) { return int(scramble(~i) % n); });
    int *starts = device_copy(firsts), *targets = device_copy(edges), *levels = device_zeros<int>(n);
    want[0] = 1;
    measure(
        [&] {
            for (int level = 1; level < depth; level++)
                LAUNCH(expand, blocks(n, 256), 256, starts, targets, levels, level, n);
        },
        [&] { upload(levels, want.data(), n * sizeof(int)); });
    for (int level = 1; level < depth; level++)
        for (int i = 0; i < n; i++)
            for (int edge = firsts[i]; want[i] == level && edge < firsts[i + 1]; edge++)
                if (want[edges[edge]] == 0)
                    want[edges[edge]] = level + 1;
    verify(levels, n, [&](int i) { return want[i]; });
}
