/* tensor_core.c: matrix products with the arithmetic of the H100's tensor cores.
 *
 * Below double precision a tensor core does not round as IEEE does. It takes a run of exact products and the addend,
 * aligns them to the largest exponent, drops what lies more than 25 bits below it, adds, and truncates the sum to a
 * float (or rounds it to a half). A product's exponent is the sum of its factors', without normalising. */
#include "emu/include/cushim/device_support.h"
#include "emu/include/cushim/math_library.h"
#include "emu/support/arithmetic.h"

#include <math.h>
#include <string.h>

enum {
    KEPT_BITS = 25,
    LEAST_ALIGNMENT = -133,
    ZERO_EXPONENT = -4096,      /* so that a zero, and any product with it, is never the largest term */
    NOT_FINITE_EXPONENT = 8192, /* and this always is, even times zero */
    COLUMNS = 8,                /* results that are computed side by side, which compilers vectorise */
    MAX_EXTENT = 32,
    MAX_DEPTH = 16,
};

struct format {
    int bytes, exponent_bits, fraction_bits;
    int run; /* how many products of such factors are added at once */
};

static const struct format formats[] = {
    [CUSHIM_MATRIX_HALF] = {2, 5, 10, 16},
    [CUSHIM_MATRIX_BFLOAT16] = {2, 8, 7, 16},
    [CUSHIM_MATRIX_TF32] = {4, 8, 10, 4},
    [CUSHIM_MATRIX_FLOAT] = {4, 8, 23, 0},
};

/* Numbers, each with the exponent by which it is aligned. */
struct terms {
    double value[COLUMNS];
    int32_t exponent[COLUMNS];
};

static int exponent_of(double value)
{
    return (int)(BIT_CAST(uint64_t, value) >> 52 & 0x7ff) - 1023;
}

static int bias_of(const struct format *format)
{
    return (1 << (format->exponent_bits - 1)) - 1;
}

