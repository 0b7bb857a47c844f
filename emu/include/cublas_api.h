/* cublas_api.h: cuBLAS's calls. docs/reference/libraries.md describes them. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <cuComplex.h>
#include <cuda_runtime.h>
#include <cushim/cublas_roles.h>
#include <cushim/cublas_types.h>
#include <cushim/refused.h>
#include <stdint.h>

#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
typedef __half cushim_blas_half;
extern "C" {
#else
typedef void cushim_blas_half;
#endif

/* Declares a function under both of its names, with NVIDIA's symbol. */
#define CUSHIM_BLAS_V2(name, width, parameters)                                                                        \
    cublasStatus_t name##width parameters __asm__(#name "_v2" #width);                                                 \
    cublasStatus_t name##_v2##width parameters;

CUSHIM_BLAS_V2(cublasCreate, , (cublasHandle_t * handle))
CUSHIM_BLAS_V2(cublasDestroy, , (cublasHandle_t handle))
CUSHIM_BLAS_V2(cublasGetVersion, , (cublasHandle_t handle, int *version))
CUSHIM_BLAS_V2(cublasSetWorkspace, , (cublasHandle_t handle, void *workspace, size_t bytes))
CUSHIM_BLAS_V2(cublasSetStream, , (cublasHandle_t handle, cudaStream_t value))
CUSHIM_BLAS_V2(cublasGetStream, , (cublasHandle_t handle, cudaStream_t *value))
CUSHIM_BLAS_V2(cublasSetPointerMode, , (cublasHandle_t handle, cublasPointerMode_t value))
CUSHIM_BLAS_V2(cublasGetPointerMode, , (cublasHandle_t handle, cublasPointerMode_t *value))
cublasStatus_t cublasGetProperty(libraryPropertyType part, int *value);
size_t cublasGetCudartVersion(void);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

#define CUSHIM_BLAS_SETTING(Name, Type)                                                                                \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value);                                                 \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *value);

CUSHIM_BLAS_SETTING(AtomicsMode, cublasAtomicsMode_t)
CUSHIM_BLAS_SETTING(MathMode, cublasMath_t)
CUSHIM_BLAS_SETTING(SmCountTarget, int)
CUSHIM_BLAS_SETTING(EmulationStrategy, cublasEmulationStrategy_t)

/* The calls that take sizes, as int and then as int64_t */

#define CUSHIM_BLAS_TYPES(X)                                                                                           \
    X(S, float, CUDA_R_32F) X(D, double, CUDA_R_64F) X(C, cuComplex, CUDA_C_32F) X(Z, cuDoubleComplex, CUDA_C_64F)
#define CUSHIM_BLAS_PARAMETERS(roles) (cublasHandle_t handle CUSHIM_FOR_ROLES(CUSHIM_DECLARE, roles))

#define CUSHIM_BLAS_INTEGER int
#define CUSHIM_ROUTINE(name, symbol, roles) CUSHIM_BLAS_V2(cublas##name, , CUSHIM_BLAS_PARAMETERS(roles))
#define CUSHIM_ADDED_ROUTINE(name, symbol, roles) cublasStatus_t cublas##name CUSHIM_BLAS_PARAMETERS(roles);
#define CUSHIM_UNSIZED_ROUTINE CUSHIM_ROUTINE
#define CUSHIM_EXTENSION(name, parameters, ...) cublasStatus_t cublas##name parameters;
#include <cushim/cublas_extensions.def>
#include <cushim/cublas_routines.def>
#undef CUSHIM_BLAS_INTEGER

#define CUSHIM_BLAS_INTEGER int64_t
#define CUSHIM_ROUTINE(name, symbol, roles) CUSHIM_BLAS_V2(cublas##name, _64, CUSHIM_BLAS_PARAMETERS(roles))
#define CUSHIM_ADDED_ROUTINE(name, symbol, roles) cublasStatus_t cublas##name##_64 CUSHIM_BLAS_PARAMETERS(roles);
#define CUSHIM_UNSIZED_ROUTINE(name, symbol, roles)
#define CUSHIM_EXTENSION(name, parameters, ...) cublasStatus_t cublas##name##_64 parameters;
#include <cushim/cublas_extensions.def>
#include <cushim/cublas_routines.def>
#undef CUSHIM_BLAS_INTEGER

