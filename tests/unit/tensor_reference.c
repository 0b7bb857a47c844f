/* tensor_reference.c: the arithmetic of the H100's tensor cores, one element at a time. */
#include "tests/unit/tensor_reference.h"

#include "emu/include/cushim/math_library.h"
#include "emu/support/arithmetic.h"

#include <math.h>

enum { KEPT_BITS = 25, LEAST_ALIGNMENT = -133, LONGEST_RUN = 16 };

/* A number, and the exponent by which it is aligned. */
struct term {
    double value;
    int exponent;
};

struct format format_of(enum cushim_matrix_element type)
{
    static const struct format formats[] = {
        [CUSHIM_MATRIX_HALF] = {5, 10},  [CUSHIM_MATRIX_BFLOAT16] = {8, 7}, [CUSHIM_MATRIX_TF32] = {8, 23},
        [CUSHIM_MATRIX_FLOAT] = {8, 23}, [CUSHIM_MATRIX_DOUBLE] = {11, 52}, [CUSHIM_MATRIX_E4M3] = {4, 3},
        [CUSHIM_MATRIX_E5M2] = {5, 2},   [CUSHIM_MATRIX_BIT] = {0, 0},
    };
    return formats[type];
}

static struct term decode(uint64_t bits, enum cushim_matrix_element type)
{
    struct format format = format_of(type);
    if (type == CUSHIM_MATRIX_TF32)
        bits = bits >> 13 << 13;
    int bias = (1 << (format.exponent_bits - 1)) - 1, field = (int)(bits >> format.fraction_bits) & (2 * bias + 1);
    int exponent = (field ? field : 1) - bias;
    uint32_t one = 1U << format.fraction_bits, fraction = bits & (one - 1);
    double value = (field ? one + fraction : fraction) * power_of_two(exponent - format.fraction_bits);
    if (field == 2 * bias + 1 && (type != CUSHIM_MATRIX_E4M3 || fraction == one - 1))
        value = fraction ? NAN : INFINITY;
    return (struct term){bits >> (format.exponent_bits + format.fraction_bits) ? -value : value, exponent};
}

/* A half is rounded to the nearest and a float truncated. No result is a negative zero. */
static uint32_t encode(double value, enum cushim_matrix_element type)
{
    struct format format = format_of(type);
    int bias = (1 << (format.exponent_bits - 1)) - 1;
    uint32_t sign = 1U << (format.exponent_bits + format.fraction_bits);
    uint32_t bits = (uint32_t)(2 * bias + 1) << format.fraction_bits;
    if (isnan(value))
        return sign - 1;
    int exponent = (int)(BIT_CAST(uint64_t, value) >> 52 & 0x7ff) - 1023;
    exponent = exponent > 1 - bias ? exponent : 1 - bias;
    if (exponent <= bias) {
        double units = fabs(value) * power_of_two(format.fraction_bits - exponent);
        bits = ((uint32_t)(exponent + bias - 1) << format.fraction_bits) +
               (uint32_t)(type == CUSHIM_MATRIX_HALF ? rint(units) : units);
    }
    return value < 0 && bits ? sign | bits : bits;
}

static uint32_t convert(uint64_t bits, enum cushim_matrix_element from, enum cushim_matrix_element to)
{
    return encode(decode(bits, from).value, to);
}

/* The terms are aligned to the largest exponent, and lose what lies more than 25 bits below it. A product's exponent is
 * the sum of its factors', without normalising. */
static uint32_t add_run(const uint64_t *a, const uint64_t *b, size_t run, enum cushim_matrix_element type, uint64_t sum,
                        enum cushim_matrix_element sum_type)
{
    struct term terms[LONGEST_RUN + 1] = {decode(sum, sum_type)};
    for (size_t k = 0; k < run; k++) {
        struct term left = decode(a[k], type), right = decode(b[k], type);
        terms[k + 1] = (struct term){left.value * right.value, left.exponent + right.exponent};
    }
    int largest = LEAST_ALIGNMENT;
    for (size_t i = 0; i <= run; i++)
        if (terms[i].value != 0 && terms[i].exponent > largest)
            largest = terms[i].exponent;
    double total = 0, scale = power_of_two(KEPT_BITS - largest);
    for (size_t i = 0; i <= run; i++)
        total += trunc(terms[i].value * scale);
    return encode(total / scale, sum_type);
}

