// Thousands of tiny launches, each reading the one before, with a wait after every tenth: overhead.
#include "bench.h"

#ifndef BENCH_OPENCL
__global__ void advance(const unsigned *__restrict__ in, unsigned *__restrict__ out, int tick, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 3 * in[n - 1 - i] + tick;
}
#endif

int main()
{
    const int n = 1000, ticks = 3000;
    auto state = table(n, scramble);
    unsigned *in = device_zeros<unsigned>(n), *out = device_zeros<unsigned>(n);
    measure(
        [&] {
            for (int tick = 1; tick <= ticks; tick++) {
                LAUNCH(advance, blocks(n, 128), 128, in, out, tick, n);
                std::swap(in, out);
                if (tick % 10 == 0)
                    finish();
            }
        },
        [&] { upload(in, state.data(), n * sizeof(unsigned)); });
    for (int tick = 1; tick <= ticks; tick++)
        state = table(n, [&](int i) { return 3 * state[n - 1 - i] + tick; });
    verify(in, n, [&](int i) { return state[i]; });
}
