// libcu++'s pipeline, asynchronous copy on a barrier, semaphore, latch, atomics of several widths, mdspan and clock.
// engines: simd fiber

#include <cooperative_groups.h>
#include <cuda/annotated_ptr>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/chrono>
#include <cuda/std/cmath>
#include <cuda/std/mdspan>

#include "parts/summary.h"

#pragma nv_diag_suppress static_var_with_dynamic_init
constexpr int threads = 64, tiles = 6;

__global__ void staged(const int *in, int *out) {
    __shared__ alignas(16) int stages[2][threads];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int used = 0, fetched = 0; used < tiles; used++) {
        for (; fetched < tiles && fetched < used + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], in + fetched * threads, sizeof stages[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum = sum * 3 + stages[used % 2][threads - 1 - threadIdx.x];
        pipeline.consumer_release();
    }
    if (threadIdx.x == 0) init(&barrier, threads);
    block.sync();
    cuda::memcpy_async(block, stages[0], in, cuda::aligned_size_t<16>(sizeof stages[0]), barrier);
    barrier.arrive_and_wait();
    out[threadIdx.x] = sum + stages[0][threadIdx.x ^ 33];
}

struct Gates {
    cuda::binary_semaphore<cuda::thread_scope_device> lock{1};
    cuda::latch<cuda::thread_scope_device> arrived{threads};
};
__device__ cuda::atomic<unsigned short, cuda::thread_scope_device> narrow;
__device__ cuda::std::atomic<double> wide;

__global__ void contend(Gates *gates, int *out) {
    gates->lock.acquire();
    out[0] += threadIdx.x;
    gates->lock.release();
    narrow += 1500;
    wide.fetch_add(0.5);
    gates->arrived.arrive_and_wait();
    cuda::annotated_ptr<int, cuda::access_property::streaming> hinted(out);
    if (threadIdx.x == 0) hinted[1] = narrow + wide;
}

__global__ void transpose(cuda::std::mdspan<const int, cuda::std::dextents<int, 2>> in, int *out) {
    auto start = cuda::std::chrono::system_clock::now();
    out[threadIdx.x] = in(threadIdx.x % 8, threadIdx.x / 8) + cuda::std::sqrt(16.0f) + (cuda::std::chrono::system_clock::now() < start);
}

int main() {
    int *in, *out;
    cudaMalloc(&in, tiles * threads * sizeof(int));
    cudaMalloc(&out, threads * sizeof(int));
    cudaMemcpy(in, noise(tiles * threads, 100).data(), tiles * threads * sizeof(int), cudaMemcpyHostToDevice);
    staged<<<1, threads>>>(in, out);
    summarize("staged", out, threads);
    Gates *gates;
    cudaMallocManaged(&gates, sizeof *gates);
    contend<<<1, threads>>>(new (gates) Gates, out);
    summarize("contended", out, 2);
    transpose<<<1, threads>>>(cuda::std::mdspan<const int, cuda::std::dextents<int, 2>>(in, 8, 8), out);
    summarize("transposed", out, threads);
}
