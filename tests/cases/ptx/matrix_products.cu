// mma.sync in each shape and type, on operands with full fractions, and ldmatrix and stmatrix in each form.
#include <stdio.h>

typedef unsigned long long u64;
enum { THREADS = 64, WORDS = 16, RESULTS = 4 };
enum Fill { BITS, HALF, BFLOAT, FLOAT, DOUBLE, FP8, LARGE };

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define A8 "{%4, %5, %6, %7, %8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define B4 "{%12, %13, %14, %15}"

// X(shape and types, registers of d and c, of a and of b, what fills the factors, and the sums)
#define WORD_PRODUCTS(X) \
    X("m16n8k16.row.col.f32.f16.f16.f32", D4, A4, B2, HALF, FLOAT) \
    X("m16n8k8.row.col.f32.f16.f16.f32", D4, A2, B1, HALF, FLOAT) \
    X("m16n8k16.row.col.f16.f16.f16.f16", D2, A4, B2, HALF, HALF) \
    X("m16n8k16.row.col.f32.bf16.bf16.f32", D4, A4, B2, BFLOAT, FLOAT) \
    X("m16n8k4.row.col.f32.tf32.tf32.f32", D4, A2, B1, FLOAT, FLOAT) \
    X("m16n8k8.row.col.f32.tf32.tf32.f32", D4, A4, B2, FLOAT, FLOAT) \
    X("m16n8k32.row.col.f32.e4m3.e5m2.f32", D4, A4, B2, FP8, FLOAT) \
    X("m16n8k32.row.col.f16.e4m3.e4m3.f16", D2, A4, B2, FP8, HALF) \
    X("m8n8k16.row.col.s32.u8.s8.s32", D2, A1, B1, BITS, BITS) \
    X("m16n8k16.row.col.satfinite.s32.s8.u8.s32", D4, A2, B1, BITS, LARGE) \
    X("m16n8k64.row.col.s32.s4.u4.s32", D4, A4, B2, BITS, BITS) \
    X("m16n8k256.row.col.s32.b1.b1.s32.and.popc", D4, A4, B2, BITS, BITS) \
    X("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2, A1, B1, BITS, BITS)
#define DOUBLE_PRODUCTS(X) \
    X("m8n8k4.row.col.f64.f64.f64.f64", D2, A1, B1, DOUBLE, DOUBLE) \
    X("m16n8k16.row.col.f64.f64.f64.f64", D4, A8, B4, DOUBLE, DOUBLE)
// X(instruction, operands)
#define MOVES(X) \
    X("ldmatrix.sync.aligned.m8n8.x1.shared.b16", "{%0}, [%4]") \
    X("ldmatrix.sync.aligned.m8n8.x4.trans.shared::cta.b16", D4 ", [%4]") \
    X("ldmatrix.sync.aligned.x2.m8n8.b16", D2 ", [%5]") \
    X("stmatrix.sync.aligned.m8n8.x4.shared.b16", "[%4], " D4) \
    X("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16", "[%4], " D2)

#define MULTIPLY(T, C, form, D, A, B) \
    { \
        T d[4] = {(T)in[0], (T)in[1], (T)in[2], (T)in[3]}; \
        asm("mma.sync.aligned." form " " D ", " A ", " B ", " D ";" \
            : "+" C(d[0]), "+" C(d[1]), "+" C(d[2]), "+" C(d[3]) \
            : C((T)in[4]), C((T)in[5]), C((T)in[6]), C((T)in[7]), C((T)in[8]), C((T)in[9]), C((T)in[10]), \
              C((T)in[11]), C((T)in[12]), C((T)in[13]), C((T)in[14]), C((T)in[15])); \
        for (int i = 0; i < RESULTS; i++) \
            out[i] = d[i]; \
        in += THREADS * WORDS, out += THREADS * RESULTS; \
    }
#define MULTIPLY_WORDS(form, D, A, B, factors, sums) MULTIPLY(unsigned, "r", form, D, A, B)
#define MULTIPLY_DOUBLES(form, D, A, B, factors, sums) MULTIPLY(u64, "l", form, D, A, B)

#define MOVE(instruction, operands) \
    { \
        unsigned d[4] = {(unsigned)in[0], (unsigned)in[1], (unsigned)in[2], (unsigned)in[3]}; \
        for (int i = 0; i < 4; i++) \
            lines[threadIdx.x][i] = in[4 + i]; \
        __syncwarp(); \
        asm volatile(instruction " " operands ";" \
                     : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) \
                     : "r"((unsigned)__cvta_generic_to_shared(line)), "l"(line) \
                     : "memory"); \
        __syncwarp(); \
        for (int i = 0; i < RESULTS; i++) \
            out[i] = (u64)lines[threadIdx.x][i] << 32 | d[i]; \
        in += THREADS * WORDS, out += THREADS * RESULTS; \
    }

__global__ void evaluate(const u64 *in, u64 *out)
{
    __shared__ __align__(16) unsigned lines[THREADS][4];
    unsigned *line = lines[threadIdx.x / 32 * 32 + threadIdx.x * 5 % 32];
    in += threadIdx.x * WORDS, out += threadIdx.x * RESULTS;
    WORD_PRODUCTS(MULTIPLY_WORDS)
    DOUBLE_PRODUCTS(MULTIPLY_DOUBLES)
    MOVES(MOVE)
}

// Each real has a random sign and fraction, and an exponent within a few of zero.
static u64 make_word(Fill fill)
{
    static const u64 masks[][2] = {
        {~0u, 0}, {0x8fff8fff, 0x30003000}, {0x83ff83ff, 0x3c003c00}, {0x83ffffff, 0x3c000000},
        {0x807fffffffffffff, 0x3f80000000000000}, {0x9f9f9f9f, 0x20202020}, {0xffff, 0x7fff0000},
    };
    static u64 state;
    u64 value = state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    return ((value ^ value >> 27) & masks[fill][0]) | masks[fill][1];
}

int main(int argc, char **)
{
#define PRODUCT_ROW(form, D, A, B, factors, sums) {form, factors, sums},
#define MOVE_ROW(instruction, operands) {instruction, BITS, BITS},
    static const struct {
        const char *name;
        Fill factors, sums;
    } rows[] = {WORD_PRODUCTS(PRODUCT_ROW) DOUBLE_PRODUCTS(PRODUCT_ROW) MOVES(MOVE_ROW)};
    const int count = sizeof rows / sizeof *rows;
    u64 *in, *out;
    cudaMallocManaged(&in, count * THREADS * WORDS * sizeof *in);
    cudaMallocManaged(&out, count * THREADS * RESULTS * sizeof *out);
    for (int i = 0; i < count * THREADS * WORDS; i++)
        in[i] = make_word(i % WORDS < RESULTS ? rows[i / (THREADS * WORDS)].sums : rows[i / (THREADS * WORDS)].factors);
    evaluate<<<1, THREADS>>>(in, out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int row = 0; row < count; row++) {
        u64 hash = 0;
        for (int i = 0; i < THREADS * RESULTS; i++, out++) {
            hash = (hash ^ hash >> 29 ^ *out) * 0x9e3779b97f4a7c15 + 1;
            if (argc > 1)
                printf("%s -> %llx of %d\n", rows[row].name, *out, i);
        }
        printf("%016llx %s\n", hash, rows[row].name);
    }
}
