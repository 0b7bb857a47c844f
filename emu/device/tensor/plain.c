/* plain.c: the products for any CPU, in vectors of one quad. */
#include "emu/device/tensor/vectors.h"

#define MULTIPLY cushim_tensor_multiply_plain

/* Halves, in the bits of floats. */
enum { DROPPED_BITS = 13, LEAST_HALF = (LEAST_HALF_EXPONENT + BIAS) << FRACTION_BITS, OVERFLOWS_HALF = 0x477ff000 };

INLINE words across_quads(words lines, unsigned p)
{
    return (words){lines[p], lines[p], lines[p], lines[p]};
}

INLINE words repeat_quad(const void *quad)
{
    words vector;
    memcpy(&vector, quad, sizeof vector);
    return vector;
}

INLINE void transpose_tile(words to[TILE_VECTORS], const void *tile)
{
    words lines[CUSHIM_TILE_LINES];
    memcpy(lines, tile, sizeof lines);
    UNROLLED
    for (unsigned i = 0; i < TILE_VECTORS; i++)
        to[i] = (words){lines[i % 2][i / 2], lines[2 + i % 2][i / 2], lines[4 + i % 2][i / 2], lines[6 + i % 2][i / 2]};
}

INLINE bool any_is_negative(words vector)
{
    return (vector[0] | vector[1] | vector[2] | vector[3]) < 0;
}

INLINE void add_to_doubles(doubles *sums, double factor, const doubles *others)
{
    for (unsigned i = 0; i < QUAD; i++)
        (*sums)[i] = __builtin_fma(factor, (*others)[i], (*sums)[i]);
}

INLINE words larger_of(words a, words b)
{
    return b ^ ((a ^ b) & (words)((shorts)a > (shorts)b));
}

INLINE words dot_pairs(words a, words b)
{
    words low_a = shift_left(a, 16) >> 16, low_b = shift_left(b, 16) >> 16;
    return low_a * low_b + (a >> 16) * (b >> 16);
}

INLINE void widen_halves(words floats[2], words pairs)
{
    UNROLLED
    for (unsigned i = 0; i < 2; i++) {
        words half = pairs >> 16 * i, size = half & 0x7fff;
        words normal =
            ((size << DROPPED_BITS) + LEAST_HALF - (1 << FRACTION_BITS)) | ((size >= 0x7c00) & EXPONENT_FIELD);
        words subnormal = (words)(__builtin_convertvector(size, reals) * 0x1p-24F);
        floats[i] = pick(size < 0x400, subnormal, normal) | shift_left(half >> 15, 31);
    }
}

INLINE words round_to_halves(const words floats[2])
{
    words pairs = {0};
    UNROLLED
    for (unsigned i = 0; i < 2; i++) {
        words size = floats[i] & MAGNITUDE, exponent = larger_of(size & EXPONENT_FIELD, all(LEAST_HALF));
        /* A sum with this number has the half's last bit for its own. */
        unsigned_words large = (unsigned_words)exponent + (DROPPED_BITS << FRACTION_BITS);
        words units = (words)((unsigned_words)((reals)size + (reals)large) - large);
        words half =
            pick(size < OVERFLOWS_HALF, add_wrapping((exponent - LEAST_HALF) >> DROPPED_BITS, units), all(0x7c00));
        pairs |= shift_left(half | ((size > EXPONENT_FIELD) & 0x7fff) | (floats[i] >> 16 & 0x8000), 16 * i);
    }
    return pairs;
}

#include "emu/device/tensor/products.inc"
