// y += a * x with one thread per element: memory bandwidth.
#include "bench.h"

#ifndef BENCH_OPENCL
__global__ void saxpy(float a, const float *__restrict__ x, float *__restrict__ y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
#endif

int main()
{
    const int n = 10'000'000;
    float *x = device_copy(table(n, noise));
    float *y = device_zeros<float>(n);
    measure(
        [&] {
            for (float a : {2.0f, 3.0f})
                LAUNCH(saxpy, blocks(n, 256), 256, a, x, y, n);
        },
        [&] { clear(y, n * sizeof(float)); });
    verify(y, n, [](int i) { return 5.0 * noise(i); }, 1e-6);
}
