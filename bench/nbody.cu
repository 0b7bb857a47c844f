// All-pairs gravity, with the bodies staged through shared memory one tile at a time.
#include "bench.h"

constexpr int BLOCK = 256;

#ifndef BENCH_OPENCL
__global__ void gravity(const float4 *__restrict__ bodies, float *__restrict__ pull, float softening, int n)
{
    __shared__ float4 tile[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 self = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (int base = 0; base < n; base += BLOCK) {
        tile[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < BLOCK; j++) {
            float4 other = tile[j];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float strength = other.w * inverse * inverse * inverse;
            ax += dx * strength;
            ay += dy * strength;
            az += dz * strength;
        }
        __syncthreads();
    }
    pull[i] = ax;
    pull[n + i] = ay;
    pull[2 * n + i] = az;
}
#endif

int main()
{
    const int n = 6144;
    const float softening = 0.01f;
    auto stars =
        table(n, [](int i) { return float4{noise(4 * i), noise(4 * i + 1), noise(4 * i + 2), noise(4 * i + 3) / n}; });
    float4 *bodies = device_copy(stars);
    float *pull = device_zeros<float>(3 * n);
    measure([&] { LAUNCH(gravity, n / BLOCK, BLOCK, bodies, pull, softening, n); });
    std::vector<double> want(3 * n);
    for (int i = 0; i < n; i++)
        for (float4 other : stars) {
            double d[] = {other.x - stars[i].x, other.y - stars[i].y, other.z - stars[i].z};
            double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening;
            double strength = other.w / (square * std::sqrt(square));
            for (int axis = 0; axis < 3; axis++)
                want[axis * n + i] += d[axis] * strength;
        }
    verify(pull, 3 * n, [&](int i) { return want[i]; }, 1e-5, 5e-6);
}
