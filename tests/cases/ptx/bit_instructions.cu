// Logic, shifts, bit counts and fields in every width, and the syntax of literals and vectors.
#define INSTRUCTIONS(X) \
    X("cnot.b32 d, a;") \
    X("not.b16 dh, ah;") \
    X("setp.lt.s32 p, a, b; not.pred q, p; and.pred p, p, r;") \
    X("shl.b16 dh, ah, n;") \
    X("shr.s16 dh, ah, n;") \
    X("shr.u64 dd, ad, n;") \
    X("shl.b32 d, 1, 32;") \
    X("shf.l.clamp.b32 d, a, b, n;") \
    X("shf.r.wrap.b32 d, a, b, n;") \
    X("popc.b64 d, ad;") \
    X("clz.b64 d, ad;") \
    X("brev.b64 dd, ad;") \
    X("bfind.s64 d, ad;") \
    X("bfind.shiftamt.s32 d, a;") \
    X("and.b32 n, n, 31; rem.u32 m, m, 13; sub.s32 m, m, 6; fns.b32 d, a, n, m;") \
    X("bfe.s32 d, a, n, m;") \
    X("bfe.s64 dd, ad, n, m;") \
    X("bfe.u64 dd, ad, n, m;") \
    X("bfi.b32 d, a, b, n, m;") \
    X("bfi.b64 dd, ad, bd, n, m;") \
    X("bmsk.wrap.b32 d, n, m;") \
    X("bmsk.clamp.b32 d, n, m;") \
    X("szext.clamp.s32 d, a, n;") \
    X("szext.wrap.u32 d, a, n;") \
    X("prmt.b32.b4e d, a, b, c;") \
    X("prmt.b32.ecl d, a, b, c;") \
    X("prmt.b32.ecr d, a, b, c;") \
    X("prmt.b32.rc16 d, a, b, c;") \
    X("lop3.b32 d, a, b, c, 0xe8;") \
    X("lop3.or.b32 d|p, a, b, c, 0x80, r;") \
    X("lop3.and.b32 _|p, a, b, c, 0x02, r;") \
    X("mov.b64 dd, {ah, bh, ch, ah};") \
    X("mov.b64 {_, dh, _, ah}, ad;") \
    X("{ .reg .b8 k<4>; mov.b32 {k0, k1, k2, k3}, a; mov.b32 d, {k2, k0, k3, k1}; } add.s32 d, d, 1;") \
    X("{ .reg .v2 .b32 v; mov.b64 {v.x, v.y}, ad; sub.s32 d, v.y, v.x; } add.s32 d, d, 1;") \
    X("{ .reg .b32 a; mov.b32 a, 7; { .reg .b32 a; mov.b32 a, 9; } add.s32 d, a, b; } xor.b32 d, d, a;") \
    X("add.s32 d, a, (1 << 4) + 017 * 0b11 - -WARP_SZ / 5 + (3 > 2 ? 10U : 20);") \
    X("mov.f32 d, -1.5e-3; /* in between */ mov.f64 dd, 0d400921FB54442D18;")
#include "instruction_table.cuh"
