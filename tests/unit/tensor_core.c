/* tensor_core.c: the products for each CPU against tensor_reference.c, on random and extreme operands.
 *
 * An argument gives the number of rounds for each form. */
#include "emu/core/os/cpu/cpu.h"
#include "emu/support/arithmetic.h"
#include "tests/unit/tensor_reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 1000, MOST_ELEMENTS = 16 * 256 };

/* clang-format off */
#define FORM(rows, columns, depth, a, b, c, d, bits) \
    {.m = rows, .n = columns, .k = depth, CUSHIM_MATRIX_##a, CUSHIM_MATRIX_##b, CUSHIM_MATRIX_##c, CUSHIM_MATRIX_##d, bits}
static const struct cushim_tensor_product forms[] = {
    FORM(16, 16, 16,  HALF,     HALF,     FLOAT,  FLOAT,  0),
    FORM(16, 16, 16,  HALF,     HALF,     HALF,   HALF,   0),
    FORM(32, 8,  16,  HALF,     HALF,     HALF,   FLOAT,  0),
    FORM(32, 8,  16,  HALF,     HALF,     FLOAT,  HALF,   0),
    FORM(16, 8,  8,   HALF,     HALF,     FLOAT,  FLOAT,  0),
    FORM(16, 8,  8,   HALF,     HALF,     HALF,   HALF,   0),
    FORM(16, 16, 16,  BFLOAT16, BFLOAT16, FLOAT,  FLOAT,  0),
    FORM(16, 8,  8,   BFLOAT16, BFLOAT16, FLOAT,  FLOAT,  0),
    FORM(16, 16, 8,   TF32,     TF32,     FLOAT,  FLOAT,  0),
    FORM(16, 8,  8,   TF32,     TF32,     FLOAT,  FLOAT,  CUSHIM_MATRIX_ONE_RUN),
    FORM(16, 8,  4,   TF32,     TF32,     FLOAT,  FLOAT,  CUSHIM_MATRIX_ONE_RUN),
    FORM(16, 8,  32,  E4M3,     E5M2,     FLOAT,  FLOAT,  0),
    FORM(16, 8,  32,  E4M3,     E4M3,     HALF,   HALF,   0),
    FORM(16, 8,  16,  E5M2,     E4M3,     FLOAT,  FLOAT,  0),
    FORM(8,  8,  4,   DOUBLE,   DOUBLE,   DOUBLE, DOUBLE, 0),
    FORM(8,  8,  4,   DOUBLE,   DOUBLE,   DOUBLE, DOUBLE, 2 * CUSHIM_MATRIX_ROUNDING),
    FORM(16, 8,  16,  DOUBLE,   DOUBLE,   DOUBLE, DOUBLE, 0),
    FORM(16, 8,  32,  INT8,     INT8,     INT32,  INT32,  0),
    FORM(16, 16, 16,  UINT8,    UINT8,    INT32,  INT32,  CUSHIM_MATRIX_SATURATE),
    FORM(32, 8,  16,  INT8,     UINT8,    INT32,  INT32,  CUSHIM_MATRIX_SATURATE),
    FORM(8,  8,  16,  UINT8,    INT8,     INT32,  INT32,  0),
    FORM(16, 8,  64,  INT4,     UINT4,    INT32,  INT32,  CUSHIM_MATRIX_SATURATE),
    FORM(8,  8,  32,  UINT4,    INT4,     INT32,  INT32,  0),
    FORM(16, 8,  256, BIT,      BIT,      INT32,  INT32,  0),
    FORM(8,  8,  128, BIT,      BIT,      INT32,  INT32,  CUSHIM_MATRIX_XOR),
};
/* clang-format on */

static uint64_t next(uint64_t *state)
{
    return scramble(*state += UINT64_C(0x9e3779b97f4a7c15));
}

/* What the elements of one matrix have in common. The odds are out of 64. */
struct style {
    int64_t field, spread; /* of the exponent */
    unsigned zeros, negatives, full_fractions, short_fractions, not_finite;
};

static struct style choose_style(uint64_t *state, struct format format)
{
    static const unsigned odds[] = {0, 0, 32, 64}, zeros[] = {0, 0, 0, 0, 8, 48, 62, 64};
    static const int64_t spreads[] = {1, 1, 2, 4, 12, 30, 100, 4096};
    int64_t fields = (INT64_C(1) << format.exponent_bits) - 1;
    const int64_t middles[] = {0,
                               fields - 1,
                               fields / 2,
                               fields / 2,
                               fields / 4 - 2,
                               3 * fields / 4,
                               (int64_t)(next(state) % (fields + 1)),
                               (int64_t)(next(state) % (fields + 1))};
    uint64_t bits = next(state);
    return (struct style){middles[bits % 8],    spreads[bits >> 3 & 7], zeros[bits >> 6 & 7], odds[bits >> 9 & 3],
                          odds[bits >> 11 & 3], odds[bits >> 13 & 3],   (bits >> 15 & 7) == 0};
}

static uint64_t make_element(uint64_t *state, enum cushim_matrix_element type, const struct style *style)
{
    struct format format = format_of(type);
    unsigned bits = cushim_matrix_element_bits(type),
             fraction_bits = format.exponent_bits ? (unsigned)format.fraction_bits : bits - 1;
    uint64_t dice = next(state), ones = (UINT64_C(1) << fraction_bits) - 1, fraction = next(state) & ones;
    uint64_t sign = (uint64_t)(dice % 64 < style->negatives) << (bits - 1);
    int64_t top = (INT64_C(1) << format.exponent_bits) - 1;
    if ((dice >> 6 & 63) < style->zeros)
        return sign;
    if ((dice >> 12 & 63) < style->full_fractions)
        fraction = ones;
    else if ((dice >> 18 & 63) < style->short_fractions)
        fraction &= ~(ones >> 2);
    if (!top)
        return sign | fraction;
    int64_t field = style->field + (int64_t)(dice >> 32) % style->spread - style->spread / 2;
    field = field < 0 ? -field % 2 : field < top ? field : top - 1;
    if ((dice >> 24 & 63) < style->not_finite) {
        field = top;
        fraction = dice >> 30 & 1 ? fraction : 0;
    }
    return sign | (uint64_t)field << fraction_bits | fraction;
}

/* A matrix line by line, and as the registers of a warp. */
struct operand {
    uint64_t elements[MOST_ELEMENTS];
    _Alignas(double) unsigned char registers[2 * CUSHIM_MATRIX_BYTES];
};

static void fill(struct operand *operand, uint64_t *state, enum cushim_matrix_element type, size_t count)
{
    struct style style = choose_style(state, format_of(type));
    for (size_t i = 0; i < count; i++)
        operand->elements[i] = make_element(state, type, &style);
}

static void deal(struct operand *operand, enum cushim_matrix_role role, enum cushim_matrix_element type, uint32_t lines,
                 uint32_t length)
{
    struct cushim_fragment_layout layout = cushim_fragment_in_words(cushim_fragment_layout(role, type, lines, length));
    uint32_t bits = cushim_matrix_element_bits(type), packed = 8 * layout.unit_bytes / bits;
    for (uint32_t i = 0, line, place; i < cushim_fragment_units(&layout); i++) {
        cushim_fragment_find(&layout, i, &line, &place);
        for (uint32_t lane = 0; lane < CUSHIM_WARP_SIZE; lane++) {
            const uint64_t *first = &operand->elements[(line + lane / CUSHIM_LANES_PER_LINE) * length +
                                                       (place + lane % CUSHIM_LANES_PER_LINE * layout.run) * packed];
            uint64_t word = 0;
            for (uint32_t j = 0; j < packed; j++)
                word |= first[j] << j * bits;
            memcpy(&operand->registers[(i * CUSHIM_WARP_SIZE + lane) * layout.unit_bytes], &word, layout.unit_bytes);
        }
    }
}

typedef void multiplier(const struct cushim_tensor_product *product);

static bool agrees(const char *name, multiplier *multiply, const struct cushim_tensor_product *p, const void *expected)
{
    size_t bytes = cushim_matrix_element_bits(p->d_type) / 8;
    memset(p->d, 0xa5, bytes * p->m * p->n);
    multiply(p);
    for (size_t i = 0; i < (size_t)p->m * p->n; i++) {
        uint64_t got = 0, wanted = 0;
        memcpy(&got, (const char *)p->d + i * bytes, bytes);
        memcpy(&wanted, (const char *)expected + i * bytes, bytes);
        /* Which NaN an fma passes on is the CPU's choice. */
        if (got != wanted && !(isnan(BIT_CAST(double, got)) && isnan(BIT_CAST(double, wanted)))) {
            printf("%s: element %zu is %llx, not %llx\n", name, i, (unsigned long long)got, (unsigned long long)wanted);
            return false;
        }
    }
    return true;
}

static void multiply_flushing(const struct cushim_tensor_product *product)
{
    struct cushim_float_modes saved;
    cushim_cpu_set_float_modes(true, &saved);
    cushim_tensor_multiply(product);
    cushim_cpu_restore_float_modes(&saved);
}

static bool passes(struct cushim_tensor_product p, uint64_t *state)
{
    static struct operand a, b, c, d, expected;
    fill(&a, state, p.a_type, (size_t)p.m * p.k);
    fill(&b, state, p.b_type, (size_t)p.n * p.k);
    fill(&c, state, p.c_type, (size_t)p.m * p.n);
    bool cancels = next(state) % 4 == 0 && p.c_type == p.d_type;
    for (size_t i = 0; i < (size_t)p.m * p.n; i++) {
        const uint64_t *row = &a.elements[i / p.n * p.k], *column = &b.elements[i % p.n * p.k];
        if (cancels)
            c.elements[i] = reference_sum(&p, row, column, 0) ^ next(state) % 4 ^
                            next(state) % 2 << (cushim_matrix_element_bits(p.c_type) - 1);
        expected.elements[i] = reference_sum(&p, row, column, c.elements[i]);
    }
    deal(&a, CUSHIM_MATRIX_A, p.a_type, p.m, p.k);
    deal(&b, CUSHIM_MATRIX_B, p.b_type, p.n, p.k);
    deal(&c, CUSHIM_MATRIX_SUM, p.c_type, p.m, p.n);
    deal(&expected, CUSHIM_MATRIX_SUM, p.d_type, p.m, p.n);
    p.a = a.registers, p.b = b.registers, p.c = c.registers, p.d = d.registers;

    bool all = agrees("plain", cushim_tensor_multiply_plain, &p, expected.registers);
#ifdef __x86_64__
    all &= !cushim_tensor_has_avx2() || agrees("AVX2", cushim_tensor_multiply_avx2, &p, expected.registers);
    all &= !cushim_tensor_has_avx512() || agrees("AVX-512", cushim_tensor_multiply_avx512, &p, expected.registers);
#endif
    all &= agrees("flush mode", multiply_flushing, &p, expected.registers);
    return all;
}

int main(int argc, char **argv)
{
    unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : ROUNDS;
    int status = EXIT_SUCCESS;
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        uint64_t state = form;
        for (unsigned long round = 0; round < rounds; round++)
            if (!passes(forms[form], &state)) {
                printf("form %zu fails in round %lu\n", form, round);
                status = EXIT_FAILURE;
                break;
            }
    }
    return status;
}
