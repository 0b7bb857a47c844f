/* matrix.h: batches of matrices of any element type and order, for the calls that the BLAS has no routine for. */
#ifndef CUSHIM_LIBS_BLAS_MATRIX_H
#define CUSHIM_LIBS_BLAS_MATRIX_H

#include "emu/libs/blas/handle.h"

#include <complex.h>
#include <math.h>

struct cushim_matrix {
    const void *data; /* or, for a table, the array of each batch's pointer */
    cudaDataType type;
    int64_t leading, stride; /* in elements */
    bool is_table, is_transposed, is_conjugated;
    bool is_on_host; /* scratch, or an answer in the host's pointer mode */
};

/* Zero for a type that cushim lacks. */
size_t cushim_element_bytes(cudaDataType type);

/* Every type's values fit in a double complex. Storing rounds to nearest, and saturates integers and 8-bit floats. */
double complex cushim_element_load(cudaDataType type, const void *elements, int64_t index);
void cushim_element_store(cudaDataType type, void *elements, int64_t index, double complex value);

static inline struct cushim_matrix cushim_matrix_of(const void *data, cudaDataType type, int64_t leading,
                                                    cublasOperation_t operation)
{
    return (struct cushim_matrix){data, type, leading, .is_transposed = operation != CUBLAS_OP_N,
                                  .is_conjugated = operation == CUBLAS_OP_C};
}

/* A vector as a matrix of one row. With a negative increment it starts at its far end. */
static inline struct cushim_matrix cushim_matrix_row(const void *data, cudaDataType type, int64_t length, int increment)
{
    int64_t first = increment < 0 && length > 0 ? (1 - length) * increment : 0;
    return cushim_matrix_of((const char *)data + first * cushim_element_bytes(type), type, increment, CUBLAS_OP_N);
}

/* Rows and columns count after any transposition, here and below. */
static inline bool cushim_matrix_holds(const struct cushim_matrix *matrix, int64_t rows, int64_t columns)
{
    return rows >= 0 && columns >= 0 && cushim_blas_holds(matrix->leading, matrix->is_transposed ? columns : rows);
}

/* One of the batch. The functions after it take only such a one. */
struct cushim_matrix cushim_matrix_select(const struct cushim_matrix *matrix, int batch);

/* As cushim_library_use, before the host's BLAS is given the whole. */
void cushim_matrix_use(const struct cushim_matrix *matrix, int64_t rows, int64_t columns);
double complex cushim_matrix_get(const struct cushim_matrix *matrix, int64_t row, int64_t column);
void cushim_matrix_set(const struct cushim_matrix *matrix, int64_t row, int64_t column, double complex value);
/* For `terms`, see cushim_library_summed. */
void cushim_matrix_set_sum(const struct cushim_matrix *matrix, int64_t row, int64_t column, double complex value,
                           double terms);

static inline double complex cushim_blas_scalar_value(const struct cushim_blas_scalar *scalar, cudaDataType type)
{
    return cushim_element_load(type, cushim_blas_scalar_address(scalar), 0);
}

/* A term's size: within a factor of 1.5 of its modulus, and cheaper. */
static inline double cushim_magnitude(double complex value)
{
    return fabs(creal(value)) + fabs(cimag(value));
}

/* The product as real data has it: an infinity does not meet an imaginary zero and make a NaN. */
static inline double complex cushim_times(double complex a, double complex b)
{
    return cimag(a) == 0 && cimag(b) == 0 ? creal(a) * creal(b) : a * b;
}

#endif