static uint64_t sum_of_reals(const struct cushim_tensor_product *p, const uint64_t *a, const uint64_t *b, uint64_t c)
{
    enum cushim_matrix_element sum_type = p->c_type == p->d_type ? p->c_type : CUSHIM_MATRIX_FLOAT;
    size_t run = p->a_type == CUSHIM_MATRIX_TF32 && !(p->flags & CUSHIM_MATRIX_ONE_RUN) ? 4 : p->k;
    uint32_t sum = convert(c, p->c_type, sum_type);
    for (size_t k = 0; k < p->k; k += run)
        sum = add_run(&a[k], &b[k], run, p->a_type, sum, sum_type);
    return convert(sum, sum_type, p->d_type);
}

/* Two runs of halves, of the first two elements in every four and then the others. c is added last, as IEEE adds. */
static uint64_t sum_of_fp8(const struct cushim_tensor_product *p, const uint64_t *a, const uint64_t *b, uint64_t c)
{
    uint32_t sum = 0;
    for (size_t pair = 0; pair < 2; pair++) {
        uint64_t left[LONGEST_RUN], right[LONGEST_RUN];
        for (size_t i = 0; i < p->k / 2; i++) {
            size_t k = i / 2 * 4 + 2 * pair + i % 2;
            left[i] = convert(a[k], p->a_type, CUSHIM_MATRIX_HALF);
            right[i] = convert(b[k], p->b_type, CUSHIM_MATRIX_HALF);
        }
        sum = add_run(left, right, p->k / 2, CUSHIM_MATRIX_HALF, sum, p->d_type);
    }
    return encode((float)decode(c, p->c_type).value + (float)decode(sum, p->d_type).value, p->d_type);
}

static uint64_t sum_of_doubles(const struct cushim_tensor_product *p, const uint64_t *a, const uint64_t *b, uint64_t c)
{
    double sum = BIT_CAST(double, c);
    for (size_t k = 0; k < p->k; k++)
        sum = cushim_fma_f64(BIT_CAST(double, a[k]), BIT_CAST(double, b[k]), sum, p->flags / CUSHIM_MATRIX_ROUNDING);
    return BIT_CAST(uint64_t, sum);
}

static int64_t integer_of(uint64_t bits, enum cushim_matrix_element type)
{
    int64_t sign = type == CUSHIM_MATRIX_INT8 ? 0x80 : type == CUSHIM_MATRIX_INT4 ? 0x8 : 0;
    return ((int64_t)bits ^ sign) - sign;
}

static uint64_t sum_of_integers(const struct cushim_tensor_product *p, const uint64_t *a, const uint64_t *b, uint64_t c)
{
    int64_t sum = (int32_t)c;
    for (size_t k = 0; k < p->k; k++) {
        int64_t left = integer_of(a[k], p->a_type), right = integer_of(b[k], p->b_type);
        sum += p->flags & CUSHIM_MATRIX_XOR ? left ^ right : left * right;
    }
    if (p->flags & CUSHIM_MATRIX_SATURATE)
        sum = sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum;
    return (uint32_t)sum;
}

uint64_t reference_sum(const struct cushim_tensor_product *p, const uint64_t *a, const uint64_t *b, uint64_t c)
{
    if (p->d_type == CUSHIM_MATRIX_INT32)
        return sum_of_integers(p, a, b, c);
    if (p->d_type == CUSHIM_MATRIX_DOUBLE)
        return sum_of_doubles(p, a, b, c);
    return (cushim_matrix_element_bits(p->a_type) == 8 ? sum_of_fp8 : sum_of_reals)(p, a, b, c);
}
