/* cublasLt.h: cuBLASLt's descriptors and matmul. An attribute or an epilogue that cushim lacks is not declared. */
#ifndef CUSHIM_CUBLASLT_H
#define CUSHIM_CUBLASLT_H

#include <cublas_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* X(attribute, number, type, field) */

#define CUSHIM_LT_LAYOUT_ATTRIBUTES(X)                                                                                 \
    X(CUBLASLT_MATRIX_LAYOUT_TYPE, 0, uint32_t, type)                                                                  \
    X(CUBLASLT_MATRIX_LAYOUT_ORDER, 1, uint32_t, order)                                                                \
    X(CUBLASLT_MATRIX_LAYOUT_ROWS, 2, uint64_t, rows)                                                                  \
    X(CUBLASLT_MATRIX_LAYOUT_COLS, 3, uint64_t, columns)                                                               \
    X(CUBLASLT_MATRIX_LAYOUT_LD, 4, int64_t, leading)                                                                  \
    X(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 5, int32_t, batches)                                                         \
    X(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, 6, int64_t, stride)

#define CUSHIM_LT_MATMUL_ATTRIBUTES(X)                                                                                 \
    X(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, 0, int32_t, compute)                                                          \
    X(CUBLASLT_MATMUL_DESC_SCALE_TYPE, 1, int32_t, scale_type)                                                         \
    X(CUBLASLT_MATMUL_DESC_POINTER_MODE, 2, uint32_t, pointer_mode)                                                    \
    X(CUBLASLT_MATMUL_DESC_TRANSA, 3, int32_t, transa)                                                                 \
    X(CUBLASLT_MATMUL_DESC_TRANSB, 4, int32_t, transb)                                                                 \
    X(CUBLASLT_MATMUL_DESC_TRANSC, 5, int32_t, transc)                                                                 \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE, 7, uint32_t, epilogue)                                                            \
    X(CUBLASLT_MATMUL_DESC_BIAS_POINTER, 8, void *, bias)                                                              \
    X(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, 10, int64_t, bias_stride)                                                \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, 11, void *, aux)                                                      \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, 12, int64_t, aux_leading)                                                  \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, 13, int64_t, aux_stride)                                         \
    X(CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, 15, int32_t, multiprocessors)                                              \
    X(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, 17, const float *, a_scale)                                                \
    X(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, 18, const float *, b_scale)                                                \
    X(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, 19, const float *, c_scale)                                                \
    X(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, 20, const float *, d_scale)                                                \
    X(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, 21, float *, largest)                                                       \
    X(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, 22, int32_t, aux_type)                                              \
    X(CUBLASLT_MATMUL_DESC_FAST_ACCUM, 25, int8_t, fast_accumulation)                                                  \
    X(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, 26, int32_t, bias_type)

#define CUSHIM_LT_PREFERENCE_ATTRIBUTES(X)                                                                             \
    X(CUBLASLT_MATMUL_PREF_SEARCH_MODE, 0, uint32_t, search_mode)                                                      \
    X(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, 1, uint64_t, workspace_bytes)                                          \
    X(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, 3, uint32_t, reduction_schemes)                                      \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, 5, uint32_t, a_alignment)                                            \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, 6, uint32_t, b_alignment)                                            \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, 7, uint32_t, c_alignment)                                            \
    X(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, 8, uint32_t, d_alignment)                                            \
    X(CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, 9, float, waves)                                                           \
    X(CUBLASLT_MATMUL_PREF_IMPL_MASK, 12, uint64_t, implementations)

#define CUSHIM_LT_EPILOGUES(X)                                                                                         \
    X(CUBLASLT_EPILOGUE_DEFAULT, 1)                                                                                    \
    X(CUBLASLT_EPILOGUE_RELU, 2)                                                                                       \
    X(CUBLASLT_EPILOGUE_BIAS, 4)                                                                                       \
    X(CUBLASLT_EPILOGUE_RELU_BIAS, 6)                                                                                  \
    X(CUBLASLT_EPILOGUE_GELU, 32)                                                                                      \
    X(CUBLASLT_EPILOGUE_GELU_BIAS, 36)                                                                                 \
    X(CUBLASLT_EPILOGUE_GELU_AUX, 160)                                                                                 \
    X(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, 164)                                                                            \
    X(CUBLASLT_EPILOGUE_DGELU, 192)                                                                                    \
    X(CUBLASLT_EPILOGUE_DGELU_BGRAD, 208)                                                                              \
    X(CUBLASLT_EPILOGUE_BGRADA, 256)                                                                                   \
    X(CUBLASLT_EPILOGUE_BGRADB, 512)

#define CUSHIM_LT_EPILOGUE(name, value) name = value,

typedef enum { CUSHIM_LT_EPILOGUES(CUSHIM_LT_EPILOGUE) } cublasLtEpilogue_t;
typedef enum { CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW } cublasLtOrder_t;
typedef enum { CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE } cublasLtPointerMode_t;

typedef struct cublasLtContext *cublasLtHandle_t;

#define CUSHIM_LT_FIELD(name, number, Type, member) Type member;

