// CUB's selection, run lengths, ranged histogram, segmented reduction and sorts, and warp-wide collectives.
// engines: simd fiber

#include <cub/cub.cuh>
#include <cuda_fp16.h>

#include "parts/summary.h"

constexpr int n = 20000, segments = 40;

struct IsOdd {
    __device__ bool operator()(int x) const { return x & 1; }
};
struct Less {
    __device__ bool operator()(int a, int b) const { return a < b; }
};

template <class T = int>
T *managed(const std::vector<int> &values) {
    T *memory;
    cudaMallocManaged(&memory, values.size() * sizeof(T));
    for (size_t i = 0; i < values.size(); i++) memory[i] = T(values[i]);
    return memory;
}

cub::CachingDeviceAllocator allocator(true);

#define RUN(algorithm, ...)                         \
    do {                                            \
        void *storage = nullptr;                    \
        size_t bytes = 0;                           \
        algorithm(storage, bytes, __VA_ARGS__);     \
        allocator.DeviceAllocate(&storage, bytes);  \
        algorithm(storage, bytes, __VA_ARGS__);     \
        allocator.DeviceFree(storage);              \
        cudaDeviceSynchronize();                    \
    } while (0)

__global__ void in_warps(const int *in, int *out) {
    using Scan = cub::WarpScan<long long, 16>;
    using Reduce = cub::WarpReduce<float, 8>;
    using Sort = cub::WarpMergeSort<int, 2>;
    using Histogram = cub::BlockHistogram<int, 64, 2, 64, cub::BLOCK_HISTO_ATOMIC>;
    __shared__ Scan::TempStorage scans[4];
    __shared__ Reduce::TempStorage reductions[8];
    __shared__ Sort::TempStorage sorts[2];
    __shared__ Histogram::TempStorage histogram;
    __shared__ unsigned bins[64];
    int t = threadIdx.x, keys[2] = {in[t] % 64, cub::ThreadLoad<cub::LOAD_LDG>(in + 64 + t) % 64};
    long long prefix;
    Scan(scans[t / 16]).InclusiveSum(keys[0], prefix);
    float sum = Reduce(reductions[t / 8]).HeadSegmentedSum((float)keys[1], t % 4 == 0);
    Sort(sorts[t / 32]).Sort(keys, Less());
    Histogram(histogram).Histogram(keys, bins);
    __syncthreads();
    out[t] = prefix + (t % 4 ? 0 : sum) * 100 + keys[1] * 10000 + bins[t] * 1000000;
}

int main() {
    std::vector<int> bounds;
    for (int i = 0; i <= segments; i++) bounds.push_back(i * i * i * (long long)n / (segments * segments * segments));
    int *in = managed(noise(n, 5000)), *few = managed(noise(n, 3)), *offsets = managed(bounds);
    int *out = managed(noise(n, 1)), *other = managed(noise(n, 1)), *count = managed({0});

    RUN(cub::DeviceSelect::If, in, out, count, n, IsOdd());
    summarize("select", out, *count);
    RUN(cub::DevicePartition::Flagged, in, few, out, count, n);
    summarize("partition", out, n);
    RUN(cub::DeviceRunLengthEncode::Encode, few, other, out, count, n);
    summarize("run lengths", out, *count);
    RUN(cub::DeviceRunLengthEncode::NonTrivialRuns, few, out, other, count, n);
    summarize("longer runs", out, *count);
    RUN(cub::DeviceHistogram::HistogramRange, in, out, segments - 3, offsets + 4, n);
    summarize("histogram", out, segments - 4);
    RUN(cub::DeviceSegmentedReduce::Sum, in, out, segments, offsets, offsets + 1);
    summarize("segmented sums", out, segments);
    RUN(cub::DeviceSegmentedSort::SortKeys, in, out, n, segments, offsets, offsets + 1);
    summarize("segmented sort", out, n);
    RUN(cub::DeviceScan::InclusiveSumByKey, few, in, out, n);
    summarize("scan by key", out, n);
    __half *halves = managed<__half>(noise(n, 2000));
    RUN(cub::DeviceSegmentedRadixSort::SortKeysDescending, halves, (__half *)out, n, segments, offsets, offsets + 1);
    summarize("segmented radix sort of halves", (__half *)out, n);
    in_warps<<<1, 64>>>(in, out);
    summarize("in warps", out, 64);
}
