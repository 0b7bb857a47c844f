// Under -ftz=true, which operations flush a subnormal operand or result, with and without doubles in the kernel.
// flags: -ftz=true --extended-lambda
// engines: simd fiber
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ unsigned bits(float x) { return __float_as_uint(x); }
__device__ unsigned bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }
__device__ unsigned bits(__half x) { return __half_as_ushort(x); }
__device__ unsigned bits(int x) { return x; }

// t and m are subnormal, of either sign, and b is a subnormal bfloat16.
#define PTX(text) [=] { float d; asm(text ";" : "=f"(d) : "f"(t), "f"(one), "f"(least)); return d; }()
#define ROW(...) show(#__VA_ARGS__, [] __device__(float t, float m, float one, float least, __nv_bfloat16 b) { return bits(__VA_ARGS__); })

template <bool with_doubles, class Row>
__global__ void compute(Row row, unsigned *out, float t, float m, float one, float least, __nv_bfloat16 b, double wide) {
    out[with_doubles] = row(t, m, one, least, b);
    if (with_doubles) out[2] = wide * wide > 2;
}

unsigned *out;

template <class Row> void show(const char *text, Row row) {
    __nv_bfloat16 b = __nv_bfloat16_raw{3};
    compute<false><<<1, 1>>>(row, out, 0x1p-127f, -0x1p-130f, 1, 0x1p-126f, b, 3);
    compute<true><<<1, 1>>>(row, out, 0x1p-127f, -0x1p-130f, 1, 0x1p-126f, b, 3);
    cudaDeviceSynchronize();
    printf("%08x %08x %s\n", out[0], out[1], text);
}

int main() {
    cudaMallocManaged(&out, 3 * sizeof *out);
    ROW(fminf(t, one));
    ROW(fmaxf(m, -one));
    ROW(fabsf(m));
    ROW(-m);
    ROW(copysignf(t, m));
    ROW(t > 0);
    ROW(fdimf(t, m));
    ROW(fmodf(t, one));
    ROW(remainderf(t, one));
    ROW(ceilf(t));
    ROW(floorf(m));
    ROW(sqrtf(t));
    ROW(least / (4 * one));
    ROW(ldexpf(t, 4 * one));
    ROW(ldexpf(least, -one));
    ROW(scalbnf(t, 4 * one));
    ROW(ilogbf(t));
    ROW(logbf(t));
    ROW(nextafterf(t, one));
    ROW(nextafterf(least, -one));
    ROW(nextafterf(m, -one));
    ROW(sinf(t));
    ROW(tanhf(t));
    ROW(expm1f(t));
    ROW(log1pf(t));
    ROW(atanf(t));
    ROW(cbrtf(t));
    ROW(hypotf(t, m));
    ROW(exp2f(-130 * one));
    ROW(expf(-90 * one));
    ROW(powf(t, one));
    ROW(logf(t));
    ROW(__saturatef(t));
    ROW(__fdividef(t, one));
    ROW(__fadd_ru(t, least));
    ROW(__fmul_ru(least, one / 4));
    ROW(__fmaf_rd(m, one, least));
    ROW(__fdiv_rz(t, least));
    ROW(__fsqrt_ru(t));
    ROW(__frcp_rd(0x1p127f * one));
    ROW(__frsqrt_rn(t));
    ROW(__fmaf_ieee_ru(least, one / 4, t));
    ROW(__float2int_rd(m));
    ROW((int)__float2ll_ru(t));
    ROW(__double2float_ru(least * 0.25));
    ROW(__double2hiint(t));
    ROW(__float2half_rd(m));
    ROW(__float2bfloat16(t));
    ROW(__float2bfloat16_ru(m));
    ROW(__float2bfloat16_rz(t));
    ROW(__double2bfloat16(least * 0.25));
    ROW(__bfloat162float(b));
    ROW(__bfloat162float(b) * one);
    ROW(__bfloat162int_ru(b));
    ROW(b + b);
    ROW(b * __nv_bfloat16(one));
    ROW(b / __nv_bfloat16(one));
    ROW(-b);
    ROW(__habs(b));
    ROW(__hfma(b, one, b));
    ROW(__hmax(b, -one));
    ROW(__hadd2({b, b}, {b, b}).y);
    ROW(b > __nv_bfloat16(one - 1));
    ROW(hceil(b));
    ROW(hsqrt(b));
    ROW(PTX("mul.f32 %0, %3, 0.25"));
    ROW(PTX("mul.ftz.f32 %0, %3, 0.25"));
    ROW(PTX("add.rp.f32 %0, %1, %3"));
    ROW(PTX("div.rn.f32 %0, %1, %2"));
    ROW(PTX("div.full.f32 %0, %1, %2"));
    ROW(PTX("neg.f32 %0, %1"));
    ROW(PTX("min.f32 %0, %1, %2"));
    ROW(PTX("rcp.approx.f32 %0, %1"));
    ROW((int)roundf(PTX("lg2.approx.f32 %0, %1")));
    ROW(asinhf(t));
    ROW(tgammaf(t));
    ROW(j1f(t));
    ROW(isnan(fmodf(one, t)));
    ROW(PTX("ex2.approx.f32 %0, -130.0"));
    ROW(PTX("cvt.sat.f32.f32 %0, %1"));
    ROW(PTX("slct.f32.f32 %0, %2, %3, -1e-40"));
    ROW(PTX("{ .reg .f64 w; cvt.f64.f32 w, %1; cvt.rn.f32.f64 %0, w; } mov.f32 %0, %0"));
    ROW(PTX("add.f32 %0, %1, %1") * PTX("add.f32 %0, %2, 0f00000000"));
    ROW(PTX("mul.f32 %0, %1, %2") + least);
}