static uint32_t element_bits(const unsigned char *matrix, size_t index, const struct format *format)
{
    uint16_t narrow;
    uint32_t wide;
    if (format->bytes == 2) {
        memcpy(&narrow, matrix + 2 * index, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, matrix + 4 * index, sizeof wide);
    return wide >> (23 - format->fraction_bits);
}

static void decode(struct terms *terms, size_t column, uint32_t bits, const struct format *format)
{
    int bias = bias_of(format), field = (int)(bits >> format->fraction_bits) & (2 * bias + 1);
    int exponent = (field ? field : 1) - bias;
    uint32_t one = 1U << format->fraction_bits, fraction = bits & (one - 1);
    double value = (field ? one + fraction : fraction) * power_of_two(exponent - format->fraction_bits);
    if (field == 2 * bias + 1) {
        value = fraction ? NAN : INFINITY;
        exponent = NOT_FINITE_EXPONENT;
    }
    terms->value[column] = bits >> (format->exponent_bits + format->fraction_bits) ? -value : value;
    terms->exponent[column] = value == 0 ? ZERO_EXPONENT : exponent;
}

/* A half is rounded to the nearest and a float truncated. No result is a negative zero. */
static uint32_t encode(double value, const struct format *format)
{
    int bias = bias_of(format);
    uint32_t sign = 1U << (format->exponent_bits + format->fraction_bits);
    uint32_t infinity = (uint32_t)(2 * bias + 1) << format->fraction_bits, bits = infinity;
    if (isnan(value))
        return sign - 1;
    int exponent = exponent_of(value) > 1 - bias ? exponent_of(value) : 1 - bias;
    if (exponent <= bias) {
        double units = fabs(value) * power_of_two(format->fraction_bits - exponent);
        bits = ((uint32_t)(exponent + bias - 1) << format->fraction_bits) +
               (uint32_t)(format->bytes == 2 ? rint(units) : units);
    }
    return value < 0 && bits ? sign | bits : bits;
}

/* Leaves in sums->value the unrounded sums with the products of a's `column` and each of b's. */
static void add_run(struct terms *sums, const struct terms *a, size_t column, const struct terms *b, int run)
{
    int32_t largest[COLUMNS];
    double scale[COLUMNS], total[COLUMNS];
    for (int j = 0; j < COLUMNS; j++)
        largest[j] = sums->exponent[j] > LEAST_ALIGNMENT ? sums->exponent[j] : LEAST_ALIGNMENT;
    for (int k = 0; k < run; k++) {
        for (int j = 0; j < COLUMNS; j++) {
            int32_t exponent = a[k].exponent[column] + b[k].exponent[j];
            largest[j] = exponent > largest[j] ? exponent : largest[j];
        }
    }
    bool finite = true;
    for (int j = 0; j < COLUMNS; j++) {
        bool in_range = largest[j] < NOT_FINITE_EXPONENT + ZERO_EXPONENT;
        finite &= in_range;
        scale[j] = in_range ? power_of_two(KEPT_BITS - largest[j]) : 1;
        total[j] = trunc(sums->value[j] * scale[j]);
    }
    for (int k = 0; k < run; k++) {
        double factor = a[k].value[column];
        if (finite) {
            for (int j = 0; j < COLUMNS; j++)
                total[j] += (int32_t)(factor * b[k].value[j] * scale[j]);
        } else {
            for (int j = 0; j < COLUMNS; j++)
                total[j] += trunc(factor * b[k].value[j] * scale[j]);
        }
    }
    for (int j = 0; j < COLUMNS; j++)
        sums->value[j] = total[j] / scale[j];
}

static void decode_factors(struct terms terms[][MAX_DEPTH], const unsigned char *matrix, size_t extent, size_t depth,
                           const struct format *format)
{
    for (size_t i = 0; i < extent; i++)
        for (size_t k = 0; k < depth; k++)
            decode(&terms[i / COLUMNS][k], i % COLUMNS, element_bits(matrix, i * depth + k, format), format);
}

static void multiply_floats(struct cushim_matrix_product *p)
{
    const struct format *c = &formats[p->c_type], *d = &formats[p->d_type];
    const struct format *sum = c == d ? c : &formats[CUSHIM_MATRIX_FLOAT];
    int run = p->flags & CUSHIM_MATRIX_ONE_RUN ? (int)p->k : formats[p->a_type].run;
    struct terms a[MAX_EXTENT / COLUMNS][MAX_DEPTH], b[MAX_EXTENT / COLUMNS][MAX_DEPTH], sums;
    decode_factors(a, p->a, p->m, p->k, &formats[p->a_type]);
    decode_factors(b, p->b, p->n, p->k, &formats[p->b_type]);
    for (size_t first = 0; first < (size_t)p->m * p->n; first += COLUMNS) {
        size_t row = first / p->n, columns = first % p->n / COLUMNS;
        for (size_t j = 0; j < COLUMNS; j++) {
            decode(&sums, j, element_bits(p->c, first + j, c), c);
            if (c != sum)
                decode(&sums, j, encode(sums.value[j], sum), sum);
        }
        for (size_t k = 0; k < p->k; k += run) {
            add_run(&sums, &a[row / COLUMNS][k], row % COLUMNS, &b[columns][k], run);
            for (size_t j = 0; j < COLUMNS && (k + run < p->k || d != sum); j++)
                decode(&sums, j, encode(sums.value[j], sum), sum);
        }
        for (size_t j = 0; j < COLUMNS; j++) {
            uint32_t bits = encode(sums.value[j], d);
            memcpy(p->d + (first + j) * d->bytes, &bits, d->bytes);
        }
    }
}

static double double_at(const unsigned char *matrix, size_t index)
{
    double value;
    memcpy(&value, matrix + index * sizeof value, sizeof value);
    return value;
}

static void multiply_doubles(struct cushim_matrix_product *p)
{
    enum cushim_rounding rounding = p->flags / CUSHIM_MATRIX_ROUNDING;
    for (size_t i = 0; i < (size_t)p->m * p->n; i++) {
        double sum = double_at(p->c, i);
        for (size_t k = 0; k < p->k; k++) {
            double a = double_at(p->a, i / p->n * p->k + k), b = double_at(p->b, i % p->n * p->k + k);
            sum = rounding == CUSHIM_ROUND_NEAREST ? fma(a, b, sum) : cushim_fma_f64(a, b, sum, rounding);
        }
        memcpy(p->d + i * sizeof sum, &sum, sizeof sum);
    }
}

static int integer_at(const unsigned char *matrix, size_t index, uint32_t type)
{
    unsigned bits = type == CUSHIM_MATRIX_BIT ? 1 : type == CUSHIM_MATRIX_INT4 || type == CUSHIM_MATRIX_UINT4 ? 4 : 8;
    int value = matrix[index * bits / 8] >> index * bits % 8 & ((1 << bits) - 1);
    int sign = type == CUSHIM_MATRIX_INT8 || type == CUSHIM_MATRIX_INT4 ? 1 << (bits - 1) : 0;
    return (value ^ sign) - sign;
}

static void multiply_integers(struct cushim_matrix_product *p)
{
    int16_t a[8 * CUSHIM_MATRIX_BYTES], b[8 * CUSHIM_MATRIX_BYTES];
    for (size_t i = 0; i < (size_t)p->m * p->k; i++)
        a[i] = (int16_t)integer_at(p->a, i, p->a_type);
    for (size_t i = 0; i < (size_t)p->n * p->k; i++)
        b[i] = (int16_t)integer_at(p->b, i, p->b_type);
    for (size_t i = 0; i < (size_t)p->m * p->n; i++) {
        const int16_t *row = &a[i / p->n * p->k], *column = &b[i % p->n * p->k];
        int32_t cell;
        memcpy(&cell, p->c + i * sizeof cell, sizeof cell);
        int64_t sum = cell;
        for (size_t k = 0; k < p->k; k++)
            sum += p->flags & CUSHIM_MATRIX_XOR ? row[k] ^ column[k] : row[k] * column[k];
        if (p->flags & CUSHIM_MATRIX_SATURATE)
            sum = sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum;
        cell = (int32_t)sum;
        memcpy(p->d + i * sizeof cell, &cell, sizeof cell);
    }
}

static void multiply(struct cushim_matrix_product *product)
{
    if (product->d_type == CUSHIM_MATRIX_INT32)
        multiply_integers(product);
    else if (product->d_type == CUSHIM_MATRIX_DOUBLE)
        multiply_doubles(product);
    else
        multiply_floats(product);
}

#ifdef __x86_64__
/* The same code and results. Baseline x86-64 has no instruction to round, and only two doubles to a vector. */
__attribute__((target("avx2,fma"), flatten)) static void multiply_with_avx2(struct cushim_matrix_product *product)
{
    multiply(product);
}
#endif

void cushim_matrix_multiply(struct cushim_matrix_product *product)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        multiply_with_avx2(product);
        return;
    }
#endif
    multiply(product);
}
