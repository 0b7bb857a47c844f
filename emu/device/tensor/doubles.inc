/* doubles.inc: products of doubles, which are one IEEE fma after another along k. A tile's words have 64 bits. */
#include "emu/include/cushim/math_library.h"

enum { MOST_TILES_OF_DOUBLES = 4 };

INLINE void add_rounding(doubles *sums, double factor, const doubles *others, enum cushim_rounding rounding)
{
    if (rounding == CUSHIM_ROUND_NEAREST)
        add_to_doubles(sums, factor, others);
    else
        for (unsigned i = 0; i < QUAD; i++)
            (*sums)[i] = cushim_fma_f64(factor, (*others)[i], (*sums)[i], rounding);
}

INLINE void multiply_rounding(const struct cushim_tensor_product *product, enum cushim_rounding rounding)
{
    const struct cushim_tensor_product copy = *product, *p = &copy;
    const doubles *a = p->a, *b = p->b, *c = p->c;
    doubles *d = p->d, steps[MOST_TILES_OF_DOUBLES][STEPS];
    unsigned tiles = p->k / QUAD, stacked = p->m / CUSHIM_TILE_LINES;
    assert(tiles <= MOST_TILES_OF_DOUBLES);
    for (size_t columns = 0; columns < p->n / CUSHIM_TILE_LINES; columns++) {
        for (unsigned along = 0; along < tiles; along++, b += CUSHIM_TILE_LINES) {
            UNROLLED
            for (unsigned step = 0; step < STEPS; step++) {
                const doubles *lines = &b[step % 2];
                steps[along][step] =
                    (doubles){lines[0][step / 2], lines[2][step / 2], lines[4][step / 2], lines[6][step / 2]};
            }
        }
        for (unsigned row = 0; row < p->m; row++) {
            unsigned down = row / CUSHIM_TILE_LINES, line = row % CUSHIM_TILE_LINES;
            size_t at = 2 * (columns * stacked + down) * CUSHIM_TILE_LINES + line;
            doubles sums[2] = {c[at], c[at + CUSHIM_TILE_LINES]};
            for (unsigned along = 0; along < tiles; along++) {
                const doubles *factors = &a[tile_of_a(p, down, along, tiles) * CUSHIM_TILE_LINES + line];
                UNROLLED
                for (unsigned step = 0; step < STEPS; step++)
                    add_rounding(&sums[step % 2], (*factors)[step / 2], &steps[along][step], rounding);
            }
            d[at] = sums[0];
            d[at + CUSHIM_TILE_LINES] = sums[1];
        }
    }
}

static TARGET void multiply_doubles(const struct cushim_tensor_product *p)
{
    enum cushim_rounding rounding = p->flags / CUSHIM_MATRIX_ROUNDING;
    if (rounding == CUSHIM_ROUND_NEAREST)
        multiply_rounding(p, CUSHIM_ROUND_NEAREST);
    else
        multiply_rounding(p, rounding);
}
