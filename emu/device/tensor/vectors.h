/* vectors.h: vectors of WIDTH words, and what a kind of CPU must define on them before it includes products.inc.
 *
 * The includer also defines TARGET, the attributes of every function, and MULTIPLY, the name of the entry. */
#ifndef CUSHIM_DEVICE_TENSOR_VECTORS_H
#define CUSHIM_DEVICE_TENSOR_VECTORS_H

#include "emu/device/tensor/tensor.h"

#include <string.h>

#ifndef WIDTH
#define WIDTH 4
#define TARGET
#endif

#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 8")

/* A vector holds whole lines of a tile, and each line is a quad of words. */
enum { QUAD = CUSHIM_LANES_PER_LINE, TILE_VECTORS = CUSHIM_WARP_SIZE / WIDTH };

typedef int32_t words __attribute__((vector_size(4 * WIDTH)));
typedef uint32_t unsigned_words __attribute__((vector_size(4 * WIDTH)));
typedef int16_t shorts __attribute__((vector_size(4 * WIDTH)));
typedef uint16_t unsigned_shorts __attribute__((vector_size(4 * WIDTH)));
typedef float reals __attribute__((vector_size(4 * WIDTH)));
/* A line of a tile of them. */
typedef double doubles __attribute__((vector_size(QUAD * sizeof(double)), aligned(sizeof(double)), may_alias));

/* Of floats. */
enum { FRACTION_BITS = 23, BIAS = 127, MAGNITUDE = INT32_MAX, EXPONENT_FIELD = 0x7f800000, LEAST_HALF_EXPONENT = -14 };

INLINE words all(int32_t value)
{
    return (words){0} + value;
}

INLINE words pick(words mask, words yes, words no)
{
    return (yes & mask) | (no & ~mask);
}

INLINE words shift_left(words value, unsigned count)
{
    return (words)((unsigned_words)value << count);
}

INLINE words add_wrapping(words a, words b)
{
    return (words)((unsigned_words)a + (unsigned_words)b);
}

/* Word p of each quad, in all of that quad. p is a constant. */
INLINE words across_quads(words lines, unsigned p);
/* The quad at this address, in each of a vector's. */
INLINE words repeat_quad(const void *quad);
/* Gives the tile's word 4 * line + p the place 8 * p + 4 * (line % 2) + line / 2. */
INLINE void transpose_tile(words to[TILE_VECTORS], const void *tile);
INLINE bool any_is_negative(words vector);
/* sums = factor * others + sums, each rounded once. */
INLINE void add_to_doubles(doubles *sums, double factor, const doubles *others);

/* These take each word as two shorts. The first also serves for whole words that would fit in one. */
INLINE words larger_of(words a, words b);
/* The sum of the two products. */
INLINE words dot_pairs(words a, words b);
/* The bits of the floats that equal the lower and the upper halves. */
INLINE void widen_halves(words floats[2], words pairs);
/* The other way, to the nearest. */
INLINE words round_to_halves(const words floats[2]);

#endif
