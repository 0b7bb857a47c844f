/* fragments.c: between the registers that mma.sync takes and the plain matrices of the tensor core.
 *
 * A fragment is cut into tiles of 8 lines, and four neighbouring lanes share a line. A lane's successive registers go
 * down the tiles and then along, but it holds the elements of a sum in neighbouring pairs. */
#include "emu/device/ptx_support.h"
#include "emu/include/cushim/device_support.h"

#include <stdbool.h>
#include <string.h>

enum { TILE_LINES = 8, LANES_PER_LINE = 4, COLUMNS = 8 };

struct layout {
    size_t register_bytes, lines;
    size_t per_line; /* registers */
    size_t run;      /* how many of a lane's lie side by side */
};

static struct layout layout_of(enum cushim_matrix_element type, size_t lines, size_t length, bool is_sum)
{
    static const size_t element_bits[] = {
        [CUSHIM_MATRIX_HALF] = 16,  [CUSHIM_MATRIX_BFLOAT16] = 16, [CUSHIM_MATRIX_TF32] = 32,
        [CUSHIM_MATRIX_FLOAT] = 32, [CUSHIM_MATRIX_DOUBLE] = 64,   [CUSHIM_MATRIX_INT32] = 32,
        [CUSHIM_MATRIX_INT8] = 8,   [CUSHIM_MATRIX_UINT8] = 8,     [CUSHIM_MATRIX_INT4] = 4,
        [CUSHIM_MATRIX_UINT4] = 4,  [CUSHIM_MATRIX_BIT] = 1,
    };
    struct layout layout = {.register_bytes = type == CUSHIM_MATRIX_DOUBLE ? 8 : 4, .lines = lines};
    layout.per_line = length * element_bits[type] / (8 * layout.register_bytes);
    layout.run = is_sum ? layout.per_line / LANES_PER_LINE : 1;
    return layout;
}

static void rearrange(unsigned char *bytes, struct layout layout, bool to_matrix)
{
    unsigned char old[CUSHIM_MATRIX_BYTES];
    size_t count = layout.lines * layout.per_line / CUSHIM_WARP_SIZE, stacked = layout.lines / TILE_LINES;
    memcpy(old, bytes, count * CUSHIM_WARP_SIZE * layout.register_bytes);
    for (size_t i = 0; i < count; i++) {
        size_t tile = i / layout.run;
        size_t start = tile % stacked * TILE_LINES * layout.per_line + tile / stacked * LANES_PER_LINE + i % layout.run;
        for (size_t lane = 0; lane < CUSHIM_WARP_SIZE; lane++) {
            size_t in_matrix = start + lane / LANES_PER_LINE * layout.per_line + lane % LANES_PER_LINE * layout.run;
            size_t in_registers = i * CUSHIM_WARP_SIZE + lane;
            size_t to = to_matrix ? in_matrix : in_registers, from = to_matrix ? in_registers : in_matrix;
            if (layout.register_bytes == 8)
                memcpy(bytes + 8 * to, old + 8 * from, 8);
            else
                memcpy(bytes + 4 * to, old + 4 * from, 4);
        }
    }
}

void cushim_multiply_fragments(struct cushim_matrix_product *product, uint32_t m, uint32_t k, uint32_t a_type,
                               uint32_t b_type, uint32_t c_type, uint32_t d_type, uint32_t flags)
{
    product->m = m;
    product->n = COLUMNS;
    product->k = k;
    product->a_type = a_type;
    product->b_type = b_type;
    product->c_type = c_type;
    product->d_type = d_type;
    product->flags = flags;
    rearrange(product->a, layout_of(a_type, m, k, false), true);
    rearrange(product->b, layout_of(b_type, COLUMNS, k, false), true);
    rearrange(product->c, layout_of(c_type, m, COLUMNS, true), true);
    cushim_matrix_multiply(product);
    rearrange(product->d, layout_of(d_type, m, COLUMNS, true), false);
}