/* Batches of small systems */

#define CUSHIM_GETRF(P, T)                                                                                             \
    cublasStatus_t cublas##P##getrfBatched(cublasHandle_t handle, int n, T *const a[], int lda, int *pivots,           \
                                           int *infos, int batches)
#define CUSHIM_GETRI(P, T)                                                                                             \
    cublasStatus_t cublas##P##getriBatched(cublasHandle_t handle, int n, const T *const a[], int lda,                  \
                                           const int *pivots, T *const c[], int ldc, int *infos, int batches)
#define CUSHIM_GETRS(P, T)                                                                                             \
    cublasStatus_t cublas##P##getrsBatched(cublasHandle_t handle, cublasOperation_t trans, int n, int right_sides,     \
                                           const T *const a[], int lda, const int *pivots, T *const b[], int ldb,      \
                                           int *info, int batches)

#define CUSHIM_BLAS_LACKS(name) CUSHIM_REFUSE_FUNCTION(cublasStatus_t, name)

#define CUSHIM_BLAS_EXTENSIONS(P, T, type)                                                                             \
    CUSHIM_GETRF(P, T);                                                                                                \
    CUSHIM_GETRI(P, T);                                                                                                \
    CUSHIM_GETRS(P, T);                                                                                                \
    CUSHIM_BLAS_LACKS(cublas##P##geqrfBatched)                                                                         \
    CUSHIM_BLAS_LACKS(cublas##P##gelsBatched)                                                                          \
    CUSHIM_BLAS_LACKS(cublas##P##matinvBatched)                                                                        \
    CUSHIM_BLAS_LACKS(cublas##P##syrkx)                                                                                \
    CUSHIM_BLAS_LACKS(cublas##P##tpttr)                                                                                \
    CUSHIM_BLAS_LACKS(cublas##P##trttp)

CUSHIM_BLAS_TYPES(CUSHIM_BLAS_EXTENSIONS)

CUSHIM_BLAS_LACKS(cublasAxpyEx)
CUSHIM_BLAS_LACKS(cublasNrm2Ex)
CUSHIM_BLAS_LACKS(cublasRotEx)
CUSHIM_BLAS_LACKS(cublasScalEx)
CUSHIM_BLAS_LACKS(cublasGemmGroupedBatchedEx)
CUSHIM_BLAS_LACKS(cublasLoggerConfigure)

#define CUSHIM_GEMM_START cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

#ifdef __cplusplus
}

/* Older code gives the compute type as an element type. */

static inline cublasComputeType_t cushim_compute_type(cudaDataType type)
{
    if (type == CUDA_R_64F || type == CUDA_C_64F)
        return CUBLAS_COMPUTE_64F;
    return type == CUDA_R_16F ? CUBLAS_COMPUTE_16F : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F;
}

static inline cublasStatus_t cublasGemmEx(CUSHIM_GEMM_START, const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, const void *b, cudaDataType b_type, int ldb, const void *beta,
                                          void *c, cudaDataType c_type, int ldc, cudaDataType compute,
                                          cublasGemmAlgo_t algorithm)
{
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                        cushim_compute_type(compute), algorithm);
}

static inline cublasStatus_t cublasGemmBatchedEx(CUSHIM_GEMM_START, const void *alpha, const void *const a[],
                                                 cudaDataType a_type, int lda, const void *const b[],
                                                 cudaDataType b_type, int ldb, const void *beta, void *const c[],
                                                 cudaDataType c_type, int ldc, int batches, cudaDataType compute,
                                                 cublasGemmAlgo_t algorithm)
{
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type,
                               ldc, batches, cushim_compute_type(compute), algorithm);
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(CUSHIM_GEMM_START, const void *alpha, const void *a,
                                                        cudaDataType a_type, int lda, long long stride_a, const void *b,
                                                        cudaDataType b_type, int ldb, long long stride_b,
                                                        const void *beta, void *c, cudaDataType c_type, int ldc,
                                                        long long stride_c, int batches, cudaDataType compute,
                                                        cublasGemmAlgo_t algorithm)
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, stride_a, b, b_type, ldb,
                                      stride_b, beta, c, c_type, ldc, stride_c, batches, cushim_compute_type(compute),
                                      algorithm);
}
#endif

#endif
