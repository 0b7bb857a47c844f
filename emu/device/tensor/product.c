/* product.c: from a warp's product to the code for this CPU. */
#include "emu/device/tensor/tensor.h"

#include "emu/core/os/cpu/cpu.h"

static void multiply_with_widest(const struct cushim_tensor_product *product)
{
#ifdef __x86_64__
    if (cushim_tensor_has_avx512()) {
        cushim_tensor_multiply_avx512(product);
        return;
    }
    if (cushim_tensor_has_avx2()) {
        cushim_tensor_multiply_avx2(product);
        return;
    }
#endif
    cushim_tensor_multiply_plain(product);
}

void cushim_tensor_multiply(const struct cushim_tensor_product *product)
{
    struct cushim_float_modes kernels_modes;
    bool minds_flushing = product->a_type == CUSHIM_MATRIX_DOUBLE;
    if (minds_flushing)
        cushim_cpu_set_float_modes(false, &kernels_modes);
    multiply_with_widest(product);
    if (minds_flushing)
        cushim_cpu_restore_float_modes(&kernels_modes);
}

void cushim_multiply_fragments(struct cushim_fragments *fragments, uint32_t m, uint32_t n, uint32_t k, uint32_t a_type,
                               uint32_t b_type, uint32_t c_type, uint32_t d_type, uint32_t flags)
{
    struct cushim_tensor_product product = {fragments->a, fragments->b, fragments->c, fragments->d, m,    n, k,
                                            a_type,       b_type,       c_type,       d_type,       flags};
    /* The sums of the 8 by 32 shape lie transposed, so they are b * a. */
    if (m < n)
        product = (struct cushim_tensor_product){fragments->b, fragments->a, fragments->c, fragments->d, n,    m, k,
                                                 b_type,       a_type,       c_type,       d_type,       flags};
    cushim_tensor_multiply(&product);
}
