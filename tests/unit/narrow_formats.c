/* narrow_formats.c: halves and bfloat16 in host code round once, and to nearest, whatever the CPU's rounding mode. The
 * reference searches a table of their values.
 *
 * usage: narrow_formats [SAMPLES] */
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

#include <cushim/math_library.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIGN = 0x8000, GPU_NAN = 0x7fff };

static const struct format {
    const char *name;
    int fraction_bits, bias;
    uint32_t infinity;
    float (*widen)(uint32_t);
    uint32_t (*narrow)(float, enum cushim_rounding);
    uint32_t (*from_signed)(int32_t, enum cushim_rounding);
    uint32_t (*from_unsigned)(uint32_t, enum cushim_rounding);
    uint32_t (*fma)(uint32_t, uint32_t, uint32_t);
} formats[] = {
    {"half", 10, 15, 0x7c00, cushim_f16_to_f32, cushim_f32_to_f16, cushim_s32_to_f16, cushim_u32_to_f16,
     cushim_fma_f16},
    {"bfloat16", 7, 127, 0x7f80, cushim_bf16_to_f32, cushim_f32_to_bf16, cushim_s32_to_bf16, cushim_u32_to_bf16,
     cushim_fma_bf16},
};

static const int cpu_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

/* Of each pattern up to infinity, which stands for the next power of two. */
static double values[SIGN];

/* Rounds x + rest, where the rest is too small to pass a tie or a value. */
static uint32_t reference(const struct format *format, double x, double rest, enum cushim_rounding mode)
{
    if (isnan(x))
        return GPU_NAN;
    uint32_t sign = signbit(x) ? SIGN : 0, below = 0;
    for (uint32_t step = SIGN / 2; step; step /= 2)
        below += below + step < format->infinity && values[below + step] <= fabs(x) ? step : 0;
    double past_tie = fabs(x) - (values[below] + values[below + 1]) / 2, outwards = sign ? -rest : rest;
    bool goes_up = mode == (sign ? CUSHIM_ROUND_DOWN : CUSHIM_ROUND_UP) && fabs(x) > values[below];
    if (mode == CUSHIM_ROUND_NEAREST)
        goes_up = past_tie != 0 ? past_tie > 0 : outwards != 0 ? outwards > 0 : below % 2;
    return sign | (below + (goes_up || isinf(x)));
}

static void expect(const struct format *format, const char *what, uint64_t input, uint32_t got, uint32_t want)
{
    if (got == want)
        return;
    printf("%s: %s of %#llx gives %#x for %#x\n", format->name, what, (unsigned long long)input, got, want);
    exit(EXIT_FAILURE);
}

static void check_widening(const struct format *format)
{
    for (uint32_t bits = 0; bits <= format->infinity; bits++) {
        int exponent = (int)(bits >> format->fraction_bits), lowest = exponent ? exponent - 1 : 0;
        values[bits] = ldexp(bits - ((uint32_t)lowest << format->fraction_bits),
                             lowest + 1 - format->bias - format->fraction_bits);
    }
    for (uint32_t bits = 0; bits < 2 * SIGN; bits++) {
        uint32_t size = bits % SIGN, want = format->bias == 15 ? INT32_MAX : bits << 16;
        if (size <= format->infinity)
            want = BIT_CAST(uint32_t, size == format->infinity ? INFINITY : (float)values[size]) | (bits & SIGN) << 16;
        expect(format, "widening", bits, BIT_CAST(uint32_t, format->widen(bits)), want);
    }
}

/* Words that end in zeros make ties. Volatile keeps the calls between the changes of mode. */
static void check_sample(const struct format *format, uint64_t noise)
{
    uint64_t style = scramble(noise);
    enum cushim_rounding mode = style % 4;
    volatile uint32_t word = (uint32_t)noise >> style / 4 % 2 * (style / 8 % 32) & UINT32_MAX << style / 256 % 24;
    volatile uint32_t a = noise >> 48, b = (uint16_t)(noise >> 32) & UINT32_MAX << style / 8192 % 8,
                      c = (uint16_t)noise;
    fesetround(cpu_modes[style >> 62]);
    volatile uint32_t got[] = {format->narrow(BIT_CAST(float, +word), mode), format->from_signed((int32_t)word, mode),
                               format->from_unsigned(word, mode), format->fma(a, b, c)};
    fesetround(FE_TONEAREST);
    expect(format, "narrowing", word, got[0], reference(format, BIT_CAST(float, +word), 0, mode));
    expect(format, "narrowing a signed word", word, got[1], reference(format, (int32_t)word, 0, mode));
    expect(format, "narrowing a word", word, got[2], reference(format, word, 0, mode));

    double product = (double)format->widen(a) * format->widen(b), addend = format->widen(c), sum = product + addend;
    double rest = fabs(product) > fabs(addend) ? addend - (sum - product) : product - (sum - addend);
    /* Terms that cancel leave a zero whose sign follows the CPU's mode. */
    if (sum != 0 || cpu_modes[style >> 62] != FE_DOWNWARD)
        expect(format, "fma", (uint64_t)a << 32 | b << 16 | c, got[3],
               reference(format, sum, rest, CUSHIM_ROUND_NEAREST));
}

int main(int argc, char **argv)
{
    uint64_t samples = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000000;
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        check_widening(format);
        for (uint64_t i = 0; i < samples; i++)
            check_sample(format, scramble(i));
    }
    return EXIT_SUCCESS;
}
