/* elementwise.c: geam and dgmm, cuBLAS's sum of matrices and its product with a diagonal. */
#include "emu/libs/blas/matrix.h"

struct operands {
    int m, n;
    struct cushim_matrix a, b, c; /* dgmm's b is the diagonal, as a row */
    struct cushim_blas_scalar alpha, beta;
    cublasSideMode_t side;
};

static void add(const void *data)
{
    const struct operands *o = data;
    double complex alpha = cushim_blas_scalar_value(&o->alpha, o->c.type);
    double complex beta = cushim_blas_scalar_value(&o->beta, o->c.type);
    for (int column = 0; column < o->n; column++)
        for (int row = 0; row < o->m; row++) {
            double complex a = alpha == 0 ? 0 : cushim_times(alpha, cushim_matrix_get(&o->a, row, column));
            double complex b = beta == 0 ? 0 : cushim_times(beta, cushim_matrix_get(&o->b, row, column));
            cushim_matrix_set_sum(&o->c, row, column, a + b, cushim_magnitude(a) + cushim_magnitude(b));
        }
}

static void scale(const void *data)
{
    const struct operands *o = data;
    for (int column = 0; column < o->n; column++)
        for (int row = 0; row < o->m; row++) {
            double complex factor = cushim_matrix_get(&o->b, 0, o->side == CUBLAS_SIDE_LEFT ? row : column);
            double complex product = cushim_times(factor, cushim_matrix_get(&o->a, row, column));
            cushim_matrix_set_sum(&o->c, row, column, product, cimag(factor) == 0 ? 0 : cushim_magnitude(product));
        }
}

/* An input may be the output only if each element stays in its place. */
static bool is_valid_input(const struct operands *o, const struct cushim_matrix *input)
{
    return cushim_matrix_holds(input, o->m, o->n) && cushim_matrix_holds(&o->c, o->m, o->n) &&
           (input->data != o->c.data || (!input->is_transposed && input->leading == o->c.leading));
}

static cublasStatus_t geam(const char *name, cublasHandle_t handle, struct operands *o, const void *alpha,
                           const void *beta, bool has_operations)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    size_t bytes = cushim_element_bytes(o->c.type);
    if (!has_operations || !is_valid_input(o, &o->a) || !is_valid_input(o, &o->b) ||
        !cushim_blas_scalar_take(&o->alpha, handle->pointer_mode, alpha, bytes) ||
        !cushim_blas_scalar_take(&o->beta, handle->pointer_mode, beta, bytes))
        return CUBLAS_STATUS_INVALID_VALUE;
    return cushim_blas_submit(cushim_blas_call(handle, name, o->c.data), add, o, sizeof *o);
}

static cublasStatus_t dgmm(const char *name, cublasHandle_t handle, const struct operands *o)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if ((unsigned)o->side > CUBLAS_SIDE_RIGHT || !is_valid_input(o, &o->a))
        return CUBLAS_STATUS_INVALID_VALUE;
    return cushim_blas_submit(cushim_blas_call(handle, name, o->c.data), scale, o, sizeof *o);
}

#define DEFINE(P, T, type)                                                                                             \
    cublasStatus_t cublas##P##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,   \
                                   int n, const T *alpha, const T *a, int lda, const T *beta, const T *b, int ldb,     \
                                   T *c, int ldc)                                                                      \
    {                                                                                                                  \
        struct operands o = {m, n, cushim_matrix_of(a, type, lda, transa), cushim_matrix_of(b, type, ldb, transb),     \
                             .c = cushim_matrix_of(c, type, ldc, CUBLAS_OP_N)};                                        \
        return geam(__func__, handle, &o, alpha, beta,                                                                 \
                    cushim_blas_is_operation(transa) && cushim_blas_is_operation(transb));                             \
    }                                                                                                                  \
    cublasStatus_t cublas##P##dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T *a, int lda,    \
                                   const T *x, int incx, T *c, int ldc)                                                \
    {                                                                                                                  \
        return dgmm(__func__, handle,                                                                                  \
                    &(struct operands){m, n, cushim_matrix_of(a, type, lda, CUBLAS_OP_N),                              \
                                       cushim_matrix_row(x, type, side == CUBLAS_SIDE_LEFT ? m : n, incx),             \
                                       cushim_matrix_of(c, type, ldc, CUBLAS_OP_N), .side = side});                    \
    }

CUSHIM_BLAS_TYPES(DEFINE)
