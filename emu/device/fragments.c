/* fragments.c: between the registers that mma.sync and wmma take and the plain matrices of the tensor core. */
#include "emu/device/ptx_support.h"
#include "emu/include/cushim/fragment_layout.h"

#include <string.h>

/* A constant size makes each copy one instruction. */
static inline __attribute__((always_inline)) void
move_units(unsigned char *bytes, const struct cushim_fragment_layout *layout, size_t unit_bytes, bool to_matrix)
{
    unsigned char old[CUSHIM_MATRIX_BYTES];
    size_t count = cushim_fragment_units(layout), packed = unit_bytes < 4 ? 4 / unit_bytes : 1;
    size_t down = layout->is_transposed ? 1 : layout->length, along = layout->is_transposed ? layout->lines : 1;
    memcpy(old, bytes, count * CUSHIM_WARP_SIZE * unit_bytes);
    for (uint32_t i = 0, line, place; i < count; i++) {
        cushim_fragment_find(layout, i, &line, &place);
        for (size_t lane = 0; lane < CUSHIM_WARP_SIZE; lane++) {
            size_t in_matrix = (line + lane / CUSHIM_LANES_PER_LINE) * down +
                               (place + lane % CUSHIM_LANES_PER_LINE * layout->run) * along;
            size_t in_registers = (i / packed * CUSHIM_WARP_SIZE + lane) * packed + i % packed;
            size_t to = to_matrix ? in_matrix : in_registers, from = to_matrix ? in_registers : in_matrix;
            memcpy(bytes + unit_bytes * to, old + unit_bytes * from, unit_bytes);
        }
    }
}

static void rearrange(unsigned char *bytes, struct cushim_fragment_layout layout, bool to_matrix)
{
    if (!layout.is_transposed)
        layout = cushim_fragment_in_words(layout);
    if (layout.unit_bytes == 2)
        move_units(bytes, &layout, 2, to_matrix);
    else if (layout.unit_bytes == 4)
        move_units(bytes, &layout, 4, to_matrix);
    else
        move_units(bytes, &layout, 8, to_matrix);
}

void cushim_multiply_fragments(struct cushim_matrix_product *product, uint32_t m, uint32_t n, uint32_t k,
                               uint32_t a_type, uint32_t b_type, uint32_t c_type, uint32_t d_type, uint32_t flags)
{
    product->m = m;
    product->n = n;
    product->k = k;
    product->a_type = a_type;
    product->b_type = b_type;
    product->c_type = c_type;
    product->d_type = d_type;
    product->flags = flags;
    rearrange(product->a, cushim_fragment_layout(CUSHIM_MATRIX_A, a_type, m, k), true);
    rearrange(product->b, cushim_fragment_layout(CUSHIM_MATRIX_B, b_type, n, k), true);
    rearrange(product->c, cushim_fragment_layout(CUSHIM_MATRIX_SUM, c_type, m, n), true);
    cushim_matrix_multiply(product);
    rearrange(product->d, cushim_fragment_layout(CUSHIM_MATRIX_SUM, d_type, m, n), false);
}
