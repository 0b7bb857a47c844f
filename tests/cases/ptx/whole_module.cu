// What compilers other than nvcc write in a module: calls of every form, jump tables, and addresses that wrap or mix.
// engines: simd fiber
// flags: -lcuda
#include <cstdio>
#include <cuda.h>

static const char *text = R"(
.version 8.0
.target sm_90
.address_size 64

// Each kernel ends by passing on four results.
.func put(.param .b64 out, .param .b32 a, .param .b32 b, .param .b32 c, .param .b32 d)
{
    .reg .b32 t, v<4>;
    .reg .b64 p;
    ld.param.b64 p, [out];
    ld.param.b32 v0, [a];
    ld.param.b32 v1, [b];
    ld.param.b32 v2, [c];
    ld.param.b32 v3, [d];
    mov.u32 t, %tid.x;
    mad.wide.u32 p, t, 16, p;
    st.v4.b32 [p], {v0, v1, v2, v3};
}

.func (.reg .b32 r) twice(.reg .b32 x)
{
    add.s32 r, x, x;
    ret;
}

.func (.reg .b32 r) square(.reg .b32 x)
{
    mul.lo.s32 r, x, x;
}

.func (.param .align 4 .b8 r[12]) rotate(.param .align 4 .b8 s[12], .param .f32 scale)
{
    .reg .b32 a, b, c;
    .reg .f32 f;
    .reg .b64 p;
    mov.b64 p, s;
    ld.local.b32 a, [p+4];
    ld.local.b32 b, [p+8];
    ld.local.b32 c, [p];
    ld.param.f32 f, [scale];
    cvt.rzi.s32.f32 c, f;
    st.param.b32 [r], a;
    st.param.b32 [r+4], b;
    st.param.b32 [r+8], c;
}

.global .u64 table[2] = {twice, square};

.entry calls(.param .u64 out)
{
    .reg .b32 t, a, b, c, d, e;
    .reg .b64 o, f, p;
    .reg .pred odd;
    .param .align 4 .b8 given[12], got[12];
    ld.param.u64 o, [out];
    mov.u32 t, %tid.x;
    and.b32 e, t, 1;
    setp.ne.u32 odd, e, 0;
    mov.b32 a, -1;
    @odd call (a), twice, (t);
    mov.u64 p, table;
    mad.wide.u32 p, e, 8, p;
    ld.global.u64 f, [p];
    call (b), f, (t), table;
either: .calltargets twice, square;
    call (c), f, (7), either;
    st.param.b32 [given], 1;
    st.param.b32 [given+4], t;
    st.param.b32 [given+8], 3;
    call (got), rotate, (given, 0f41200000);
    ld.param.b32 d, [got];
    ld.param.b32 e, [got+8];
    mad.lo.s32 d, d, 100, e;
    call put, (o, a, b, c, d);
}

.entry jumps(.param .u64 out)
{
    .reg .b32 t, i, a, n;
    .reg .b64 o;
    .reg .pred more;
    ld.param.u64 o, [out];
    mov.u32 t, %tid.x;
    mov.b32 a, 0;
    mov.b32 n, 0;
arms: .branchtargets one, ten, one, hundred;
again:
    add.s32 i, t, n;
    and.b32 i, i, 3;
    brx.idx i, arms;
hundred:
    add.s32 a, a, 90;
ten:
    add.s32 a, a, 9;
one:
    add.s32 a, a, 1;
    add.s32 n, n, 1;
    setp.le.u32 more, n, t;
    @more bra again;
    setp.eq.u32 more, t, 2;
    @more ret;
    call put, (o, a, n, i, 0);
}

.entry stack(.param .u64 out)
{
    .reg .b32 t, a, n, low;
    .reg .b64 o, top, bytes, p, q;
    .reg .pred more;
    ld.param.u64 o, [out];
    mov.u32 t, %tid.x;
    mov.b32 a, 0;
    mov.b32 n, 0;
again:
    stacksave.u64 top;
    mad.wide.u32 bytes, t, 4, 64;
    alloca.u64 p, bytes, 32;
    mad.wide.u32 q, t, 4, p;
    st.local.b32 [q+60], n;
    cvta.local.u64 q, q;
    ld.volatile.b32 low, [q+60];
    add.s32 a, a, low;
    stackrestore.u64 top;
    add.s32 n, n, 1;
    setp.lt.u32 more, n, 100000;
    @more bra again;
    cvt.u32.u64 low, p;
    and.b32 low, low, 31;
    call put, (o, a, n, low, 0);
}

.func (.reg .b32 r) peek_local(.reg .b32 address)
{
    ld.local.b32 r, [address];
}

.entry short_locals(.param .u64 out)
{
    .local .align 16 .b32 own[8];
    .reg .b32 t, p, q, a, b, c, d;
    .reg .b64 o, g;
    ld.param.u64 o, [out];
    mov.u32 t, %tid.x;
    mov.u32 p, own;
    st.local.v4.b32 [p], {t, 11, 12, 13};
    st.local.v4.b32 [p+16], {14, 15, 16, 17};
    and.b32 q, t, 7;
    mad.lo.s32 q, q, 4, p;
    ld.local.b32 a, [q];
    call (b), peek_local, (q);
    cvt.u64.u32 g, q;
    cvta.local.u64 g, g;
    ld.b32 c, [g];
    cvta.to.local.u64 g, g;
    cvt.u32.u64 q, g;
    sub.s32 d, q, p;
    call put, (o, a, b, c, d);
}

.shared .align 4 .b32 left[32], right[32];

