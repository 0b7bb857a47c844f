/* routine.h: a call of the host's BLAS, as the list of arguments that Fortran takes. */
#ifndef CUSHIM_LIBS_BLAS_ROUTINE_H
#define CUSHIM_LIBS_BLAS_ROUTINE_H

#include "emu/libs/blas/matrix.h"

/* gemm's and gbmv's thirteen, then the lengths that Fortran wants for up to four letters. */
enum { MAX_ARGUMENTS = 13, MAX_LETTERS = 4, MAX_ADDRESSES = MAX_ARGUMENTS + MAX_LETTERS, MAX_SCALARS = 2 };

/* Columns of bytes. A vector has one element in each. */
struct shape {
    size_t column_bytes, columns, pitch;
};

struct argument {
    enum { LETTER, INTEGER, SCALAR, MEMORY, TABLE } kind;
    char letter;
    int integer; /* or which scalar */
    void *memory;
    ptrdiff_t stride; /* in bytes, within a batch */
    struct shape shape;
    cudaDataType type;
    bool is_written, is_answer;
};

/* A type that no routine returns. */
#define NO_RESULT CUDA_R_8I

struct call {
    const char *symbol;
    void *routine;
    struct argument arguments[MAX_ARGUMENTS];
    struct cushim_blas_scalar scalars[MAX_SCALARS];
    int argument_count, scalar_count, batches;
    struct argument original; /* trmm's B: the routine works in place, on a copy of it in the last matrix */
    void *result;             /* or null */
    size_t result_bytes;
    cudaDataType result_type;
    cublasPointerMode_t pointer_mode;
    int64_t oversized; /* an integer that no int can hold, or 0 */
    bool is_invalid, is_empty, answers_through_mode;
};

static inline size_t shape_bytes(struct shape shape)
{
    return shape.columns ? (shape.columns - 1) * shape.pitch + shape.column_bytes : 0;
}

/* Runs the routine once, on these addresses. */
void cushim_routine_invoke(const struct call *call, void *const *addresses, void *result);

/* Runs it, and reports each element that it writes with its terms. Does nothing, and returns false, if the routine sums
 * nothing. */
bool cushim_routine_run_with_terms(const struct call *call, void *const *addresses);

#endif
