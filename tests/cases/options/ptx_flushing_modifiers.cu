// What .ftz, .sat and .relu do on the conversions and 16-bit operations where they are seldom seen.
// engines: simd fiber
#include <cstdio>

__device__ unsigned words[] = {0x7fc01234, 0xffc00001, 0x80000000, 0x00000001, 0x807fffff, 0x3fc00000,
                               0xc0200000, 0x7f800000, 0x477ff000, 0x7e018001, 0x8000fe00, 0x7fffffff};
__device__ unsigned cell;

// x and y are words, a and b their floats, and l and h the halves of x. The result is d, or the half r.
#define ROW(text) do { \
        printf("%s\n ", text); \
        for (int i = 0; i < 12; i++) { \
            unsigned result; \
            cell = words[i]; \
            asm volatile("{ .reg .b32 x, y, d; .reg .f32 a, b; .reg .b16 l, h, r; .reg .b64 w, at; .reg .pred p;" \
                         "mov.b32 x, %1; mov.b32 y, %2; mov.b32 a, x; mov.b32 b, y; mov.b32 {l, h}, x; mov.b64 at, %3;" \
                         "mov.b32 d, 0; mov.b16 r, 0;" text "; cvt.u32.u16 x, r; or.b32 %0, d, x; }" \
                         : "=r"(result) : "r"(words[i]), "r"(words[(i + 3) % 12]), "l"(&cell) : "memory"); \
            printf(" %x", result); \
        } \
        printf("\n"); \
    } while (0)

__global__ void probe() {
    ROW("cvt.rn.ftz.f16.f32 r, a");
    ROW("cvt.rz.ftz.f16.f32 r, a");
    ROW("cvt.rm.ftz.f16.f32 r, a");
    ROW("cvt.rn.ftz.bf16.f32 r, a");
    ROW("cvt.rz.ftz.bf16.f32 r, a");
    ROW("cvt.rm.ftz.bf16.f32 r, a");
    ROW("cvt.rp.ftz.bf16.f32 r, a");
    ROW("cvt.rp.ftz.sat.f16.f32 r, a");
    ROW("cvt.ftz.f32.bf16 d, h");
    ROW("cvt.ftz.f32.f16 d, l");
    ROW("cvt.ftz.f32.f32 d, a");
    ROW("cvt.f32.f32 d, a");
    ROW("cvt.rpi.ftz.f32.f32 d, a");
    ROW("cvt.rpi.ftz.s32.f32 d, a");
    ROW("cvt.rmi.ftz.s64.f32 w, a; cvt.u32.u64 d, w");
    ROW("cvt.rpi.ftz.s16.f32 r, a");
    ROW("cvt.ftz.f64.f32 w, a; mov.b64 {y, d}, w");
    ROW("cvt.f64.f32 w, a; cvt.rp.ftz.f32.f64 d, w");
    ROW("cvt.rpi.f16.f16 r, l");
    ROW("cvt.rmi.bf16.bf16 r, h");
    ROW("cvt.rn.bf16.f16 r, l");
    ROW("cvt.rn.satfinite.f16.f32 r, a");
    ROW("cvt.rz.relu.f16x2.f32 d, a, b");
    ROW("cvt.rn.relu.satfinite.e4m3x2.f32 r, a, b");
    ROW("cvt.rz.relu.tf32.f32 d, a");
    ROW("cvt.rn.sat.f16.s32 r, x");
    ROW("cvt.rzi.s8.f16 d, h");
    ROW("cvt.rni.u16.bf16 r, h");
    ROW("abs.bf16 r, h");
    ROW("neg.ftz.f16 r, l");
    ROW("abs.ftz.f32 d, a; setp.nan.f32 p, d, d; selp.b32 d, 1, d, p");
    ROW("add.ftz.sat.f16x2 d, x, y");
    ROW("mul.ftz.f16x2 d, x, y");
    ROW("fma.rn.relu.bf16x2 d, x, y, x");
    ROW("min.NaN.xorsign.abs.bf16x2 d, x, y");
    ROW("max.ftz.NaN.f32 d, a, b");
    ROW("set.gt.ftz.f16x2.f16x2 d, x, y");
    ROW("set.equ.u32.bf16x2 d, x, y");
    ROW("set.lt.ftz.f16.f32 r, a, b");
    ROW("setp.gt.ftz.f16 p, l, r; selp.b32 d, 1, 0, p");
    ROW("slct.ftz.b32.f32 d, x, y, a");
    ROW("min.relu.s16x2 d, x, y");
    ROW("sub.sat.s32 d, x, y");
}

int main() {
    probe<<<1, 1>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
