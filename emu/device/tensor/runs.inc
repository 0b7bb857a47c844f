/* runs.inc: adding a run of products of reals to a vector of sums.
 *
 * A tensor core does not round as IEEE does. It takes a run of exact products and the addend, aligns them to the
 * largest exponent, drops what lies more than 25 bits below it, adds, and truncates the sum to a float (or rounds it to
 * a half). A product's exponent is the sum of its factors', without normalising. If 3 bits were kept:
 *
 *     (1.5 * 2^2) * (1.5 * 2^1) = 18        exponent 3, so the unit is 2^(3 - 3)       18
 *     (1.25 * 2^0) * (-1.5 * 2^0) = -1.875                                             -1
 *     the addend, 2.5                                                                   2, and the sum is 19
 *
 * So one pass over a run finds the exponent, on two factors to a word. In a second the products, which are exact as
 * floats, are scaled to that unit and truncated to integers. Sixteen of those fit in a word.
 *
 * Most runs are ordinary: no term is near either end of a float's range, so scaling is one multiplication. The rest
 * take about twice as long. */
#include "emu/device/tensor/formats.inc"

enum {
    KEPT_BITS = 25,
    LEAST_ALIGNMENT = -133,
    NEGLIGIBLE = -64, /* a term scaled by this power of two, or by less, comes to nothing */
    /* Added to the biased exponent of all but a zero, so that no product with a zero is ever the largest term. */
    NONZERO = 1024,
    LEAST_PRODUCT = 2 * (1 - BIAS),
    /* An ordinary run's exponents. A subnormal times the largest such factor lies below the least such unit. */
    LEAST_ORDINARY = -64,
    LARGEST_ORDINARY = 100,
    LARGEST_ORDINARY_FACTOR = 32,
};

/* What to compile for. A word holds two factors, or one of tf32. */
struct kind {
    enum cushim_matrix_element type;
    bool adds_halves, is_ordinary;
};

struct factors {
    words values[2];
    words exponents; /* of both, each in a short */
};

/* The same as each step takes them of b. */
struct column_factors {
    words values[2][STEPS], exponents[STEPS];
};

struct run {
    const struct factors *a;
    const struct column_factors *b;
    unsigned tiles;
};

INLINE unsigned factors_in_word(struct kind kind)
{
    return kind.type == CUSHIM_MATRIX_TF32 ? 1 : 2;
}

/* Where a product could leave the range of a float, factors are held as significands. An infinity or a NaN stays one.
 */
INLINE bool holds_values(struct kind kind)
{
    return kind.is_ordinary || kind.type == CUSHIM_MATRIX_HALF;
}

INLINE shorts exponents_of_products(const struct run *run, unsigned tile, unsigned step)
{
    return (shorts)across_quads(run->a[tile].exponents, step / 2) + (shorts)run->b[tile].exponents[step];
}

INLINE reals product_of(const struct run *run, unsigned tile, unsigned step, unsigned i)
{
    return (reals)across_quads(run->a[tile].values[i], step / 2) * (reals)run->b[tile].values[i][step];
}

/* The largest exponents among a run's terms; below LEAST_PRODUCT if all are zero. */
INLINE void find_alignments(words alignments[2], const struct run *run, const words addends[2], struct kind kind)
{
    words largest[2];
    UNROLLED
    for (unsigned side = 0; side < 2; side++) {
        words size = addends[side] & MAGNITUDE;
        words field = larger_of(size >> FRACTION_BITS, all(kind.adds_halves ? LEAST_HALF_EXPONENT + BIAS : 1));
        largest[side] = (field + 2 * NONZERO + BIAS) & (size > 0);
    }
    for (unsigned tile = 0; tile < run->tiles; tile++) {
        UNROLLED
        for (unsigned step = 0; step < STEPS; step++)
            largest[step % 2] = larger_of(largest[step % 2], (words)exponents_of_products(run, tile, step));
    }
    UNROLLED
    for (unsigned side = 0; side < 2; side++)
        alignments[side] = (larger_of(largest[side], shift_left(largest[side], 16)) >> 16) - 2 * (NONZERO + BIAS);
}

INLINE void add_scaled(words *total, reals term, reals scale)
{
    *total = add_wrapping(*total, __builtin_convertvector(term * scale, words));
}

INLINE void add_values(words totals[2], const struct run *run, const reals scales[2], struct kind kind)
{
    for (unsigned tile = 0; tile < run->tiles; tile++) {
        UNROLLED
        for (unsigned step = 0; step < STEPS; step++) {
            UNROLLED
            for (unsigned i = 0; i < factors_in_word(kind); i++)
                add_scaled(&totals[step % 2], product_of(run, tile, step, i), scales[step % 2]);
        }
    }
}

