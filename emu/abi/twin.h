/* twin.h: the calls that cushim-lower --twin adds to device code, by which a cross-check learns the type of an
 * element and the line that stored it. Ordinary programs hold none of them. Each `site` is "file:line". */
#ifndef CUSHIM_TWIN_ABI_H
#define CUSHIM_TWIN_ABI_H

#include <stdint.h>

enum cushim_twin_action {
    CUSHIM_TWIN_LOAD,
    CUSHIM_TWIN_STORE,
    /* The rest are atomic, and both load and store. */
    CUSHIM_TWIN_UPDATE, /* its outcome is the same in any order */
    CUSHIM_TWIN_FLOAT_ADD,
    CUSHIM_TWIN_EXCHANGE,
    CUSHIM_TWIN_COMPARE_SWAP,
};

enum cushim_twin_type {
    CUSHIM_TWIN_UNTYPED,
    CUSHIM_TWIN_PADDING,
    CUSHIM_TWIN_POINTER,
    CUSHIM_TWIN_I8,
    CUSHIM_TWIN_I16,
    CUSHIM_TWIN_I32,
    CUSHIM_TWIN_I64,
    CUSHIM_TWIN_F16,
    CUSHIM_TWIN_BF16,
    CUSHIM_TWIN_F32,
    CUSHIM_TWIN_F64,
    CUSHIM_TWIN_TYPES
};

/* Comes before an access to one or more elements of a type. `value` has the bits of an atomic's operand. */
void cushim_twin_access(const void *address, uint64_t bytes, uint32_t action, uint32_t type, uint64_t value,
                        const char *site);

/* Comes before a compare-and-swap's access. */
void cushim_twin_expects(uint64_t value);

/* Comes after arithmetic that rounds, with the bits of its result and of two operands. Returns the result to use. */
uint64_t cushim_twin_rounded(uint64_t result, uint64_t left, uint64_t right, uint32_t type);

/* Comes before an atomic through which the order of threads can reach other values. */
void cushim_twin_order_matters(const char *site);

/* Comes at a kernel's entry, for each run of padding in a parameter. */
void cushim_twin_padding(const char *kernel, uint32_t parameter, uint32_t offset, uint32_t bytes);

#endif
