// mma.sync on operands that cancel, are subnormal or are not finite, which -ftz must not touch. With m8n8k4 on halves.
// flags: -ftz=true
#include <stdio.h>

enum { WARPS = 40, THREADS = 32 * WARPS, WORDS = 16, RESULTS = 8 };

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define SHORT "{%8, %9}, {%12, %13}"
#define LONG "{%8, %9, %10, %11}, {%12, %13}"

// X(shape and types, registers of d, of the factors and of c)
#define QUAD_PAIRS(X, layouts) \
    X("m8n8k4." layouts ".f32.f16.f16.f32", D8, SHORT, D8) \
    X("m8n8k4." layouts ".f32.f16.f16.f16", D8, SHORT, D4) \
    X("m8n8k4." layouts ".f16.f16.f16.f16", D4, SHORT, D4)
#define PRODUCTS(X) \
    QUAD_PAIRS(X, "row.col") \
    QUAD_PAIRS(X, "row.row") \
    QUAD_PAIRS(X, "col.col") \
    QUAD_PAIRS(X, "col.row") \
    X("m16n8k16.row.col.f32.f16.f16.f32", D4, LONG, D4) \
    X("m16n8k16.row.col.f16.f16.f16.f16", D2, LONG, D2) \
    X("m16n8k16.row.col.f32.bf16.bf16.f32", D4, LONG, D4) \
    X("m16n8k8.row.col.f32.tf32.tf32.f32", D4, LONG, D4) \
    X("m16n8k32.row.col.f32.e4m3.e5m2.f32", D4, LONG, D4) \
    X("m16n8k32.row.col.f16.e5m2.e4m3.f16", D2, LONG, D2)

#define MULTIPLY(form, D, factors, C) \
    { \
        unsigned d[RESULTS] = {in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7]}; \
        asm("mma.sync.aligned." form " " D ", " factors ", " C ";" \
            : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7]) \
            : "r"(in[8]), "r"(in[9]), "r"(in[10]), "r"(in[11]), "r"(in[12]), "r"(in[13])); \
        for (int i = 0; i < RESULTS; i++) \
            out[i * THREADS] = d[i]; \
        out += RESULTS * THREADS; \
    }

__global__ void evaluate(const unsigned *in, unsigned *out)
{
    int thread = blockIdx.x * 32 + threadIdx.x;
    in += thread * WORDS, out += thread;
    PRODUCTS(MULTIPLY)
    unsigned long long d[2] = {in[0], in[1]}, a = in[8], b = 0x4000000000000000 + in[12];
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+l"(d[0]), "+l"(d[1])
        : "l"(a), "l"(b));
    for (int i = 0; i < RESULTS; i++)
        out[i * THREADS] = d[i % 2] >> i / 4 * 32;
}

static unsigned next_word()
{
    static unsigned long long state;
    unsigned long long value = state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    return value ^ value >> 27;
}

// Large ones often cancel, and the order of the additions then shows in what is left of the small ones.
static unsigned large_or_small_half(bool is_sum)
{
    unsigned bits = next_word();
    return bits >> 16 & 1 ? (bits & 0x8000) | (is_sum ? 0x7400 : 0x5800) : (bits & 0x87ff) | 0x2000;
}

static unsigned make_word(int warp, bool is_sum)
{
    static const unsigned masks[][2] = {
        {~0u, ~0u}, {0xbfffbfff, 0xbfffbfff}, {0x87ff87ff, 0x87ff87ff}, {0x80008000, 0x807fffff},
        {0x80008000, 0x80008000}, {0xb7b7b7b7, ~0u}, {0x9fff9fff, 0x80ff80ff}, {0xfc00fc00, 0xff80fc00},
    };
    if (warp < 16)
        return next_word() & masks[warp / 2][is_sum];
    unsigned low = large_or_small_half(is_sum);
    return low | large_or_small_half(is_sum) << 16;
}

int main()
{
#define NAME(form, D, factors, C) form,
    static const char *const names[] = {PRODUCTS(NAME) "m8n8k4.row.col.f64.f64.f64.f64"};
    const int count = sizeof names / sizeof *names;
    unsigned *in, *out;
    cudaMallocManaged(&in, THREADS * WORDS * sizeof *in);
    cudaMallocManaged(&out, count * THREADS * RESULTS * sizeof *out);
    for (int i = 0; i < THREADS * WORDS; i++)
        in[i] = make_word(i / (32 * WORDS), i % WORDS < RESULTS);
    evaluate<<<WARPS, 32>>>(in, out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int row = 0; row < count; row++) {
        unsigned long long hash = 0;
        for (int i = 0; i < THREADS * RESULTS; i++)
            hash = (hash ^ hash >> 29 ^ *out++) * 0x9e3779b97f4a7c15 + 1;
        printf("%016llx %s\n", hash, names[row]);
    }
}
