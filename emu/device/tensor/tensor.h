/* tensor.h: matrix products with the arithmetic of the H100's tensor cores, on operands as a warp holds them.
 *
 * An operand is a row of tiles. A tile is one register of all 32 lanes, and so 8 lines of 4 words: word 4 * line + p
 * holds the p-th quarter of that line. Those are also the 128 bytes that ldmatrix reads. The lines of a are its rows
 * and those of b its columns, so both run along k. fragment_layout.h gives the order of the tiles.
 *
 * tests/unit/tensor_reference.c states the arithmetic plainly. */
#ifndef CUSHIM_DEVICE_TENSOR_H
#define CUSHIM_DEVICE_TENSOR_H

#include "emu/include/cushim/fragment_layout.h"

/* d = a * b + c. m is 8, 16 or 32, and n any multiple of 8. Unless they are doubles, a line of a has 16 or 32 bytes.
 * The tiles of b go along one stack of 8 lines, then the next. d overlaps no other operand. */
struct cushim_tensor_product {
    const void *a, *b, *c;
    void *d;
    uint32_t m, n, k;
    enum cushim_matrix_element a_type, b_type, c_type, d_type;
    uint32_t flags;
};

/* Takes the widest of those below that the CPU has. All give the same bits, and -ftz changes none. */
void cushim_tensor_multiply(const struct cushim_tensor_product *product);

void cushim_tensor_multiply_plain(const struct cushim_tensor_product *product);
#ifdef __x86_64__
void cushim_tensor_multiply_avx2(const struct cushim_tensor_product *product);
void cushim_tensor_multiply_avx512(const struct cushim_tensor_product *product);

/* Every CPU with AVX2 converts halves too. */
static inline bool cushim_tensor_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static inline bool cushim_tensor_has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
}
#endif

#endif
