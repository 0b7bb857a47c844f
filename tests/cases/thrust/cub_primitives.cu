// CUB's warp, block and device primitives, the last with the two-call temporary storage protocol.
// engines: simd fiber

#include <cstdio>
#include <cub/cub.cuh>

constexpr int threads = 96, items = 4, tile = threads * items, n = 16 * tile;

__global__ void sort_tiles(const int *in, int *sorted, int *offsets, int *facts) {
    using Load = cub::BlockLoad<int, threads, items, cub::BLOCK_LOAD_TRANSPOSE>;
    using Sort = cub::BlockRadixSort<int, threads, items>;
    using Scan = cub::BlockScan<int, threads>;
    using Reduce = cub::BlockReduce<int, threads>;
    using Warp = cub::WarpReduce<int>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
        Scan::TempStorage scan;
        Reduce::TempStorage reduce;
    } scratch;
    __shared__ Warp::TempStorage warp_scratch[threads / 32];

    int keys[items], sums[items];
    Load(scratch.load).Load(in + blockIdx.x * tile, keys);
    __syncthreads();
    Sort(scratch.sort).Sort(keys);
    __syncthreads();
    Scan(scratch.scan).ExclusiveSum(keys, sums);
    __syncthreads();
    int block_sum = Reduce(scratch.reduce).Sum(keys);
    int warp_sum = Warp(warp_scratch[threadIdx.x / 32]).Sum(keys[0]);
    cub::StoreDirectBlocked(threadIdx.x, sorted + blockIdx.x * tile, keys);
    cub::StoreDirectBlocked(threadIdx.x, offsets + blockIdx.x * tile, sums);
    if (threadIdx.x == 0) facts[2 * blockIdx.x] = block_sum;
    if (threadIdx.x == 32) facts[2 * blockIdx.x + 1] = warp_sum;
}

void summarize(const char *name, const int *device, int count) {
    static int host[n];
    cudaMemcpy(host, device, count * sizeof(int), cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (int i = 0; i < count; i++) hash = hash * 31 + host[i];
    printf("%s: first %d, last %d, hash %08x\n", name, host[0], host[count - 1], hash);
}

template <class Call>
void with_storage(Call call) {
    void *storage = nullptr;
    size_t bytes = 0;
    call(storage, bytes);
    cudaMalloc(&storage, bytes);
    printf("%s, ", cudaGetErrorName(call(storage, bytes)));
    cudaFree(storage);
}

int main() {
    static int host[n];
    for (int i = 0; i < n; i++) host[i] = (i * i + 5 * i) % 997 - 100;
    int *in, *a, *b, *facts;
    for (int **memory : {&in, &a, &b, &facts}) cudaMalloc(memory, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);

    sort_tiles<<<n / tile, threads>>>(in, a, b, facts);
    summarize("block sort", a, n);
    summarize("block scan", b, n);
    summarize("block and warp sums", facts, 2 * n / tile);

    with_storage([&](void *s, size_t &bytes) { return cub::DeviceReduce::Sum(s, bytes, in, a, n); });
    summarize("device sum", a, 1);
    with_storage([&](void *s, size_t &bytes) { return cub::DeviceScan::ExclusiveSum(s, bytes, in, a, n); });
    summarize("device scan", a, n);
    with_storage([&](void *s, size_t &bytes) { return cub::DeviceRadixSort::SortKeys(s, bytes, in, a, n); });
    summarize("device sort", a, n);
    with_storage([&](void *s, size_t &bytes) { return cub::DeviceHistogram::HistogramEven(s, bytes, in, a, 9, 0, 800, n); });
    summarize("device histogram", a, 8);
    for (int *memory : {in, a, b, facts}) cudaFree(memory);
}
