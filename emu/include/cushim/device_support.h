/* device_support.h: the functions of the emulator's archive that only the device headers call. */
#ifndef CUSHIM_DEVICE_SUPPORT_H
#define CUSHIM_DEVICE_SUPPORT_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each leaves the old 16 bytes of `address` in its second argument. */
CUSHIM_DEVICE_CALL void cushim_atomic_compare_exchange_128(void *address, void *expected, const void *value);
CUSHIM_DEVICE_CALL void cushim_atomic_exchange_128(void *address, void *value);

enum { CUSHIM_VA_LIST_BYTES = 32 };

/* va_arg, which clang refuses in device code. `list` points to a va_list. */
CUSHIM_DEVICE_CALL uint64_t cushim_next_integer(void *list, size_t bytes);
CUSHIM_DEVICE_CALL uint64_t cushim_next_double_bits(void *list);

struct cushim_extent {
    char *start;
    size_t bytes;
};

/* This pthread's copy of all thread-local variables of the program, or the library, that `member` is one of. */
struct cushim_extent cushim_thread_storage(const void *member);

/* Stores through a graph's conditional handle, which is an address in the host's memory. */
CUSHIM_DEVICE_CALL void cushim_set_condition(uint64_t handle, uint32_t value);

/* Whether the running grid was launched cooperatively. */
CUSHIM_DEVICE_CALL uint32_t cushim_grid_is_cooperative(void);

enum cushim_matrix_element {
    CUSHIM_MATRIX_HALF,
    CUSHIM_MATRIX_BFLOAT16,
    CUSHIM_MATRIX_TF32,
    CUSHIM_MATRIX_FLOAT,
    CUSHIM_MATRIX_DOUBLE,
    CUSHIM_MATRIX_E4M3,
    CUSHIM_MATRIX_E5M2,
    CUSHIM_MATRIX_INT32,
    CUSHIM_MATRIX_INT8,
    CUSHIM_MATRIX_UINT8,
    CUSHIM_MATRIX_INT4,
    CUSHIM_MATRIX_UINT4,
    CUSHIM_MATRIX_BIT,
};

enum cushim_matrix_flags {
    CUSHIM_MATRIX_SATURATE = 1, /* an integer result is clamped instead of wrapped */
    CUSHIM_MATRIX_XOR = 2,      /* bits are combined by xor instead of and */
    CUSHIM_MATRIX_ONE_RUN = 4,  /* all k products are added at once, where wmma takes those of tf32 four at a time */
    CUSHIM_MATRIX_ROUNDING = 8, /* times an enum cushim_rounding, for doubles */
};

enum { CUSHIM_MATRIX_BYTES = 1024 };

/* A warp's registers for a product: every lane's first, then its second. Only doubles fill a. */
struct __attribute__((aligned(64))) cushim_fragments {
    unsigned char a[2 * CUSHIM_MATRIX_BYTES], b[CUSHIM_MATRIX_BYTES], c[CUSHIM_MATRIX_BYTES], d[CUSHIM_MATRIX_BYTES];
};

/* d = a * b + c, as the H100's tensor cores compute it. The types are of enum cushim_matrix_element. One lane calls it.
 */
CUSHIM_DEVICE_CALL void cushim_multiply_fragments(struct cushim_fragments *fragments, uint32_t m, uint32_t n,
                                                  uint32_t k, uint32_t a_type, uint32_t b_type, uint32_t c_type,
                                                  uint32_t d_type, uint32_t flags);

/* What each warp of a block has from CUSHIM_SHARED_SCRATCH_START. */
struct cushim_warp_scratch {
    struct cushim_fragments fragments;
    uint64_t message[4]; /* to the other warps of its tile */
};

#ifdef __cplusplus
}
#endif

#endif
