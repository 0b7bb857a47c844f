/* products.inc: the products of every type, for the vectors of the file that includes it.
 *
 * No sum leaves its lane. A tile's sums are two registers: word 4 * row + q holds column 2 * q in the first, and
 * 2 * q + 1 in the second. So a step along k takes one word of each row of a across its quad, and from b one word of
 * every second line. Transposing b's tile makes those a quad:
 *
 *     sums[0]   row 0: columns 0 2 4 6   row 1: columns 0 2 4 6
 *        += a          a0 a0 a0 a0              a1 a1 a1 a1
 *         * b          b0 b2 b4 b6              b0 b2 b4 b6 */

#include <assert.h>

enum { MOST_ROWS = 32, MOST_TILES_ALONG = 2, TILE_LINE_BITS = 128 };

/* Step 2 * p + side of a tile takes word p of each line to sums[side]. */
enum { STEPS = 2 * QUAD };

INLINE words load_vector(const void *operand, size_t index)
{
    words vector;
    memcpy(&vector, (const char *)operand + index * sizeof vector, sizeof vector);
    return vector;
}

INLINE void store_vector(void *operand, size_t index, words vector)
{
    memcpy((char *)operand + index * sizeof vector, &vector, sizeof vector);
}

/* The tiles along k. */
INLINE unsigned tiles_along(const struct cushim_tensor_product *p)
{
    unsigned count = p->k * cushim_matrix_element_bits(p->a_type) / TILE_LINE_BITS;
    assert(count && count <= MOST_TILES_ALONG && p->m <= MOST_ROWS);
    return count;
}

/* Which of a's tiles lies so far down and along. They come in pairs, one above the other. */
INLINE size_t tile_of_a(const struct cushim_tensor_product *p, unsigned down, unsigned along, unsigned tiles)
{
    return p->m == CUSHIM_TILE_LINES ? along : (down / 2 * tiles + along) * 2 + down % 2;
}

/* How many vectors hold a line of each row. `rows` below counts those. */
INLINE unsigned row_vectors(const struct cushim_tensor_product *p)
{
    return p->m * QUAD / WIDTH;
}

/* `columns` counts tiles. */
INLINE void load_columns(words to[TILE_VECTORS], const struct cushim_tensor_product *p, unsigned columns,
                         unsigned along, unsigned tiles)
{
    transpose_tile(to, (const char *)p->b + ((size_t)columns * tiles + along) * sizeof(words[TILE_VECTORS]));
}

/* What each step takes from a transposed tile. */
INLINE void spread_columns(words steps[STEPS], const words tile[TILE_VECTORS])
{
    UNROLLED
    for (unsigned step = 0; step < STEPS; step++)
        steps[step] = repeat_quad((const int32_t *)tile + step * QUAD);
}

/* The index of a vector of sums: of two halves to a word, and of whole words. */
INLINE size_t paired_sums(const struct cushim_tensor_product *p, unsigned rows, unsigned columns)
{
    return (size_t)columns * row_vectors(p) + rows;
}

INLINE size_t whole_sums(size_t paired, unsigned side)
{
    return (paired / TILE_VECTORS * 2 + side) * TILE_VECTORS + paired % TILE_VECTORS;
}

#include "emu/device/tensor/doubles.inc"
#include "emu/device/tensor/integers.inc"
#include "emu/device/tensor/reals.inc"

TARGET void MULTIPLY(const struct cushim_tensor_product *product)
{
    static void (*const by_type[])(const struct cushim_tensor_product *) = {
        [CUSHIM_MATRIX_HALF] = multiply_halves,  [CUSHIM_MATRIX_BFLOAT16] = multiply_bfloat16,
        [CUSHIM_MATRIX_TF32] = multiply_tf32,    [CUSHIM_MATRIX_DOUBLE] = multiply_doubles,
        [CUSHIM_MATRIX_INT8] = multiply_bytes,   [CUSHIM_MATRIX_UINT8] = multiply_bytes,
        [CUSHIM_MATRIX_INT4] = multiply_nibbles, [CUSHIM_MATRIX_UINT4] = multiply_nibbles,
        [CUSHIM_MATRIX_BIT] = multiply_bits,     [CUSHIM_MATRIX_E4M3] = multiply_fp8,
        [CUSHIM_MATRIX_E5M2] = multiply_fp8,
    };
    by_type[product->a_type](product);
}