.entry wrapping(.param .u64 out, .param .u32 high)
{
    .reg .b32 t, h, i, p, q, a, b, c, d;
    .reg .b64 o, w;
    .reg .pred odd;
    ld.param.u64 o, [out];
    ld.param.u32 h, [high];
    mov.u32 t, %tid.x;
    mov.u32 p, left;
    mov.u32 q, right;
    mad.lo.s32 a, t, 4, p;
    st.shared.b32 [a], t;
    mad.lo.s32 a, t, 4, q;
    add.s32 b, t, 100;
    st.shared.b32 [a], b;
    bar.sync 0;
    // An index whose top bits are shifted out
    xor.b32 i, t, 0x3fffffff;
    shl.b32 i, i, 2;
    add.s32 i, i, p;
    ld.shared.b32 a, [i+128];
    // Two halves of 2^32
    add.s32 i, q, h;
    mad.lo.s32 i, t, 4, i;
    add.s32 i, i, h;
    ld.shared.b32 b, [i];
    // One variable reached from the other
    sub.s32 i, q, p;
    mad.lo.s32 c, t, 4, p;
    add.s32 c, c, i;
    st.shared.b32 [c], 5;
    bar.sync 0;
    ld.shared.b32 c, [right+4];
    // Either variable, by an address of 64 bits
    and.b32 i, t, 1;
    setp.ne.u32 odd, i, 0;
    selp.b32 i, p, q, odd;
    cvt.u64.u32 w, i;
    mad.wide.u32 w, t, 4, w;
    cvta.shared.u64 w, w;
    ld.b32 d, [w];
    call put, (o, a, b, c, d);
}

.global .align 4 .b32 first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8};
.const .align 4 .b32 fixed[2][2] = {{9, 10}, {11, 12}};
.global .u64 leads[2] = {generic(second)+4, generic(fixed)+8};
.global .align 1 .u8 unaligned[9] = {0, 0xff(generic(first)+12), 0xff00(generic(first)+12), 0xff0000(generic(first)+12),
    0xff000000(generic(first)+12), 0xff00000000(generic(first)+12), 0xff0000000000(generic(first)+12),
    0xff000000000000(generic(first)+12), 0xff00000000000000(generic(first)+12)};

.entry initial_values(.param .u64 out)
{
    .reg .b32 a, b, c, d, n;
    .reg .b64 o, p, q, byte;
    .reg .pred more;
    ld.param.u64 o, [out];
    ld.global.u64 p, [leads];
    ld.b32 a, [p];
    ld.global.u64 p, [leads+8];
    ld.b32 b, [p];
    mov.u64 q, unaligned+8;
    mov.b32 n, 8;
again:
    ld.global.u8 byte, [q];
    shl.b64 p, p, 8;
    or.b64 p, p, byte;
    sub.s64 q, q, 1;
    sub.s32 n, n, 1;
    setp.ne.u32 more, n, 0;
    @more bra again;
    ld.b32 c, [p];
    mov.u64 p, fixed;
    ld.const.b32 d, [p+12];
    call put, (o, a, b, c, d);
}

// A loop steps through one array, and reaches the other by their distance.
.entry mixed_arrays(.param .u64 out)
{
    .local .align 4 .b32 from[4], to[4];
    .reg .b32 t, a, b, c, d;
    .reg .b64 o, p, q, end, distance;
    .reg .pred more;
    ld.param.u64 o, [out];
    mov.u32 t, %tid.x;
    st.local.b32 [to], 0;
    st.local.b32 [to+12], 0;
    mov.u64 p, from;
    mov.u64 q, to;
    sub.s64 distance, q, p;
    add.s64 end, p, 16;
again:
    add.s32 t, t, 10;
    st.local.b32 [p], 1;
    add.s64 q, p, distance;
    st.local.b32 [q], t;
    add.s64 p, p, 4;
    setp.ne.u64 more, p, end;
    @more bra again;
    ld.local.b32 a, [to];
    ld.local.b32 b, [to+12];
    ld.local.b32 c, [from];
    ld.local.b32 d, [from+12];
    call put, (o, a, b, c, d);
}

.entry parameters(.param .u64 out, .param .align 4 .b8 high[4])
{
    .reg .b32 t, a, b, c, d;
    .reg .b64 o, p, g;
    .reg .pred is;
    ld.param.u64 o, [out];
    mov.u32 t, %tid.x;
    and.b32 t, t, 3;
    mov.u64 p, high;
    mad.wide.u32 p, t, 1, p;
    ld.param.s8 a, [p];
    cvta.param.u64 g, p;
    ld.u8 b, [g];
    isspacep.param is, g;
    selp.b32 c, 1, 0, is;
    isspacep.param is, o;
    selp.b32 d, 1, 0, is;
    call put, (o, a, b, c, d);
}
)";

int main()
{
    char log[1000] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    CUcontext context;
    CUmodule module;
    CUdeviceptr out;
    int results[32][4];
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    if (cuModuleLoadDataEx(&module, text, 2, options, values))
        return puts(log);
    cuMemAlloc(&out, sizeof results);
    const char *names[] = {"calls",    "jumps",          "stack",        "short_locals",
                           "wrapping", "initial_values", "mixed_arrays", "parameters"};
    for (const char *name : names) {
        CUfunction kernel;
        unsigned high = 0x80000000;
        void *arguments[] = {&out, &high};
        cuModuleGetFunction(&kernel, module, name);
        cuMemsetD8(out, 0, sizeof results);
        int launched = cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, arguments, 0);
        printf("%s: %d %d", name, launched, cuMemcpyDtoH(results, out, sizeof results));
        const int shown[] = {0, 1, 2, 7, 31};
        for (int lane : shown)
            printf(" | %d %d %d %d", results[lane][0], results[lane][1], results[lane][2], results[lane][3]);
        printf("\n");
    }
}
