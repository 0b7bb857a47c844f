/* math_accuracy.c: holds each function of the math library to the bound that CUDA documents for it.
 *
 * The reference is long double. Arguments are special values, any bit pattern, and a range where the function is at
 * its hardest. `math_accuracy SAMPLES [NAME]` tries more of them; it prints the largest errors that it meets. */
#include <cushim/math_library.h>

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long double wide;

/* References that the C library lacks */

static wide sinpi_reference(wide x)
{
    wide rest = remainderl(x, 2);
    return fabsl(rest) == 1 || rest == 0 ? copysignl(0, x)
                                         : sinl(M_PIl * (fabsl(rest) > 0.5L ? copysignl(1, rest) - rest : rest));
}

static wide cospi_reference(wide x)
{
    return sinpi_reference(0.5L - fabsl(remainderl(x, 2)));
}

static wide erfcx_reference(wide x)
{
    if (x < 30)
        return expl(x * x) * erfcl(x) * (x > -30 ? 1 + fmal(x, x, -x * x) : 1);
    wide term = 1, sum = 1;
    for (int k = 1; k < 12; k++)
        sum += term *= (1 - 2 * k) / (2 * x * x);
    return sum * M_2_SQRTPIl / (2 * x);
}

/* Bisects for the x at which a falling function has the value y. */
static wide solve(wide (*falling)(wide), wide y, wide low, wide high)
{
    for (int i = 0; i < 80; i++) {
        wide middle = (low + high) / 2;
        *(falling(middle) > y ? &low : &high) = middle;
    }
    return low;
}

static wide negated_erf(wide x)
{
    return -erfl(x);
}

static wide erfcinv_reference(wide y)
{
    if (!(y > 0 && y < 2))
        return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    if (y > 1)
        return -erfcinv_reference(2 - y);
    return y > 0.5L ? solve(negated_erf, y - 1, 0, 1 - y) : solve(erfcl, y, 0, 30);
}

static wide erfinv_reference(wide y)
{
    return copysignl(fabsl(y) < 0.5L ? solve(negated_erf, -fabsl(y), 0, fabsl(y)) : erfcinv_reference(1 - fabsl(y)), y);
}

/* Bessel's integral, for which the trapezoid rule converges very fast. */
static wide bessel_i_reference(int order, wide x)
{
    enum { STEPS = 160 };
    if (!(fabsl(x) < 800))
        return (order ? x : fabsl(x)) * INFINITY;
    wide sum = 0;
    for (int k = 0; k < STEPS; k++) {
        wide cosine = cosl(M_PIl * (k + 0.5L) / STEPS);
        sum += order ? sinhl(x * cosine) * cosine : coshl(x * cosine);
    }
    return x == 0 && order ? x : sum / STEPS;
}

/* X(name, arguments, reference, float's bound, double's bound, low, high, cost). Bounds are in ulp from the correctly
 * rounded result; the samples are divided by the cost. */
