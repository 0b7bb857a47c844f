/* cublas_types.h: cuBLAS's statuses, modes and handle. */
#ifndef CUSHIM_CUBLAS_TYPES_H
#define CUSHIM_CUBLAS_TYPES_H

#include <library_types.h>

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

#define CUSHIM_BLAS_STATUSES(X)                                                                                        \
    X(CUBLAS_STATUS_SUCCESS, 0, "success")                                                                             \
    X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "there is no handle, or the host has no BLAS")                                 \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3, "out of memory")                                                                  \
    X(CUBLAS_STATUS_INVALID_VALUE, 7, "an argument is invalid")                                                        \
    X(CUBLAS_STATUS_ARCH_MISMATCH, 8, "the device lacks a feature")                                                    \
    X(CUBLAS_STATUS_MAPPING_ERROR, 11, "a copy failed")                                                                \
    X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the work could not run")                                                    \
    X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "internal error")                                                              \
    X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "these types or options are not supported")                                     \
    X(CUBLAS_STATUS_LICENSE_ERROR, 16, "licence error")

#define CUSHIM_BLAS_ENUMERATOR(name, value, ...) name = value,

typedef enum { CUSHIM_BLAS_STATUSES(CUSHIM_BLAS_ENUMERATOR) } cublasStatus_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2, CUBLAS_OP_CONJG } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
    CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
    CUBLAS_EMULATION_STRATEGY_DEFAULT,
    CUBLAS_EMULATION_STRATEGY_PERFORMANT,
    CUBLAS_EMULATION_STRATEGY_EAGER
} cublasEmulationStrategy_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

#define CUSHIM_GEMM_ALGORITHMS(suffix)                                                                                 \
    CUBLAS_GEMM_ALGO0##suffix, CUBLAS_GEMM_ALGO1##suffix, CUBLAS_GEMM_ALGO2##suffix, CUBLAS_GEMM_ALGO3##suffix,        \
        CUBLAS_GEMM_ALGO4##suffix, CUBLAS_GEMM_ALGO5##suffix, CUBLAS_GEMM_ALGO6##suffix, CUBLAS_GEMM_ALGO7##suffix,    \
        CUBLAS_GEMM_ALGO8##suffix, CUBLAS_GEMM_ALGO9##suffix, CUBLAS_GEMM_ALGO10##suffix, CUBLAS_GEMM_ALGO11##suffix,  \
        CUBLAS_GEMM_ALGO12##suffix, CUBLAS_GEMM_ALGO13##suffix, CUBLAS_GEMM_ALGO14##suffix, CUBLAS_GEMM_ALGO15##suffix

typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUSHIM_GEMM_ALGORITHMS(),
    CUBLAS_GEMM_ALGO16,
    CUBLAS_GEMM_ALGO17,
    CUBLAS_GEMM_ALGO18,
    CUBLAS_GEMM_ALGO19,
    CUBLAS_GEMM_ALGO20,
    CUBLAS_GEMM_ALGO21,
    CUBLAS_GEMM_ALGO22,
    CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUSHIM_GEMM_ALGORITHMS(_TENSOR_OP),
    CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

#endif