INLINE void add_significands(words totals[2], const struct run *run, const words alignments[2], struct kind kind)
{
    shorts offsets[2];
    UNROLLED
    for (unsigned side = 0; side < 2; side++) {
        words offset = alignments[side] + 2 * (NONZERO + BIAS) - KEPT_BITS - BIAS;
        offsets[side] = (shorts)(offset | offset << 16);
    }
    for (unsigned tile = 0; tile < run->tiles; tile++) {
        UNROLLED
        for (unsigned step = 0; step < STEPS; step++) {
            words fields = larger_of((words)(exponents_of_products(run, tile, step) - offsets[step % 2]),
                                     all((NEGLIGIBLE + BIAS) * 0x10001));
            UNROLLED
            for (unsigned i = 0; i < factors_in_word(kind); i++)
                add_scaled(&totals[step % 2], product_of(run, tile, step, i),
                           (reals)shift_left(fields >> 16 * i, FRACTION_BITS));
        }
    }
}

/* Of ordinary runs and of halves, only one whose products are all zero lies lower. */
INLINE words unit_of(words alignment)
{
    return larger_of(alignment, all(LEAST_ORDINARY)) - KEPT_BITS;
}

/* Returns false, and leaves anything in the sums, unless the run is ordinary. Sums of halves are left unrounded, with
 * their last bit set if any was lost. */
INLINE bool add_ordinary_run(words sums[2], const struct run *run, struct kind kind)
{
    words alignments[2], totals[2] = {0}, is_extreme = {0};
    find_alignments(alignments, run, sums, kind);
    const words units[2] = {unit_of(alignments[0]), unit_of(alignments[1])};
    const reals scales[2] = {power_of_two(-units[0]), power_of_two(-units[1])};
    add_values(totals, run, scales, kind);
    UNROLLED
    for (unsigned side = 0; side < 2; side++) {
        words total = totals[side], addend = __builtin_convertvector((reals)sums[side] * scales[side], words);
        words sum = add_wrapping(total, addend), sign = sum >> 31, size = add_wrapping(sum, sign) ^ sign;
        reals kept = __builtin_convertvector((words)without_round_bit((unsigned_words)size), reals);
        sums[side] = (words)(kept * power_of_two(units[side])) | shift_left(sign, 31);
        if (kind.adds_halves)
            sums[side] |= (size > __builtin_convertvector(kept, words)) & 1;
        is_extreme |= size | ((total ^ sum) & (addend ^ sum)) | (LARGEST_ORDINARY - alignments[side]);
        if (!kind.adds_halves)
            is_extreme |= (alignments[side] - LEAST_ORDINARY) & (LEAST_PRODUCT - 1 - alignments[side]);
    }
    return !any_is_negative(is_extreme);
}

/* The sum with the addend may take 33 bits. */
INLINE words finish_sum(words total, words addend, words alignment, struct kind kind)
{
    words aligned = {0}, below = exponent_of(addend) - BIAS - alignment;
    add_scaled(&aligned, significand_of(addend), power_of_two(larger_of(below + KEPT_BITS, all(NEGLIGIBLE))));
    words sum = add_wrapping(total, aligned), sign = ((total & aligned) | ((total | aligned) & sum)) >> 31;
    unsigned_words size = (unsigned_words)(add_wrapping(sum, sign) ^ sign);
    words bits = truncate_to_float(size, alignment - KEPT_BITS);
    if (kind.adds_halves)
        bits |=
            (__builtin_convertvector(__builtin_convertvector(without_round_bit(size), reals), unsigned_words) != size) &
            1;
    return bits | (sign & INT32_MIN & (bits > 0));
}

/* Where a term is an infinity or a NaN, the sum is IEEE's. */
INLINE void mend_not_finite(words sums[2], const struct run *run, const words addends[2], struct kind kind)
{
    reals plain[2] = {(reals)addends[0], (reals)addends[1]};
    for (unsigned tile = 0; tile < run->tiles; tile++) {
        UNROLLED
        for (unsigned i = 0; i < factors_in_word(kind); i++) {
            reals part[2] = {0};
            UNROLLED
            for (unsigned step = 0; step < STEPS; step++)
                part[step % 2] += product_of(run, tile, step, i);
            plain[0] += part[0];
            plain[1] += part[1];
        }
    }
    UNROLLED
    for (unsigned side = 0; side < 2; side++) {
        words bits = (words)plain[side];
        sums[side] = pick(is_nan(bits), all(NOT_A_NUMBER), pick(is_not_finite(bits), bits, sums[side]));
    }
}

INLINE void add_any_run(words sums[2], const struct run *run, struct kind kind)
{
    words addends[2] = {sums[0], sums[1]}, alignments[2], totals[2] = {0};
    find_alignments(alignments, run, addends, kind);
    alignments[0] = larger_of(alignments[0], all(LEAST_ALIGNMENT));
    alignments[1] = larger_of(alignments[1], all(LEAST_ALIGNMENT));
    if (holds_values(kind))
        add_values(totals, run, (reals[]){power_of_two(-unit_of(alignments[0])), power_of_two(-unit_of(alignments[1]))},
                   kind);
    else
        add_significands(totals, run, alignments, kind);
    sums[0] = finish_sum(totals[0], addends[0], alignments[0], kind);
    sums[1] = finish_sum(totals[1], addends[1], alignments[1], kind);
    mend_not_finite(sums, run, addends, kind);
}
