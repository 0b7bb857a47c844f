/* mixed.c: the calls that take their element types as arguments, and gemm in halves. */
#include "emu/libs/blas/product.h"

/* Everything but the batches. The algorithm is a hint about speed. */
#define GEMM_PRODUCT(a_type, b_type, c_type, compute)                                                                  \
    {.m = m,                                                                                                           \
     .n = n,                                                                                                           \
     .k = k,                                                                                                           \
     .a = cushim_matrix_of(a, a_type, lda, transa),                                                                    \
     .b = cushim_matrix_of(b, b_type, ldb, transb),                                                                    \
     .c = cushim_matrix_of(c, c_type, ldc, CUBLAS_OP_N),                                                               \
     .scale_type = cushim_product_scale_type(compute, c_type)}

static cublasStatus_t submit(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                             struct cushim_product *product, const void *alpha, const void *beta, int batches)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!cushim_blas_is_operation(transa) || !cushim_blas_is_operation(transb))
        return CUBLAS_STATUS_INVALID_VALUE;
    product->batches = batches;
    product->d = product->c;
    return cushim_product_submit(handle->stream, product, handle->pointer_mode, alpha, beta);
}

cublasStatus_t cublasGemmStridedBatchedEx(CUSHIM_GEMM_START, const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, long long stride_a, const void *b, cudaDataType b_type, int ldb,
                                          long long stride_b, const void *beta, void *c, cudaDataType c_type, int ldc,
                                          long long stride_c, int batches, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    struct cushim_product product = GEMM_PRODUCT(a_type, b_type, c_type, compute);
    product.a.stride = stride_a;
    product.b.stride = stride_b;
    product.c.stride = stride_c;
    return submit(handle, transa, transb, &product, alpha, beta, batches);
}

cublasStatus_t cublasGemmBatchedEx(CUSHIM_GEMM_START, const void *alpha, const void *const a[], cudaDataType a_type,
                                   int lda, const void *const b[], cudaDataType b_type, int ldb, const void *beta,
                                   void *const c[], cudaDataType c_type, int ldc, int batches,
                                   cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    struct cushim_product product = GEMM_PRODUCT(a_type, b_type, c_type, compute);
    product.a.is_table = product.b.is_table = product.c.is_table = true;
    return submit(handle, transa, transb, &product, alpha, beta, batches);
}

cublasStatus_t cublasGemmEx(CUSHIM_GEMM_START, const void *alpha, const void *a, cudaDataType a_type, int lda,
                            const void *b, cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type,
                            int ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0,
                                      beta, c, c_type, ldc, 0, 1, compute, algorithm);
}

cublasStatus_t cublasSgemmEx(CUSHIM_GEMM_START, const float *alpha, const void *a, cudaDataType a_type, int lda,
                             const void *b, cudaDataType b_type, int ldb, const float *beta, void *c,
                             cudaDataType c_type, int ldc)
{
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemm(CUSHIM_GEMM_START, const cushim_blas_half *alpha, const cushim_blas_half *a, int lda,
                           const cushim_blas_half *b, int ldb, const cushim_blas_half *beta, cushim_blas_half *c,
                           int ldc)
{
    return cublasHgemmStridedBatched(handle, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

cublasStatus_t cublasHgemmStridedBatched(CUSHIM_GEMM_START, const cushim_blas_half *alpha, const cushim_blas_half *a,
                                         int lda, long long stride_a, const cushim_blas_half *b, int ldb,
                                         long long stride_b, const cushim_blas_half *beta, cushim_blas_half *c, int ldc,
                                         long long stride_c, int batches)
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, CUDA_R_16F, lda, stride_a, b,
                                      CUDA_R_16F, ldb, stride_b, beta, c, CUDA_R_16F, ldc, stride_c, batches,
                                      CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasHgemmBatched(CUSHIM_GEMM_START, const cushim_blas_half *alpha, const cushim_blas_half *const a[],
                                  int lda, const cushim_blas_half *const b[], int ldb, const cushim_blas_half *beta,
                                  cushim_blas_half *const c[], int ldc, int batches)
{
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, (const void *const *)a, CUDA_R_16F, lda,
                               (const void *const *)b, CUDA_R_16F, ldb, beta, (void *const *)c, CUDA_R_16F, ldc,
                               batches, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}

struct dot {
    struct cushim_matrix x, y, result; /* single rows */
    int n;
};

static void run_dot(const void *data)
{
    const struct dot *dot = data;
    double complex sum = 0;
    for (int i = 0; i < dot->n; i++)
        sum += cushim_times(cushim_matrix_get(&dot->x, 0, i), cushim_matrix_get(&dot->y, 0, i));
    cushim_matrix_set(&dot->result, 0, 0, sum);
}

static cublasStatus_t submit_dot(cublasHandle_t handle, struct dot dot, cudaDataType execution)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!dot.result.data)
        return CUBLAS_STATUS_INVALID_VALUE;
    cudaDataType type = dot.x.type;
    size_t bytes = cushim_element_bytes(type);
    if (bytes < 2 || type == CUDA_R_32I || dot.y.type != type || dot.result.type != type ||
        execution != (bytes == 2 ? CUDA_R_32F : type))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    cublasStatus_t status = cushim_blas_submit(handle->stream, run_dot, &dot, sizeof dot);
    return status ? status : cushim_blas_await_answer(handle);
}

#define DOT(name, conjugates)                                                                                          \
    cublasStatus_t name(cublasHandle_t handle, int n, const void *x, cudaDataType x_type, int incx, const void *y,     \
                        cudaDataType y_type, int incy, void *result, cudaDataType result_type, cudaDataType execution) \
    {                                                                                                                  \
        struct dot dot = {cushim_matrix_row(x, x_type, n, incx), cushim_matrix_row(y, y_type, n, incy),                \
                          cushim_matrix_row(result, result_type, 1, 1), n};                                            \
        dot.x.is_conjugated = conjugates;                                                                              \
        return submit_dot(handle, dot, execution);                                                                     \
    }

DOT(cublasDotEx, false)
DOT(cublasDotcEx, true)
