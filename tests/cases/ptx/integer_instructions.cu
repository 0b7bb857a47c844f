// Integer arithmetic in 16, 32 and 64 bits, with saturation, packed pairs and the carry flag.
#define INSTRUCTIONS(X) \
    X("add.s16 dh, ah, bh;") \
    X("add.sat.s32 d, a, b;") \
    X("sub.sat.s32 d, a, b;") \
    X("add.u16x2 d, a, b;") \
    X("min.s16x2 d, a, b;") \
    X("max.relu.s16x2 d, a, b;") \
    X("min.relu.s32 d, a, b;") \
    X("max.u64 dd, ad, bd;") \
    X("mul.hi.s16 dh, ah, bh;") \
    X("mul.wide.s16 d, ah, bh;") \
    X("mul.wide.u32 dd, a, b;") \
    X("mul.hi.s64 dd, ad, bd;") \
    X("mad.hi.u64 dd, ad, bd, cd;") \
    X("mad.lo.s32 d, a, b, c;") \
    X("mad.wide.s32 dd, a, b, cd;") \
    X("mad.hi.sat.s32 d, a, b, c;") \
    X("mul24.hi.s32 d, a, b;") \
    X("mul24.lo.u32 d, a, b;") \
    X("mad24.hi.sat.s32 d, a, b, c;") \
    X("mad24.hi.u32 d, a, b, c;") \
    X("sad.s32 d, a, b, c;") \
    X("sad.u16 dh, ah, bh, ch;") \
    X("setp.ne.s32 p, b, 0; @p div.s32 d, a, b;") \
    X("setp.gt.s64 p, bd, 0; @p rem.s64 dd, ad, bd;") \
    X("setp.ne.u16 p, bh, 0; @p rem.u16 dh, ah, bh;") \
    X("abs.s32 d, a;") \
    X("neg.s64 dd, ad;") \
    X("dp4a.s32.u32 d, a, b, c;") \
    X("dp2a.hi.u32.s32 d, a, b, c;") \
    X("dp2a.lo.s32.s32 d, a, b, c;") \
    X("add.cc.u64 ad, ad, bd; addc.cc.u64 dd, cd, bd; addc.u32 d, 0, 0;") \
    X("sub.cc.s32 a, a, b; subc.cc.s32 d, c, b; subc.u32 a, 0, 0; cvt.u16.u32 dh, a;") \
    X("sub.cc.u32 a, a, b; addc.u32 d, 0, 0;") \
    X("add.cc.u32 a, a, b; subc.u32 d, 0, 0;") \
    X("mad.lo.cc.u32 x, a, b, c; madc.hi.cc.u32 y, a, b, c; madc.lo.u32 d, c, c, 0; mov.b64 dd, {x, y};") \
    X("mad.hi.cc.s64 dd, ad, bd, cd; madc.hi.s32 d, a, b, c;") \
    X("setp.hs.u32 p|q, a, b;") \
    X("setp.le.xor.s64 p|q, ad, bd, !r;") \
    X("set.gt.or.f32.s16 d, ah, bh, r;") \
    X("set.ne.u32.b64 d, ad, bd;") \
    X("slct.u64.s32 dd, ad, bd, c;") \
    X("cvt.s64.s8 dd, a;") \
    X("cvt.s8.s32 d, a;") \
    X("cvt.u16.s8 dh, ah;") \
    X("cvt.sat.s16.u64 dh, ad;") \
    X("cvt.sat.u64.s32 dd, a;") \
    X("cvt.sat.s32.s64 d, ad;") \
    X("cvt.pack.sat.s16.s32 d, a, b;") \
    X("cvt.pack.sat.u8.s32.b32 d, a, b, c;") \
    X("cvt.pack.sat.s4.s32.b32 d, a, b, c;") \
    X("cvt.rz.f32.s32 d, a;") \
    X("cvt.rp.f32.u64 d, ad;") \
    X("cvt.rm.f64.s64 dd, ad;") \
    X("cvt.rn.f64.u32 dd, a;") \
    X("cvt.rn.f16.s32 dh, a;") \
    X("cvt.rz.bf16.u64 dh, ad;") \
    X("cvt.rn.sat.f32.s16 d, ah;")
#include "instruction_table.cuh"
