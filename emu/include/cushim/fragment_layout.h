/* fragment_layout.h: which units of its matrix each lane holds, for mma.sync and wmma.
 *
 * A matrix is cut into tiles of 8 lines. Four neighbouring lanes share a line of a tile, each with a short run of
 * units. A lane's runs go down a stack of tiles, then along, then to the next stack. For a 16 by 16 accumulator of
 * floats:
 *
 *               places 0-7    8-15
 *     lines 0-7      0, 1     4, 5       lane 4 * line + p has these units at places 2 * p and 2 * p + 1
 *           8-15     2, 3     6, 7
 *
 * The lines of a are its rows, and those of b its columns. */
#ifndef CUSHIM_FRAGMENT_LAYOUT_H
#define CUSHIM_FRAGMENT_LAYOUT_H

#include "device_support.h"

#include <stdbool.h>

enum { CUSHIM_TILE_LINES = 8, CUSHIM_LANES_PER_LINE = 4 };
enum cushim_matrix_role { CUSHIM_MATRIX_A, CUSHIM_MATRIX_B, CUSHIM_MATRIX_SUM };

struct cushim_fragment_layout {
    uint32_t unit_bytes; /* an element, or a word of those that take less than a byte */
    uint32_t lines, length, run, stacked;
    bool is_transposed; /* its lines are a sum's columns, as the hardware computes the 8 by 32 shape */
};

static inline uint32_t cushim_matrix_element_bits(enum cushim_matrix_element type)
{
    static const uint8_t bits[] = {
        [CUSHIM_MATRIX_HALF] = 16,  [CUSHIM_MATRIX_BFLOAT16] = 16, [CUSHIM_MATRIX_TF32] = 32,
        [CUSHIM_MATRIX_FLOAT] = 32, [CUSHIM_MATRIX_DOUBLE] = 64,   [CUSHIM_MATRIX_INT32] = 32,
        [CUSHIM_MATRIX_INT8] = 8,   [CUSHIM_MATRIX_UINT8] = 8,     [CUSHIM_MATRIX_INT4] = 4,
        [CUSHIM_MATRIX_UINT4] = 4,  [CUSHIM_MATRIX_BIT] = 1,       [CUSHIM_MATRIX_E4M3] = 8,
        [CUSHIM_MATRIX_E5M2] = 8,
    };
    return bits[type];
}

/* `columns` is k for both factors. */
static inline struct cushim_fragment_layout
cushim_fragment_layout(enum cushim_matrix_role role, enum cushim_matrix_element type, uint32_t rows, uint32_t columns)
{
    uint32_t bits = cushim_matrix_element_bits(type), bytes = bits < 8 ? 4 : bits / 8;
    if (role != CUSHIM_MATRIX_SUM)
        return (struct cushim_fragment_layout){bytes,
                                               rows,
                                               columns * bits / (8 * bytes),
                                               bytes < 4 ? 4 / bytes : 1,
                                               rows == 32 || (role == CUSHIM_MATRIX_A && rows == 16) ? 2 : 1,
                                               false};
    uint32_t lines = rows < columns ? columns : rows;
    return (struct cushim_fragment_layout){bytes,         lines, rows * columns / lines, 2, lines / CUSHIM_TILE_LINES,
                                           rows < columns};
}

/* The same with whole registers for units, where a line lies in consecutive bytes. */
static inline struct cushim_fragment_layout cushim_fragment_in_words(struct cushim_fragment_layout layout)
{
    for (; layout.unit_bytes < 4; layout.unit_bytes *= 2)
        layout.length /= 2, layout.run /= 2;
    return layout;
}

static inline uint32_t cushim_fragment_units(const struct cushim_fragment_layout *layout)
{
    return layout->lines * layout->length / CUSHIM_WARP_SIZE;
}

/* Where lane 0's i-th unit lies. Lane l's is l / 4 lines further down, and l % 4 runs further along. */
static inline void cushim_fragment_find(const struct cushim_fragment_layout *layout, uint32_t i, uint32_t *line,
                                        uint32_t *place)
{
    uint32_t tile = i / layout->run, width = CUSHIM_LANES_PER_LINE * layout->run, across = layout->length / width;
    *line = CUSHIM_TILE_LINES * (tile % layout->stacked + tile / (layout->stacked * across) * layout->stacked);
    *place = i % layout->run + width * (tile / layout->stacked % across);
}

#endif
