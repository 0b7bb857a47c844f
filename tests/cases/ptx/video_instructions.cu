// The video instructions, with selectors, masks, saturation, merging and second operations.
#define INSTRUCTIONS(X) \
    X("vadd.s32.u32.s32.sat d, a, b;") \
    X("vsub.u32.u32.u32.sat d, a.h1, b.b2;") \
    X("vadd.u32.u32.u32 d.b2, a, b, c;") \
    X("vabsdiff.s32.s32.s32.add d, a.b0, b.h1, c;") \
    X("vmin.s32.s32.s32.max d, a, b, c;") \
    X("vmax.u32.u32.u32.min d, a.h0, b, c;") \
    X("vshl.u32.u32.u32.clamp.add d, a, n, c;") \
    X("vshr.u32.u32.u32.clamp.add d, a, n, c;") \
    X("vshr.s32.s32.u32.wrap d, a, n;") \
    X("vshl.s32.s32.u32.sat.wrap d, a.b0, n;") \
    X("vset.s32.u32.lt d, a, b;") \
    X("vset.u32.u32.ge.add d, a.b1, b.b1, c;") \
    X("vmad.u32.u32.u32 d, a.h0, b.h1, c;") \
    X("vmad.s32.s32.u32.sat d, a.h0, b.b1, -c;") \
    X("vmad.s32.s32.s32.shr7 d, -a.b0, b.h1, c;") \
    X("vmad.u32.u32.u32.po.sat.shr15 d, a.h0, b.h0, c;") \
    X("vmad.s32.s32.s32.sat d, a, b, c;") \
    X("vadd2.s32.s32.u32.sat d, a, b, c;") \
    X("vsub2.u32.u32.u32.sat d.h0, a.h21, b.h03, c;") \
    X("vavrg2.s32.s32.s32 d, a, b, c;") \
    X("vmin2.s32.s32.s32.add d, a, b, c;") \
    X("vset2.u32.u32.ne.add d, a, b, c;") \
    X("vadd4.u32.u32.u32.sat d, a, b, c;") \
    X("vsub4.s32.s32.s32.sat d.b310, a.b0527, b, c;") \
    X("vavrg4.u32.u32.u32 d, a, b, c;") \
    X("vabsdiff4.s32.s32.s32.add d.b20, a, b, c;") \
    X("vmax4.s32.u32.s32 d, a, b.b4444, c;") \
    X("vset4.s32.s32.gt d.b21, a, b, c;")
#include "instruction_table.cuh"
