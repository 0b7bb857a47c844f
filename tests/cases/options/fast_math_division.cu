// Under --use_fast_math a division multiplies by a reciprocal, which is zero for a divisor above 2^126.
// flags: --use_fast_math
// engines: simd fiber
#include <cstdio>

__global__ void divide(float x, float y) {
    printf("%a / %a = %a, rounded %a, by a constant %a\n", x, y, x / y, __fdiv_rn(x, y), x / 0x1p127f);
}

int main() {
    divide<<<1, 1>>>(0x1p127f, 0x1p126f);
    divide<<<1, 1>>>(0x1p127f, 0x1p127f);
    divide<<<1, 1>>>(0x1p120f, -0x1p127f);
    cudaDeviceSynchronize();
}