#define FUNCTIONS(X)                                                                                                   \
    X(rsqrt, (x), 1 / sqrtl(x), 2, 1, 1, 4, 1)                                                                         \
    X(cbrt, (x), cbrtl(x), 1, 1, -8, 8, 8)                                                                             \
    X(rcbrt, (x), 1 / cbrtl(x), 1, 1, -8, 8, 8)                                                                        \
    X(round, (x), roundl(x), 0, 0, -3, 3, 8)                                                                           \
    X(fmod, (x, y), fmodl(x, y), 0, 0, -99, 99, 8)                                                                     \
    X(remainder, (x, y), remainderl(x, y), 0, 0, -99, 99, 8)                                                           \
    X(exp, (x), expl(x), 2, 1, -746, 710, 1)                                                                           \
    X(exp2, (x), exp2l(x), 2, 1, -160, 130, 1)                                                                         \
    X(exp10, (x), exp10l(x), 2, 1, -46, 39, 1)                                                                         \
    X(expm1, (x), expm1l(x), 1, 1, -2, 2, 1)                                                                           \
    X(log, (x), logl(x), 1, 1, 0.3, 3, 1)                                                                              \
    X(log2, (x), log2l(x), 1, 1, 0.3, 3, 1)                                                                            \
    X(log10, (x), log10l(x), 2, 1, 0.3, 3, 1)                                                                          \
    X(log1p, (x), log1pl(x), 1, 1, -1, 2, 1)                                                                           \
    X(pow, (x, y), powl(x, y), 4, 2, 0, 140, 2)                                                                        \
    X(sin, (x), sinl(x), 2, 2, -140000, 140000, 1)                                                                     \
    X(cos, (x), cosl(x), 2, 2, -140000, 140000, 1)                                                                     \
    X(tan, (x), tanl(x), 4, 2, -140000, 140000, 1)                                                                     \
    X(sinpi, (x), sinpi_reference(x), 1, 2, -3, 3, 4)                                                                  \
    X(cospi, (x), cospi_reference(x), 1, 2, -3, 3, 4)                                                                  \
    X(asin, (x), asinl(x), 2, 2, -1, 1, 1)                                                                             \
    X(acos, (x), acosl(x), 2, 2, -1, 1, 1)                                                                             \
    X(atan, (x), atanl(x), 2, 2, -3, 3, 1)                                                                             \
    X(atan2, (x, y), atan2l(x, y), 3, 2, -3, 3, 1)                                                                     \
    X(sinh, (x), sinhl(x), 3, 2, -91, 91, 1)                                                                           \
    X(cosh, (x), coshl(x), 2, 1, -91, 91, 1)                                                                           \
    X(tanh, (x), tanhl(x), 2, 1, -3, 3, 1)                                                                             \
    X(asinh, (x), asinhl(x), 3, 3, -3, 3, 8)                                                                           \
    X(acosh, (x), acoshl(x), 4, 3, 1, 3, 8)                                                                            \
    X(atanh, (x), atanhl(x), 3, 2, -1, 1, 8)                                                                           \
    X(hypot, (x, y), hypotl(x, y), 3, 2, -3, 3, 8)                                                                     \
    X(rhypot, (x, y), 1 / hypotl(x, y), 2, 1, -3, 3, 8)                                                                \
    X(norm3d, (x, y, x), hypotl(hypotl(x, y), x), 3, 2, -3, 3, 8)                                                      \
    X(rnorm4d, (x, y, y, x), M_SQRT1_2l / hypotl(x, y), 2, 1, -3, 3, 8)                                                \
    X(erf, (x), erfl(x), 2, 2, -4.5, 4.5, 1)                                                                           \
    X(erfc, (x), erfcl(x), 4, 5, -3, 28, 1)                                                                            \
    X(erfcx, (x), erfcx_reference(x), 4, 4, -27, 40, 16)                                                               \
    X(erfinv, (x), erfinv_reference(x), 2, 5, -1, 1, 128)                                                              \
    X(erfcinv, (x), erfcinv_reference(x), 4, 6, 0, 2, 128)                                                             \
    X(normcdf, (x), erfcl(-x / M_SQRT2l) / 2, 5, 5, -39, 9, 1)                                                         \
    X(normcdfinv, (x), 0 - M_SQRT2l * erfcinv_reference(2 * x), 5, 8, 0, 1, 128)                                       \
    X(lgamma, (x), lgammal(x), 6, 4, -20, 20, 16)                                                                      \
    X(tgamma, (x), tgammal(x), 5, 10, -40, 40, 16)                                                                     \
    X(cyl_bessel_i0, (x), bessel_i_reference(0, x), 6, 6, -100, 715, 256)                                              \
    X(cyl_bessel_i1, (x), bessel_i_reference(1, x), 6, 6, -100, 715, 256)

enum precision { SINGLE, DOUBLE };

struct function {
    const char *name;
    double (*compute[2])(double x, double y);
    wide (*reference)(wide x, wide y);
    int bound[2];
    double low, high;
    int cost;
};

#define DEFINE(name, arguments, value, ...)                                                                            \
    static double name##_single(double x, __attribute__((unused)) double y)                                            \
    {                                                                                                                  \
        return cushim_##name##f arguments;                                                                             \
    }                                                                                                                  \
    static double name##_double(double x, __attribute__((unused)) double y)                                            \
    {                                                                                                                  \
        return cushim_##name arguments;                                                                                \
    }                                                                                                                  \
    static wide name##_wide(wide x, __attribute__((unused)) wide y)                                                    \
    {                                                                                                                  \
        return value;                                                                                                  \
    }
FUNCTIONS(DEFINE)

