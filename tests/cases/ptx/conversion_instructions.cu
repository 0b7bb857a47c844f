// cvt from every real type, with rounding, saturation, packing and the 8-bit formats.
#define REAL_OPERANDS
#define INSTRUCTIONS(X) \
    X("cvt.rni.s32.f32 d, a;") \
    X("cvt.rpi.ftz.u32.f32 d, a;") \
    X("cvt.rmi.s64.f32 dd, a;") \
    X("cvt.rzi.s8.f32 d, a;") \
    X("cvt.rni.sat.u8.f32 d, a;") \
    X("cvt.rni.u16.f32 dh, a;") \
    X("cvt.rzi.u64.f64 dd, ad;") \
    X("cvt.rni.s16.f64 dh, ad;") \
    X("cvt.rzi.u8.f64 d, ad;") \
    X("cvt.rmi.s32.f16 d, ah;") \
    X("cvt.rni.u8.f16 d, ah;") \
    X("cvt.rzi.s64.f16 dd, ah;") \
    X("mov.b32 {_, ah}, x; cvt.rpi.s16.bf16 dh, ah;") \
    X("cvt.rni.f32.f32 d, a;" ANY_NAN_F32) \
    X("cvt.rmi.f64.f64 dd, ad;" ANY_NAN_F64) \
    X("cvt.rpi.f16.f16 dh, ah;") \
    X("cvt.sat.f32.f32 d, a;") \
    X("cvt.ftz.f64.f32 dd, a;" ANY_NAN_F64) \
    X("cvt.rz.f32.f64 d, ad;" ANY_NAN_F32) \
    X("cvt.rn.ftz.sat.f32.f64 d, ad;") \
    X("cvt.f32.f16 d, ah;" ANY_NAN_F32) \
    X("cvt.f64.f16 dd, ah;" ANY_NAN_F64) \
    X("mov.b32 {_, ah}, x; cvt.f32.bf16 d, ah;" ANY_NAN_F32) \
    X("cvt.rm.f16.f32 dh, a;") \
    X("cvt.rn.f16.f64 dh, ad;") \
    X("cvt.rp.bf16.f64 dh, ad;") \
    X("cvt.rn.bf16.f16 dh, ah;") \
    X("cvt.rn.f16x2.f32 d, a, b;") \
    X("cvt.rz.relu.f16x2.f32 d, a, b;") \
    X("cvt.rn.satfinite.f16.f32 dh, a;") \
    X("cvt.rn.relu.satfinite.bf16x2.f32 d, a, b;") \
    X("cvt.rna.tf32.f32 d, a;") \
    X("cvt.rna.satfinite.tf32.f32 d, a;") \
    X("cvt.rn.tf32.f32 d, a;") \
    X("cvt.rz.relu.tf32.f32 d, a;") \
    X("cvt.rn.satfinite.e4m3x2.f32 dh, a, b;") \
    X("cvt.rn.satfinite.relu.e5m2x2.f32 dh, a, b;") \
    X("cvt.rn.satfinite.e4m3x2.f16x2 dh, x;") \
    X("cvt.rn.f16x2.e4m3x2 d, ah;") \
    X("cvt.rn.relu.f16x2.e5m2x2 d, ah;")
#include "instruction_table.cuh"
