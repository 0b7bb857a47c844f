// Shuffles with every control word and their predicates, votes, matches, reductions and barriers that count.
#define INSTRUCTIONS(X) \
    X("and.b32 c, c, 0x1f1f; shfl.sync.up.b32 d|p, a, n, c, -1;") \
    X("and.b32 c, c, 0x1f1f; shfl.sync.down.b32 d|p, a, n, c, -1;") \
    X("and.b32 c, c, 0x1f1f; shfl.sync.bfly.b32 d|p, a, n, c, -1;") \
    X("and.b32 c, c, 0x1f1f; shfl.sync.idx.b32 d|p, a, n, c, -1;") \
    X("shfl.sync.up.b32 d|p, a, 3, 0x1800, 0xffffffff; @p add.s32 d, d, a;") \
    X("vote.sync.ballot.b32 d, !r, -1;") \
    X("vote.ballot.sync.b32 x, r, -1; @r redux.sync.max.s32 d, a, x;") \
    X("setp.eq.s32 r, a, 0; vote.sync.any.pred p, r, -1; vote.sync.all.pred q, !r, -1;") \
    X("setp.eq.s32 r, b, 0; vote.sync.uni.pred p, r, -1;") \
    X("match.any.sync.b64 d, ad, -1;") \
    X("mov.u32 x, %%tid.x; div.u32 x, x, 48; match.all.sync.b32 d|p, x, -1;") \
    X("redux.sync.add.u32 d, a, -1;") \
    X("redux.sync.min.u32 d, a, -1;") \
    X("redux.sync.xor.b32 d, a, -1;") \
    X("elect.sync d|p, -1;") \
    X("vote.sync.ballot.b32 x, !r, -1; @!r elect.sync d|p, x;") \
    X("bar.warp.sync -1; activemask.b32 d;") \
    X("movmatrix.sync.aligned.m8n8.trans.b16 d, a;") \
    X("bar.red.popc.u32 d, 0, !r;") \
    X("barrier.red.and.pred p, 0, r; barrier.cta.red.or.aligned.pred q, 0, r;") \
    X("mov.u32 d, %%nwarpid; mov.u32 x, %%cluster_nctaid.y; mov.u32 y, %%nsmid; mov.b64 dd, {x, y};")
#include "instruction_table.cuh"