#define ROW(name, arguments, value, float_bound, double_bound, ...)                                                    \
    {#name, {name##_single, name##_double}, name##_wide, {float_bound, double_bound}, __VA_ARGS__},
static const struct function functions[] = {FUNCTIONS(ROW)};

static int failures;

static uint64_t noise(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 32;
}

static double between(double low, double high)
{
    return low + (high - low) * ldexp((double)noise(), -64);
}

static double rounded(enum precision precision, wide x)
{
    return precision == SINGLE ? (float)x : (double)x;
}

static double of_any_size(enum precision precision)
{
    double exponent = precision == SINGLE ? between(-150, 128) : between(-1075, 1024);
    return ldexp(between(-2, 2), (int)exponent);
}

static wide ulp_at(enum precision precision, wide x)
{
    int exponent = x == 0 ? DBL_MIN_EXP - 1 : ilogbl(x);
    return precision == SINGLE ? fmaxl(ldexpl(FLT_EPSILON, exponent), FLT_TRUE_MIN)
                               : fmaxl(ldexpl(DBL_EPSILON, exponent), DBL_TRUE_MIN);
}

/* Returns the distance from the true value in ulp. Zeros, infinities and NaN must be just that. */
static double try(const struct function *f, enum precision precision, double x, double y)
{
    x = rounded(precision, x);
    y = rounded(precision, y);
    wide exact = f->reference(x, y);
    double got = f->compute[precision](x, y), want = rounded(precision, exact);
    bool is_special = !isfinite(want) || exact == 0;
    bool is_right = isnan(want)  ? isnan(got)
                    : is_special ? got == want && signbit(got) == signbit(want)
                                 : fabsl((wide)got - want) <= f->bound[precision] * ulp_at(precision, exact);
    if (!is_right && failures++ < 50)
        printf("FAIL %s%s(%a, %a) is %a, not %a\n", f->name, precision == SINGLE ? "f" : "", x, y, got, want);
    return is_special ? 0 : (double)(fabsl(got - exact) / ulp_at(precision, exact));
}

static double largest_error(const struct function *f, enum precision precision, long samples)
{
    static const double special[] = {
        0,   0.5,    1,       2,       3,       4,       0x1p23 + 1,   0x1p24,   0x1p52 + 1, 0x1p70,
        1.5, M_PI_2, FLT_MIN, FLT_MAX, DBL_MIN, DBL_MAX, FLT_TRUE_MIN, INFINITY, NAN};
    enum { SPECIALS = 2 * sizeof special / sizeof *special };
    double worst = 0;
    for (int i = 0; i < SPECIALS; i++)
        for (int k = 0; k < (f->cost > 8 ? 1 : SPECIALS); k++)
            worst =
                fmax(worst, try(f, precision, special[i / 2] * (i % 2 ? -1 : 1), special[k / 2] * (k % 2 ? -1 : 1)));

    for (long i = 0; i < samples / f->cost / 4; i++) {
        double x = between(f->low, f->high), y = between(f->low, f->high), multiple = (double)(noise() % 80000);
        worst = fmax(worst, try(f, precision, x, y));
        worst = fmax(worst, try(f, precision, of_any_size(precision), of_any_size(precision)));
        /* A second argument that takes a power near the ends of the range. */
        double reach = precision == SINGLE ? between(-104, 89) : between(-745, 710);
        x = ldexp(x, -(int)(noise() % 18));
        worst = fmax(worst, try(f, precision, 1 + x, reach / log1p(x)));
        worst = fmax(worst, try(f, precision, i % 8 ? x : multiple * M_PI_2, rint(y)));
    }
    return worst;
}

static void expect(bool holds, const char *what, double x)
{
    if (!holds && failures++ < 50)
        printf("FAIL %s, at %a\n", what, x);
}

#define EXPECT(condition) expect(condition, #condition, x)

/* Programs truncate these to integers, so within a bound is not enough. */
static void check_exact_results(void)
{
    for (int x = -20; x <= 20; x++) {
        double power = 1;
        for (int y = 0; y < 12; y++, power *= x)
            EXPECT(cushim_pow(x, y) == power && (fabs(power) > 0x1p24 || cushim_powf(x, y) == power));
    }
    for (int x = FLT_MIN_EXP - FLT_MANT_DIG; x < FLT_MAX_EXP; x++) {
        EXPECT(cushim_exp2f(x) == ldexpf(1, x) && cushim_exp2(x) == ldexp(1, x));
        EXPECT(cushim_log2f(ldexpf(1, x)) == x && cushim_log2(ldexp(1, x)) == x);
    }
    for (int x = 0; x <= 10; x++)
        EXPECT(cushim_log10f(cushim_powf(10, x)) == x && cushim_log10(cushim_pow(10, x)) == x);
    double factorial = 1;
    for (int x = 1; x <= 22; factorial *= x++) {
        EXPECT(cushim_exp10(x) == pow(10, x) && cushim_log10(pow(10, x)) == x);
        EXPECT(cushim_tgammaf(x) == (float)factorial);
    }
    for (int x = -250; x <= 250; x++) {
        EXPECT(cushim_cbrt(x * x * x) == x && cushim_cbrtf(x * x * x) == x && cushim_hypot(3 * x, 4 * x) == abs(5 * x));
        for (int y = 1; y < 9; y++)
            EXPECT(cushim_remainder(x, y) == remainder(x, y) &&
                   cushim_fmodf(x * 0.1F, y * 0.1F) == fmodf(x * 0.1F, y * 0.1F));
    }
    const double x = 1;
    EXPECT(4 * cushim_atan(x) == M_PI && 2 * cushim_asin(x) == M_PI && cushim_acos(-x) == M_PI);
    EXPECT(cushim_atan2(0, -x) == M_PI && cushim_erfc(0) == x && cushim_erfcf(0) == x && 2 * cushim_normcdf(0) == x);
}

static bool is_same(double x, double y)
{
    return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}

/* Often a zero, an infinity, or near enough to `other` to cancel it. */
static double operand_beside(enum precision precision, double other)
{
    const double choices[] = {0,
                              INFINITY,
                              other,
                              other * between(0, 4),
                              ldexp(other, -(int)(noise() % 60)),
                              precision == SINGLE ? FLT_MAX : DBL_MAX,
                              of_any_size(precision),
                              of_any_size(precision)};
    return rounded(precision, choices[noise() % (sizeof choices / sizeof *choices)] * (noise() % 2 ? 1 : -1));
}

static void check_exponents(long samples)
{
    for (long i = 0; i < samples; i++) {
        double x = operand_beside(DOUBLE, 1), single = operand_beside(SINGLE, 1);
        int got, want, shift = (int)between(-2200, 2200);
        EXPECT(is_same(cushim_frexp(x, &got), frexp(x, &want)) && got == want);
        EXPECT(is_same(cushim_frexpf(single, &got), frexpf(single, &want)) && got == want);
        EXPECT(is_same(cushim_ldexp(x, shift), ldexp(x, shift)) && is_same(cushim_scalbn(x, shift), ldexp(x, shift)));
    }
}

/* The CPU's rounding modes are the reference. Volatile keeps the operations between the changes of mode. */
static void check_directed_rounding(long samples, enum cushim_rounding mode, int cpu_mode)
{
    for (long i = 0; i < samples; i++) {
        volatile double x = operand_beside(DOUBLE, 1), y = operand_beside(DOUBLE, x);
        volatile float a = operand_beside(SINGLE, 1), b = operand_beside(SINGLE, a);
        fesetround(cpu_mode);
        volatile double sum = x + y, product = x * y, quotient = x / y, root = sqrt(x), single_sum = a + b;
        fesetround(FE_TONEAREST);
        EXPECT(is_same(cushim_add_f64(x, y, mode), sum) && is_same(cushim_add_f32(a, b, mode), single_sum));
        EXPECT(is_same(cushim_mul_f64(x, y, mode), product) && is_same(cushim_div_f64(x, y, mode), quotient));
        EXPECT(is_same(cushim_sqrt_f64(x, mode), root));
    }
}

static void check_fast_intrinsics(long samples)
{
    double sine_error = 0, cosine_error = 0;
    for (long i = 0; i < samples; i++) {
        float x = between(-M_PI, M_PI);
        sine_error = fmax(sine_error, fabs(cushim_approx_sin(x) - sin(x)));
        cosine_error = fmax(cosine_error, fabs(cushim_approx_cos(x) - cos(x)));
        EXPECT(sine_error <= exp2(-21.41) && cosine_error <= exp2(-21.19));
        x = i % 2 ? of_any_size(SINGLE) : between(-0.01, 0.01);
        EXPECT(!(fabsf(cushim_approx_sin(x)) > 1) && !(fabsf(cushim_approx_cos(x)) > 1));
        /* Further out, the rounding of x log2(e), which the GPU shares, uses up this bound by itself. */
        x = between(-40, 40);
        EXPECT(fabsl(cushim_fast_expf(x) - expl(x)) <= (2.5 + floor(fabs(1.173 * x))) * ulp_at(SINGLE, expl(x)));
        x = between(1, 4);
        EXPECT(cushim_rsqrt_f32(x) == (float)(1 / sqrtl(x)));
    }
    printf("approx_sin %.1f\napprox_cos %.1f\n", log2(sine_error), log2(cosine_error));
}

int main(int argc, char **argv)
{
    long samples = argc > 1 ? strtol(argv[1], NULL, 0) : 100000;
    for (const struct function *f = functions; f < functions + sizeof functions / sizeof *functions; f++) {
        if (argc > 2 && strcmp(argv[2], f->name) != 0)
            continue;
        printf("%sf %.2f\n", f->name, largest_error(f, SINGLE, samples));
        printf("%s %.2f\n", f->name, largest_error(f, DOUBLE, samples));
    }
    check_exact_results();
    check_exponents(samples / 8);
    check_directed_rounding(samples / 8, CUSHIM_ROUND_ZERO, FE_TOWARDZERO);
    check_directed_rounding(samples / 8, CUSHIM_ROUND_DOWN, FE_DOWNWARD);
    check_directed_rounding(samples / 8, CUSHIM_ROUND_UP, FE_UPWARD);
    check_fast_intrinsics(samples);
    return failures != 0;
}
