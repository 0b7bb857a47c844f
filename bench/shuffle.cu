// Row softmax, one warp to a row, with the maximum and the sum exchanged by shuffles.
#include "bench.h"

constexpr int BLOCK = 256, COLUMNS = 128, PER_LANE = COLUMNS / 32;

#ifndef BENCH_OPENCL
__global__ void softmax(const float *__restrict__ in, float *__restrict__ out)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float v[PER_LANE], peak = -INFINITY, sum = 0;
#pragma unroll
    for (int k = 0; k < PER_LANE; k++) {
        v[k] = in[row * COLUMNS + k * 32 + lane];
        peak = fmaxf(peak, v[k]);
    }
    for (int s = 16; s > 0; s >>= 1)
        peak = fmaxf(peak, __shfl_xor_sync(0xffffffff, peak, s));
#pragma unroll
    for (int k = 0; k < PER_LANE; k++) {
        v[k] = expf(v[k] - peak);
        sum += v[k];
    }
    for (int s = 16; s > 0; s >>= 1)
        sum += __shfl_xor_sync(0xffffffff, sum, s);
    float scale = 1 / sum;
#pragma unroll
    for (int k = 0; k < PER_LANE; k++)
        out[row * COLUMNS + k * 32 + lane] = v[k] * scale;
}
#endif

int main()
{
    const int rows = 49152, n = rows * COLUMNS;
    auto logit = [](int i) { return 8 * noise(i) + i / COLUMNS % 200; }; // overflows without the maximum
    float *in = device_copy(table(n, logit)), *out = device_zeros<float>(n);
    measure([&] { LAUNCH(softmax, rows * 32 / BLOCK, BLOCK, in, out); });
    std::vector<double> sums(rows);
    for (int i = 0; i < n; i++)
        sums[i / COLUMNS] += std::exp(double(logit(i)));
    verify(out, n, [&](int i) { return std::exp(double(logit(i))) / sums[i / COLUMNS]; }, 1e-5);
}
