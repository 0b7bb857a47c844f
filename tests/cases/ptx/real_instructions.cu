// Float, double, half and bfloat16 arithmetic and comparisons, with rounding modes, .ftz and .sat.
#define REAL_OPERANDS
#define INSTRUCTIONS(X) \
    X("add.rz.f32 d, a, b;" ANY_NAN_F32) \
    X("sub.rm.ftz.f32 d, a, b;" ANY_NAN_F32) \
    X("mul.rp.sat.f32 d, a, b;") \
    X("mul.f32 d, a, b; add.f32 d, d, c;" ANY_NAN_F32) \
    X("mul.rn.f32 d, a, b; add.rn.f32 d, d, c;" ANY_NAN_F32) \
    X("fma.rn.ftz.f32 d, a, b, c;" ANY_NAN_F32) \
    X("mad.rm.f32 d, a, b, c;" ANY_NAN_F32) \
    X("div.rz.f32 d, a, b;" ANY_NAN_F32) \
    X("rcp.rn.f32 d, a;" ANY_NAN_F32) \
    X("sqrt.rp.f32 d, a;" ANY_NAN_F32) \
    X("neg.ftz.f32 d, a;" ANY_NAN_F32) \
    X("abs.f64 dd, ad;" ANY_NAN_F64) \
    X("copysign.f32 d, a, b;") \
    X("sub.rp.f64 dd, ad, bd;" ANY_NAN_F64) \
    X("fma.rz.f64 dd, ad, bd, cd;" ANY_NAN_F64) \
    X("div.rn.f64 dd, ad, bd;" ANY_NAN_F64) \
    X("rcp.rm.f64 dd, ad;" ANY_NAN_F64) \
    X("sqrt.rn.f64 dd, ad;" ANY_NAN_F64) \
    X("min.f32 d, a, b;") \
    X("max.ftz.NaN.f32 d, a, b;") \
    X("min.xorsign.abs.f32 d, a, b;") \
    X("max.f64 dd, ad, bd;" ANY_NAN_F64) \
    X("add.f16 dh, ah, bh;") \
    X("sub.ftz.sat.f16x2 d, x, y;") \
    X("mul.bf16x2 d, x, y;") \
    X("fma.rn.f16x2 d, x, y, z;") \
    X("fma.rn.relu.f16 dh, ah, bh, ch;") \
    X("fma.rn.relu.bf16x2 d, x, y, z;") \
    X("neg.f16x2 d, x;") \
    X("abs.bf16x2 d, x;") \
    X("min.f16x2 d, x, y;") \
    X("max.NaN.xorsign.abs.bf16x2 d, x, y;") \
    X("setp.geu.ftz.f32 p|q, a, b;") \
    X("setp.ne.f64 p, ad, bd; setp.nan.f64 q, ad, bd;") \
    X("setp.lt.and.f16x2 p|q, x, y, r;") \
    X("setp.leu.bf16 p, ah, bh;") \
    X("set.gt.f16x2.f16x2 d, x, y;") \
    X("set.equ.u32.bf16x2 d, x, y;") \
    X("set.num.bf16.f32 dh, a, b;") \
    X("slct.ftz.b32.f32 d, x, y, a;") \
    X("testp.normal.f32 p, a;testp.subnormal.f32 q, a;") \
    X("testp.finite.f64 p, ad;testp.infinite.f64 q, ad;") \
    X("cvt.rn.f32.u32 a, n; ex2.approx.ftz.f32 d, a; cvt.rn.bf16.f32 dh, d; mov.b32 d, 0;") \
    X("lg2.approx.f32 a, a; cvt.rn.bf16.f32 dh, a;") \
    X("rsqrt.approx.ftz.f32 a, a; cvt.rn.bf16.f32 dh, a;") \
    X("rcp.approx.ftz.f32 a, a; cvt.rn.bf16.f32 dh, a;") \
    X("sqrt.approx.f32 a, a; cvt.rn.bf16.f32 dh, a;") \
    X("div.approx.f32 a, a, b; cvt.rn.bf16.f32 dh, a;") \
    X("div.full.f32 a, a, b; cvt.rn.bf16.f32 dh, a;") \
    X("cvt.rn.f32.u32 a, n; sin.approx.f32 b, a; cos.approx.f32 c, a; cvt.rn.bf16x2.f32 d, b, c;") \
    X("cvt.rn.f32.u32 a, n; mul.f32 a, a, 0.1; tanh.approx.f32 a, a; cvt.rn.bf16.f32 dh, a;") \
    X("rsqrt.approx.f64 ad, ad; cvt.rn.f32.f64 d, ad;" ANY_NAN_F32)
#include "instruction_table.cuh"
