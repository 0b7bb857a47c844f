/* tensor_reference.h: the arithmetic of the H100's tensor cores, one element at a time. */
#ifndef CUSHIM_TESTS_TENSOR_REFERENCE_H
#define CUSHIM_TESTS_TENSOR_REFERENCE_H

#include "emu/device/tensor/tensor.h"

struct format {
    int exponent_bits, fraction_bits;
};

/* All zeros for an integer. */
struct format format_of(enum cushim_matrix_element type);

/* One element of d, from a row of a, a column of b and an element of c. Each is given as its bits. */
uint64_t reference_sum(const struct cushim_tensor_product *p, const uint64_t *a, const uint64_t *b, uint64_t c);

#endif
