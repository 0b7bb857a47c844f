/* reals.inc: products of halves, bfloat16, tf32 and fp8, as runs. */
#include "emu/device/tensor/runs.inc"

enum { TF32_BITS = ~0x1fff };

/* `top` keeps the largest sizes, as shorts. */
INLINE struct factors decode_factors(words packed, struct kind kind, words *top)
{
    bool is_half = kind.type == CUSHIM_MATRIX_HALF, is_tf32 = kind.type == CUSHIM_MATRIX_TF32;
    struct factors factors = {.values = {is_tf32 ? packed & TF32_BITS : shift_left(packed, 16), packed & ~0xffff}};
    if (is_half)
        widen_halves(factors.values, packed);
    shorts sizes = (shorts)(is_tf32 ? packed >> 16 & 0x7fff : packed & 0x7fff7fff);
    words is_nonzero = is_tf32 ? ((factors.values[0] & MAGNITUDE) > 0) & 0xffff : (words)(sizes > 0);
    shorts fields = (shorts)larger_of((words)(sizes >> (is_half ? 10 : 7)), all(0x10001));
    factors.exponents =
        (words)(fields + (int16_t)(NONZERO + (is_half ? LEAST_HALF_EXPONENT + BIAS - 1 : 0))) & is_nonzero;
    *top = larger_of(*top, (words)sizes);
    UNROLLED
    for (unsigned i = 0; i < factors_in_word(kind); i++)
        if (!holds_values(kind))
            factors.values[i] =
                (words)significand_of(factors.values[i]) | (is_not_finite(factors.values[i]) & EXPONENT_FIELD);
    return factors;
}

INLINE bool has_extreme_factor(words top, struct kind kind)
{
    int16_t limit = kind.type == CUSHIM_MATRIX_HALF ? 0x7c00 : (LARGEST_ORDINARY_FACTOR + BIAS) << 7;
    return any_is_negative((words)((shorts)top >= limit) != 0);
}

INLINE void decode_columns(struct column_factors *to, const words packed[TILE_VECTORS], struct kind kind, words *top)
{
    words values[2][TILE_VECTORS], exponents[TILE_VECTORS];
    UNROLLED
    for (unsigned i = 0; i < TILE_VECTORS; i++) {
        struct factors factors = decode_factors(packed[i], kind, top);
        values[0][i] = factors.values[0], values[1][i] = factors.values[1], exponents[i] = factors.exponents;
    }
    spread_columns(to->exponents, exponents);
    UNROLLED
    for (unsigned i = 0; i < factors_in_word(kind); i++)
        spread_columns(to->values[i], values[i]);
}

INLINE void load_sums(words sums[2], const void *operand, size_t at, bool are_halves)
{
    if (are_halves) {
        widen_halves(sums, load_vector(operand, at));
        return;
    }
    sums[0] = load_vector(operand, whole_sums(at, 0));
    sums[1] = load_vector(operand, whole_sums(at, 1));
}

INLINE void store_sums(void *operand, size_t at, const words sums[2], bool are_halves)
{
    if (are_halves) {
        /* No result is a negative zero. */
        shorts halves = (shorts)round_to_halves(sums);
        store_vector(operand, at, (words)(halves & (halves != INT16_MIN)));
        return;
    }
    store_vector(operand, whole_sums(at, 0), sums[0]);
    store_vector(operand, whole_sums(at, 1), sums[1]);
}

