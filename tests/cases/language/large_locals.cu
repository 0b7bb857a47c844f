// Large arrays that each thread keeps across a barrier, and alloca of a size that differs between lanes.
#include "parts/show.h"

#include <alloca.h>

__global__ void arrays(unsigned* out, int step) {
    constexpr int COUNT = 20 << 10;
    unsigned own[COUNT], i = own_place(), sum = 0;
    for (int j = 0; j < COUNT; j += step) own[j] = i * j;
    __syncthreads();
    for (int j = i % 3 * step; j < COUNT; j += 3 * step) sum = sum * 3 + own[j];
    out[i] = sum;
}

__device__ __noinline__ unsigned through_buffer(unsigned x, unsigned count) {
    unsigned* buffer = (unsigned*)alloca(count * sizeof *buffer);
    for (unsigned j = 0; j < count; j++) buffer[j] = x * j + 1;
    __syncthreads();
    return buffer[x % count];
}

__global__ void sized(unsigned* out, int rounds) {
    unsigned i = own_place(), count = i % 9 + 1;
    unsigned char* outer = (unsigned char*)alloca(count);
    for (unsigned j = 0; j < count; j++) outer[j] = i + j;
    for (int round = 0; round < rounds; round++) out[i] += through_buffer(i + round, 40 + count) + outer[round % count];
}

int main() {
    cudaDeviceSetLimit(cudaLimitStackSize, 2048);
    show("arrays", 1024, [](unsigned* out) { arrays<<<1, 1024>>>(out, 1021); });
    show("alloca", 140, [](unsigned* out) { sized<<<2, dim3(10, 7)>>>(out, 5); });
}
