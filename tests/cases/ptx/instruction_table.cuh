// Runs each row of INSTRUCTIONS on 256 sets of operands, and prints a hash of its results; given an argument, all of them.
// A row reads a, b, c (with ah... of 16 bits and ad... of 64), the counts n and m, and the predicate r. It writes any of
// d, dh, dd, p and q. With REAL_OPERANDS, a, b and c are floats, x, y and z pairs of halves, and ad... doubles.
#include <stdio.h>
#include <string.h>

typedef unsigned long long u64;
enum { SETS = 256 };

struct Operands {
    u64 wide[3];
    unsigned word[3], pair[3], n, m;
};

// A NaN's sign and payload are left out where an instruction is the host's own.
#define ANY_NAN_F32 " testp.notanumber.f32 r, d; @r mov.b32 d, 0x7fffffff;"
#define ANY_NAN_F64 " testp.notanumber.f64 r, dd; @r mov.b64 dd, -1;"

#define EVALUATE(text) \
    asm("{ .reg .b64 ad, bd, cd, dd, sum; .reg .b32 a, b, c, d, x, y, z, n, m, rest; .reg .b16 ah, bh, ch, dh, flags;" \
        ".reg .pred p, q, r; mov.b64 ad, %1; mov.b64 bd, %2; mov.b64 cd, %3; mov.b32 a, %4; mov.b32 b, %5;" \
        "mov.b32 c, %6; mov.b32 x, %7; mov.b32 y, %8; mov.b32 z, %9; mov.b32 n, %10; mov.b32 m, %11;" \
        "mov.b32 {ah, _}, x; mov.b32 {bh, _}, y; mov.b32 {ch, _}, z; setp.lt.u32 r, m, 16;" \
        "mov.b64 dd, 0; mov.b32 d, 0; mov.b16 dh, 0; mov.pred p, 0; mov.pred q, 0;\n" text \
        "\nselp.b16 flags, 1, 0, p; @q add.u16 flags, flags, 2; mov.b32 rest, {dh, flags}; mov.b64 sum, {d, rest};" \
        "xor.b64 %0, sum, dd; }" \
        : "=l"(*out) \
        : "l"(in.wide[0]), "l"(in.wide[1]), "l"(in.wide[2]), "r"(in.word[0]), "r"(in.word[1]), "r"(in.word[2]), \
          "r"(in.pair[0]), "r"(in.pair[1]), "r"(in.pair[2]), "r"(in.n), "r"(in.m)); \
    out += SETS;

__global__ void evaluate(const Operands *sets, u64 *out)
{
    const Operands &in = sets[threadIdx.x]; // read anew for each row, so that rows share no arithmetic
    out += threadIdx.x;
    INSTRUCTIONS(EVALUATE)
}

static u64 noise()
{
    static u64 state;
    u64 value = state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    return value ^ value >> 27;
}

// The first operands of the first sets go through every pair of edge cases.
static u64 make_integer(int bits, unsigned edge)
{
    u64 top = 1ull << (bits - 1), edges[] = {0, 1, ~0ull, top, top - 1, 0x7f80ff01807f00feull, 255, ~0ull << bits / 2};
    u64 value = noise();
    return edge < 8 ? edges[edge] : edge % 2 ? value : (u64)((long long)value >> noise() % 64);
}

static u64 make_real(int exponent_bits, int fraction_bits, unsigned edge)
{
    u64 least = 1ull << fraction_bits, infinity = ((1ull << exponent_bits) - 1) * least, one = infinity / 2 & -least;
    u64 sign = infinity + least, edges[] = {0, sign, one, infinity, sign + infinity, infinity + least / 2, least / 3, infinity - 1};
    if (edge < 8)
        return edges[edge];
    u64 fraction = noise() % least, negative = noise() % 2 * sign;
    if (edge % 4 == 0) // few bits, so that roundings tie
        fraction &= ~0ull << noise() % fraction_bits;
    u64 exponent = edge % 8 == 1 ? noise() % infinity & -least : one + (noise() % (exponent_bits * 3 - 4) - 6) * least;
    return negative + exponent + fraction;
}

static Operands make_operands(unsigned set)
{
    static const unsigned counts[] = {0, 1, 5, 8, 16, 24, 31, 32, 33, 63, 64, 70, 3, 12, 255, 260};
    Operands made;
    for (int i = 0; i < 3; i++) {
        unsigned edge = set < 64 && i < 2 ? set >> 3 * i & 7 : noise() % 96;
#ifdef REAL_OPERANDS
        made.wide[i] = make_real(11, 52, edge);
        made.word[i] = make_real(8, 23, edge);
        made.pair[i] = make_real(5, 10, edge);
        made.pair[i] |= make_real(8, 7, edge) << 16;
#else
        made.wide[i] = make_integer(64, edge);
        made.word[i] = make_integer(32, edge);
        made.pair[i] = make_integer(16, edge);
#endif
    }
    made.n = counts[set * 7 % 16];
    made.m = counts[(set + set / 16) % 16];
    return made;
}

int main(int argc, char **)
{
#define TEXT(text) text,
    static const char *const texts[] = {INSTRUCTIONS(TEXT)};
    const size_t rows = sizeof texts / sizeof *texts;
    Operands *sets;
    u64 *out;
    cudaMallocManaged(&sets, SETS * sizeof *sets);
    cudaMallocManaged(&out, rows * SETS * sizeof *out);
    for (unsigned set = 0; set < SETS; set++)
        sets[set] = make_operands(set);
    evaluate<<<1, SETS>>>(sets, out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (size_t row = 0; row < rows; row++) {
        const char *appendix = strstr(texts[row], " testp");
        int length = appendix ? appendix - texts[row] : strlen(texts[row]);
        u64 hash = 0;
        for (unsigned set = 0; set < SETS; set++) {
            const Operands &in = sets[set];
            hash = (hash ^ hash >> 29 ^ out[row * SETS + set]) * 0x9e3779b97f4a7c15 + 1;
            if (argc > 1)
                printf("%.*s -> %llx of %x %x %x, %x %x %x, %llx %llx %llx, %u %u\n", length, texts[row],
                       out[row * SETS + set], in.word[0], in.word[1], in.word[2], in.pair[0], in.pair[1], in.pair[2],
                       in.wide[0], in.wide[1], in.wide[2], in.n, in.m);
        }
        printf("%016llx %.*s\n", hash, length, texts[row]);
    }
}
