// At -O0, ptxas fuses nothing of its own.
// flags: -Xptxas -v,-O0
// engines: simd fiber
#include <cstdio>

__global__ void compute(float *out, double *wide, float a, float b, float c, double x, double y) {
    out[0] = a * a + c;
    out[1] = b * b - 1.00048828125f;
    out[2] = 1.00048828125f - a * b;
    float product;
    asm("mul.f32 %0, %1, %2;" : "=f"(product) : "f"(out[8]), "f"(out[9]));
    asm("add.f32 %0, %1, %2;" : "=f"(out[3]) : "f"(product), "f"(c));
    wide[0] = x * x + y;
}

int main() {
    float *out;
    cudaMallocManaged(&out, 256);
    double *wide = (double *)(out + 32);
    const float a = 1 + 0x1p-12f;
    out[8] = out[9] = a;
    compute<<<1, 1>>>(out, wide, a, a, -(1 + 0x1p-11f), 1 + 0x1p-30, -(1 + 0x1p-29));
    cudaDeviceSynchronize();
    const char *names[] = {"a * a + c", "b * b - constant", "constant - a * b", "mul.f32, add.f32"};
    for (int i = 0; i < 4; i++) printf("%s: fused %d\n", names[i], out[i] != 0);
    printf("in double: fused %d\n", wide[0] != 0);
}