/* Programs may hold descriptors themselves, so each has the size of NVIDIA's. */
#define CUSHIM_LT_OPAQUE(Name, ATTRIBUTES, words)                                                                      \
    typedef struct {                                                                                                   \
        __extension__ union {                                                                                          \
            __extension__ struct {                                                                                     \
                ATTRIBUTES(CUSHIM_LT_FIELD)                                                                            \
            };                                                                                                         \
            uint64_t data[words];                                                                                      \
        };                                                                                                             \
    } cublasLt##Name##Opaque_t, *cublasLt##Name##_t;

CUSHIM_LT_OPAQUE(MatrixLayout, CUSHIM_LT_LAYOUT_ATTRIBUTES, 8)
CUSHIM_LT_OPAQUE(MatmulDesc, CUSHIM_LT_MATMUL_ATTRIBUTES, 32)
CUSHIM_LT_OPAQUE(MatmulPreference, CUSHIM_LT_PREFERENCE_ATTRIBUTES, 8)

typedef struct {
    uint64_t data[8];
} cublasLtMatmulAlgo_t;

typedef struct {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    cublasStatus_t state;
    float wavesCount;
    int reserved[4];
} cublasLtMatmulHeuristicResult_t;

#define CUSHIM_LT_DESCRIPTORS(X)                                                                                       \
    X(MatrixLayout, cublasLtMatrixLayoutAttribute_t, CUSHIM_LT_LAYOUT_ATTRIBUTES)                                      \
    X(MatmulDesc, cublasLtMatmulDescAttributes_t, CUSHIM_LT_MATMUL_ATTRIBUTES)                                         \
    X(MatmulPreference, cublasLtMatmulPreferenceAttributes_t, CUSHIM_LT_PREFERENCE_ATTRIBUTES)

#define CUSHIM_LT_SET(Name, Attribute)                                                                                 \
    cublasStatus_t cublasLt##Name##SetAttribute(cublasLt##Name##_t object, Attribute attribute, const void *value,     \
                                                size_t bytes)
#define CUSHIM_LT_GET(Name, Attribute)                                                                                 \
    cublasStatus_t cublasLt##Name##GetAttribute(cublasLt##Name##_t object, Attribute attribute, void *value,           \
                                                size_t bytes, size_t *written)
#define CUSHIM_LT_DESTROY(Name) cublasStatus_t cublasLt##Name##Destroy(cublasLt##Name##_t object)

#define CUSHIM_LT_DECLARE(Name, Attribute, ATTRIBUTES)                                                                 \
    typedef enum { ATTRIBUTES(CUSHIM_BLAS_ENUMERATOR) } Attribute;                                                     \
    CUSHIM_LT_SET(Name, Attribute);                                                                                    \
    CUSHIM_LT_GET(Name, Attribute);                                                                                    \
    CUSHIM_LT_DESTROY(Name);

CUSHIM_LT_DESCRIPTORS(CUSHIM_LT_DECLARE)

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle);
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle);
size_t cublasLtGetVersion(void);
size_t cublasLtGetCudartVersion(void);
cublasStatus_t cublasLtGetProperty(libraryPropertyType part, int *value);
const char *cublasLtGetStatusName(cublasStatus_t status);
const char *cublasLtGetStatusString(cublasStatus_t status);
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t leading);
cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *matmul, cublasComputeType_t compute,
                                        cudaDataType scale_type);
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference);
cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t bytes, cudaDataType type,
                                                 uint64_t rows, uint64_t columns, int64_t leading);
cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t matmul, size_t bytes, cublasComputeType_t compute,
                                               cudaDataType scale_type);
cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference, size_t bytes);
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *count);
cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void *alpha, const void *a,
                              cublasLtMatrixLayout_t a_layout, const void *b, cublasLtMatrixLayout_t b_layout,
                              const void *beta, const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                              size_t workspace_bytes, cudaStream_t stream);

#define CUSHIM_LT_INIT(Name, parameters, ...)                                                                          \
    static __inline__ cublasStatus_t cublasLt##Name##Init parameters                                                   \
    {                                                                                                                  \
        return cublasLt##Name##Init_internal(object, __VA_ARGS__);                                                     \
    }

CUSHIM_LT_INIT(MatrixLayout,
               (cublasLtMatrixLayout_t object, cudaDataType type, uint64_t m, uint64_t n, int64_t leading),
               sizeof *object, type, m, n, leading)
CUSHIM_LT_INIT(MatmulDesc, (cublasLtMatmulDesc_t object, cublasComputeType_t compute, cudaDataType scale_type),
               sizeof *object, compute, scale_type)
CUSHIM_LT_INIT(MatmulPreference, (cublasLtMatmulPreference_t object), sizeof *object)

CUSHIM_BLAS_LACKS(cublasLtMatrixTransform)
CUSHIM_BLAS_LACKS(cublasLtMatmulAlgoInit)
CUSHIM_BLAS_LACKS(cublasLtMatmulAlgoGetIds)
CUSHIM_BLAS_LACKS(cublasLtMatmulAlgoCheck)

#ifdef __cplusplus
}
#endif

#endif
