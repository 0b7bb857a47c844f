// wmma in each shape and type: the registers that a load gives, and the matrix that a product stores.
#include <cstdio>

enum { WORDS = 1024, THREADS = 64 };

// Each kernel loads a, b and c, whose lists are cut from these, and stores d.
#define A1 "{a0}"
#define A2 "{a0, a1}"
#define A4 "{a0, a1, a2, a3}"
#define A8 "{a0, a1, a2, a3, a4, a5, a6, a7}"
#define B1 "{b0}"
#define B2 "{b0, b1}"
#define B4 "{b0, b1, b2, b3}"
#define B8 "{b0, b1, b2, b3, b4, b5, b6, b7}"
#define C2 "{c0, c1}"
#define C4 "{c0, c1, c2, c3}"
#define C8 "{c0, c1, c2, c3, c4, c5, c6, c7}"

// X(name, register, shape, layouts of a and b, of c and d, types of factors, c and d, mma's words, stride, lists)
#define PRODUCTS(X) \
    X(half_square, "b32", "m16n16k16", "row", "col", "row", "f16", "f32", "f32", "", ".f32.f32", "", A8, B8, C8, C8) \
    X(half_sums, "b32", "m16n16k16", "col", "row", "col", "f16", "f16", "f16", "", ".f16.f16", ", 24", A8, B8, C4, C4) \
    X(half_tall, "b32", "m32n8k16", "col", "col", "col", "f16", "f16", "f32", "", ".f32.f16", "", A8, B8, C4, C8) \
    X(half_wide, "b32", "m8n32k16", "row", "row", "row", "f16", "f32", "f16", "", ".f16.f32", "", A8, B8, C8, C4) \
    X(bfloat_wide, "b32", "m8n32k16", "col", "col", "col", "bf16", "f32", "f32", "", ".f32.bf16.bf16.f32", "", A2, B8, C8, C8) \
    X(tf32, "b32", "m16n16k8", "col", "row", "row", "tf32", "f32", "f32", "", ".f32.tf32.tf32.f32", "", A4, B4, C8, C8) \
    X(bytes_tall, "b32", "m32n8k16", "col", "row", "row", "s8", "s32", "s32", "", ".s32.s8.s8.s32.satfinite", ", 32", A4, B1, C8, C8) \
    X(bytes_square, "b32", "m16n16k16", "row", "col", "col", "u8", "s32", "s32", "", ".s32.u8.u8.s32", "", A2, B2, C8, C8) \
    X(nibbles, "b32", "m8n8k32", "row", "col", "row", "s4", "s32", "s32", "", ".s32.s4.s4.s32", ", 64", A1, B1, C2, C2) \
    X(bits, "b32", "m8n8k128", "row", "col", "col", "b1", "s32", "s32", ".xor.popc", ".s32.b1.b1.s32", "", A1, B1, C2, C2) \
    X(doubles, "b64", "m8n8k4", "row", "row", "row", "f64", "f64", "f64", "", ".f64.f64.f64.f64", "", A1, B1, C2, C2) \
    X(doubles_to_zero, "b64", "m8n8k4", "col", "col", "col", "f64", "f64", "f64", "", ".rz.f64.f64.f64.f64", "", A1, B1, C2, C2) \
    X(doubles_up, "b64", "m8n8k4", "row", "col", "row", "f64", "f64", "f64", "", ".rp.f64.f64.f64.f64", ", 8", A1, B1, C2, C2)

#define KERNEL(name, reg, shape, la, lb, lc, factor, tc, td, before, after, stride, a, b, c, d)                        \
    __global__ void name(const unsigned *in, unsigned *out)                                                            \
    {                                                                                                                  \
        unsigned *own = out + threadIdx.x / 32 * 2 * WORDS;                                                            \
        asm volatile("{ .reg ." reg " a<8>, b<8>, c<8>;"                                                               \
                     "wmma.load.a.sync.aligned." la "." shape ".global." factor " " a ", [%0]" stride ";"              \
                     "wmma.load.b.sync.aligned." lb "." shape "." factor " " b ", [%0 + 256]" stride ";"               \
                     "wmma.load.c.sync.aligned." lc "." shape "." tc " " c ", [%0 + 512]" stride ";"                   \
                     "st." reg " [%2], a0; st." reg " [%2 + 8], b0; st." reg " [%2 + 16], c1;"                         \
                     "wmma.mma" before ".sync.aligned." la "." lb "." shape after " " d ", " a ", " b ", " c ";"       \
                     "wmma.store.d.sync.aligned." lc "." shape "." td " [%1], " d stride "; }"                         \
                     :                                                                                                 \
                     : "l"(in + threadIdx.x / 32 * 64), "l"(own), "l"(own + WORDS + threadIdx.x % 32 * 8)              \
                     : "memory");                                                                                      \
    }
PRODUCTS(KERNEL)

static void run(const char *name, void (*kernel)(const unsigned *, unsigned *))
{
    static unsigned *in, *out;
    if (!in) {
        cudaMallocManaged(&in, 2 * WORDS * sizeof *in);
        cudaMallocManaged(&out, 4 * WORDS * sizeof *out);
        // Moderate numbers, whether they are read as halves, bfloats, floats or doubles.
        for (unsigned i = 0, bits = 1; i < 2 * WORDS; i++)
            in[i] = ((bits = bits * 1664525 + 1013904223) >> 7 ^ bits << 11) & 0x80ff80ff | 0x3f003f00;
    }
    cudaMemset(out, 0, 4 * WORDS * sizeof *out);
    kernel<<<1, THREADS>>>(in, out);
    printf("%s: %s", name, cudaGetErrorName(cudaDeviceSynchronize()));
    for (int part = 0; part < 4; part++) {
        unsigned hash = 0;
        for (int i = 0; i < WORDS; i++)
            hash = (hash ^ hash >> 15 ^ out[part * WORDS + i]) * 0x9e3779b1 + 1;
        printf(" %08x", hash);
    }
    printf("\n");
}

int main()
{
#define RUN(name, ...) run(#name, name);
    PRODUCTS(RUN)
}