/* Returns false if the kind is ordinary and the operands are not. */
INLINE bool multiply_as(const struct cushim_tensor_product *product, struct kind kind)
{
    const struct cushim_tensor_product copy = *product, *p = &copy;
    struct factors a[MOST_ROWS * QUAD / WIDTH][MOST_TILES_ALONG];
    struct column_factors b[MOST_TILES_ALONG];
    unsigned tiles = tiles_along(p);
    unsigned runs = kind.type != CUSHIM_MATRIX_TF32 || p->flags & CUSHIM_MATRIX_ONE_RUN ? 1 : tiles;
    bool takes_halves = kind.adds_halves || (kind.type == CUSHIM_MATRIX_HALF && p->c_type == CUSHIM_MATRIX_HALF);
    bool gives_halves = kind.adds_halves || (kind.type == CUSHIM_MATRIX_HALF && p->d_type == CUSHIM_MATRIX_HALF);
    words top = {0};
    for (unsigned along = 0; along < tiles; along++)
        for (unsigned down = 0; down < p->m / CUSHIM_TILE_LINES; down++) {
            UNROLLED
            for (unsigned i = 0; i < TILE_VECTORS; i++)
                a[down * TILE_VECTORS + i][along] =
                    decode_factors(load_vector(p->a, tile_of_a(p, down, along, tiles) * TILE_VECTORS + i), kind, &top);
        }
    for (unsigned columns = 0; columns < p->n / CUSHIM_TILE_LINES; columns++) {
        for (unsigned along = 0; along < tiles; along++) {
            words packed[TILE_VECTORS];
            load_columns(packed, p, columns, along, tiles);
            decode_columns(&b[along], packed, kind, &top);
        }
        if (kind.is_ordinary && has_extreme_factor(top, kind))
            return false;
        for (unsigned rows = 0; rows < row_vectors(p); rows++) {
            words sums[2];
            load_sums(sums, p->c, paired_sums(p, rows, columns), takes_halves);
            for (unsigned i = 0; i < runs; i++) {
                const struct run run = {&a[rows][i], &b[i], runs > 1 ? 1 : tiles};
                if (!kind.is_ordinary)
                    add_any_run(sums, &run, kind);
                else if (!add_ordinary_run(sums, &run, kind))
                    return false;
            }
            store_sums(p->d, paired_sums(p, rows, columns), sums, gives_halves);
        }
    }
    return true;
}

INLINE void multiply_reals(const struct cushim_tensor_product *p, enum cushim_matrix_element type, bool adds_halves)
{
    if (!multiply_as(p, (struct kind){type, adds_halves, true}))
        multiply_as(p, (struct kind){type, adds_halves, false});
}

/* Unless both c and d are halves, the sums are floats. */
static TARGET void multiply_halves(const struct cushim_tensor_product *p)
{
    if (p->c_type == CUSHIM_MATRIX_HALF && p->d_type == CUSHIM_MATRIX_HALF)
        multiply_reals(p, CUSHIM_MATRIX_HALF, true);
    else
        multiply_reals(p, CUSHIM_MATRIX_HALF, false);
}

static TARGET void multiply_bfloat16(const struct cushim_tensor_product *p)
{
    multiply_reals(p, CUSHIM_MATRIX_BFLOAT16, false);
}

static TARGET void multiply_tf32(const struct cushim_tensor_product *p)
{
    multiply_reals(p, CUSHIM_MATRIX_TF32, false);
}

/* As IEEE adds. The total of a product is never subnormal, nor a negative zero. */
INLINE words add_to_total(words addend, words total)
{
    words sum = pick(total == 0, addend & (addend != INT32_MIN), (words)((reals)addend + (reals)total));
    return pick(is_nan(sum), all(NOT_A_NUMBER), sum);
}

/* The H100's mma.sync has no fp8. ptxas makes it of two products of halves, which start from zero, and an addition. */
static TARGET void multiply_fp8(const struct cushim_tensor_product *p)
{
    enum { ROWS = 16, ROW_VECTORS = ROWS * QUAD / WIDTH };
    words a[MOST_TILES_ALONG * ROW_VECTORS], b[MOST_TILES_ALONG * TILE_VECTORS], totals[2][2 * ROW_VECTORS];
    static const words zeros[2 * ROW_VECTORS];
    assert(p->m <= ROWS && p->n == CUSHIM_TILE_LINES && p->c_type == p->d_type);
    struct cushim_tensor_product step = {
        a, b, zeros, NULL, p->m, p->n, p->k / 2, CUSHIM_MATRIX_HALF, CUSHIM_MATRIX_HALF, p->d_type, p->d_type, 0};
    for (unsigned pair = 0, tiles = tiles_along(p); pair < 2; pair++) {
        for (unsigned i = 0; i < tiles * row_vectors(p); i++)
            a[i] = widen_fp8(load_vector(p->a, i), pair, p->a_type);
        for (unsigned i = 0; i < tiles * TILE_VECTORS; i++)
            b[i] = widen_fp8(load_vector(p->b, i), pair, p->b_type);
        step.d = totals[pair];
        multiply_halves(&step);
        step.c = step.d;
    }
    bool are_halves = p->d_type == CUSHIM_MATRIX_HALF;
    for (unsigned rows = 0; rows < row_vectors(p); rows++) {
        words sums[2], addends[2];
        load_sums(sums, step.d, rows, are_halves);
        load_sums(addends, p->c, rows, are_halves);
        store_sums(p->d, rows, (words[]){add_to_total(addends[0], sums[0]), add_to_total(addends[1], sums[1])},
                   are_halves);
    }
}
