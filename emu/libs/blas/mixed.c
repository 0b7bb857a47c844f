/* mixed.c: the calls that take their element types as arguments, and gemm in halves. */
#include "emu/libs/blas/product.h"

/* Submits the calling function's product, with these fields of a layout. The algorithm is a hint about speed. */
#define GEMM(a_type, b_type, c_type, compute, ...)                                                                     \
    submit(__func__, handle, transa, transb, alpha, beta, (struct layout){__VA_ARGS__},                                \
           (struct cushim_product){.m = m,                                                                             \
                                   .n = n,                                                                             \
                                   .k = k,                                                                             \
                                   .a = cushim_matrix_of(a, a_type, lda, transa),                                      \
                                   .b = cushim_matrix_of(b, b_type, ldb, transb),                                      \
                                   .c = cushim_matrix_of(c, c_type, ldc, CUBLAS_OP_N),                                 \
                                   .scale_type = cushim_product_scale_type(compute, c_type),                           \
                                   .compute_type = compute})

struct layout {
    int batches;
    bool has_tables;
    long long strides[3];
};

static cublasStatus_t submit(const char *name, cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, const void *alpha, const void *beta, struct layout layout,
                             struct cushim_product product)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!cushim_blas_is_operation(transa) || !cushim_blas_is_operation(transb))
        return CUBLAS_STATUS_INVALID_VALUE;
    struct cushim_matrix *matrices[] = {&product.a, &product.b, &product.c};
    for (int i = 0; i < 3; i++) {
        matrices[i]->is_table = layout.has_tables;
        matrices[i]->stride = layout.strides[i];
    }
    product.batches = layout.batches;
    product.d = product.c;
    return cushim_product_submit(cushim_blas_call(handle, name, product.d.data), &product, handle->pointer_mode, alpha,
                                 beta);
}

cublasStatus_t cublasGemmStridedBatchedEx(CUSHIM_GEMM_START, const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, long long stride_a, const void *b, cudaDataType b_type, int ldb,
                                          long long stride_b, const void *beta, void *c, cudaDataType c_type, int ldc,
                                          long long stride_c, int batches, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    return GEMM(a_type, b_type, c_type, compute, .batches = batches, .strides = {stride_a, stride_b, stride_c});
}

cublasStatus_t cublasGemmBatchedEx(CUSHIM_GEMM_START, const void *alpha, const void *const a[], cudaDataType a_type,
                                   int lda, const void *const b[], cudaDataType b_type, int ldb, const void *beta,
                                   void *const c[], cudaDataType c_type, int ldc, int batches,
                                   cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    return GEMM(a_type, b_type, c_type, compute, .batches = batches, .has_tables = true);
}

cublasStatus_t cublasGemmEx(CUSHIM_GEMM_START, const void *alpha, const void *a, cudaDataType a_type, int lda,
                            const void *b, cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type,
                            int ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    (void)algorithm;
    return GEMM(a_type, b_type, c_type, compute, .batches = 1);
}

cublasStatus_t cublasSgemmEx(CUSHIM_GEMM_START, const float *alpha, const void *a, cudaDataType a_type, int lda,
                             const void *b, cudaDataType b_type, int ldb, const float *beta, void *c,
                             cudaDataType c_type, int ldc)
{
    return GEMM(a_type, b_type, c_type, CUBLAS_COMPUTE_32F, .batches = 1);
}

cublasStatus_t cublasHgemm(CUSHIM_GEMM_START, const cushim_blas_half *alpha, const cushim_blas_half *a, int lda,
                           const cushim_blas_half *b, int ldb, const cushim_blas_half *beta, cushim_blas_half *c,
                           int ldc)
{
    return GEMM(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, .batches = 1);
}

cublasStatus_t cublasHgemmStridedBatched(CUSHIM_GEMM_START, const cushim_blas_half *alpha, const cushim_blas_half *a,
                                         int lda, long long stride_a, const cushim_blas_half *b, int ldb,
                                         long long stride_b, const cushim_blas_half *beta, cushim_blas_half *c, int ldc,
                                         long long stride_c, int batches)
{
    return GEMM(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, .batches = batches,
                .strides = {stride_a, stride_b, stride_c});
}

cublasStatus_t cublasHgemmBatched(CUSHIM_GEMM_START, const cushim_blas_half *alpha, const cushim_blas_half *const a[],
                                  int lda, const cushim_blas_half *const b[], int ldb, const cushim_blas_half *beta,
                                  cushim_blas_half *const c[], int ldc, int batches)
{
    return GEMM(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, .batches = batches, .has_tables = true);
}

struct dot {
    struct cushim_matrix x, y, result; /* single rows */
    int n;
};

static void run_dot(const void *data)
{
    const struct dot *dot = data;
    double complex sum = 0;
    double terms = 0;
    for (int i = 0; i < dot->n; i++) {
        double complex term = cushim_times(cushim_matrix_get(&dot->x, 0, i), cushim_matrix_get(&dot->y, 0, i));
        sum += term;
        terms += cushim_magnitude(term);
    }
    cushim_matrix_set_sum(&dot->result, 0, 0, sum, terms);
}

static cublasStatus_t submit_dot(const char *name, cublasHandle_t handle, struct dot dot, cudaDataType execution)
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
    dot.result.is_on_host = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    cublasStatus_t status =
        cushim_blas_submit(cushim_blas_call(handle, name, dot.result.data), run_dot, &dot, sizeof dot);
    return status ? status : cushim_blas_await_answer(handle);
}

#define DOT(name, conjugates)                                                                                          \
    cublasStatus_t name(cublasHandle_t handle, int n, const void *x, cudaDataType x_type, int incx, const void *y,     \
                        cudaDataType y_type, int incy, void *result, cudaDataType result_type, cudaDataType execution) \
    {                                                                                                                  \
        struct dot dot = {cushim_matrix_row(x, x_type, n, incx), cushim_matrix_row(y, y_type, n, incy),                \
                          cushim_matrix_row(result, result_type, 1, 1), n};                                            \
        dot.x.is_conjugated = conjugates;                                                                              \
        return submit_dot(__func__, handle, dot, execution);                                                           \
    }

DOT(cublasDotEx, false)
DOT(cublasDotcEx, true)
