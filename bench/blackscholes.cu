// European call and put prices, one thread to an option: expf, logf, sqrtf and division.
#include "bench.h"

#ifndef BENCH_OPENCL
// The normal distribution function, by Abramowitz and Stegun's formula 26.2.17.
__device__ float normal_cdf(float d)
{
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float series = 0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f)));
    float tail = 0.39894228f * expf(-0.5f * d * d) * k * series;
    return d > 0 ? 1 - tail : tail;
}

__global__ void price(const float *__restrict__ spot, const float *__restrict__ strike, const float *__restrict__ years,
                      float *__restrict__ call, float *__restrict__ put, float rate, float volatility, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float s = spot[i], k = strike[i], t = years[i];
    float spread = volatility * sqrtf(t), discounted = k * expf(-rate * t);
    float d = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float n1 = normal_cdf(d), n2 = normal_cdf(d - spread);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - s * (1 - n1);
}
#endif

int main()
{
    const int n = 3'000'000;
    const float rate = 0.03f, volatility = 0.3f;
    auto s = [](int i) { return 40 + 40 * noise(3 * i); };
    auto k = [](int i) { return 40 + 40 * noise(3 * i + 1); };
    auto t = [](int i) { return 0.25f + 5 * noise(3 * i + 2); };
    float *spot = device_copy(table(n, s)), *strike = device_copy(table(n, k)), *years = device_copy(table(n, t));
    float *call = device_zeros<float>(n), *put = device_zeros<float>(n);
    measure([&] { LAUNCH(price, blocks(n, 128), 128, spot, strike, years, call, put, rate, volatility, n); });
    auto discounted = [&](int i) { return k(i) * std::exp(-double(rate) * t(i)); };
    auto calls = table(n, [&](int i) {
        double spread = volatility * std::sqrt(double(t(i))), d = std::log(s(i) / discounted(i)) / spread + spread / 2;
        return (s(i) * std::erfc(-d * M_SQRT1_2) - discounted(i) * std::erfc((spread - d) * M_SQRT1_2)) / 2;
    });
    verify(call, n, [&](int i) { return calls[i]; }, 0, 1e-4);
    verify(put, n, [&](int i) { return calls[i] + discounted(i) - s(i); }, 0, 1e-4);
}
