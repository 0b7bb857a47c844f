/* lt.c: cuBLASLt's descriptors, and its matmul as a general product. There is one algorithm, with no workspace. */
#include "emu/core/os/report.h"
#include "emu/libs/blas/product.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* A bias or an auxiliary matrix has C's type unless it is given one. */
enum { TYPE_OF_RESULT = -1 };

struct cublasLtContext {
    char unused;
};

static cublasStatus_t initialize(void *object, size_t room, const void *model, size_t bytes)
{
    if (!object)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (room < bytes)
        return CUBLAS_STATUS_ALLOC_FAILED;
    memcpy(object, model, bytes);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t create(void *place, const void *model, size_t bytes)
{
    if (!place)
        return CUBLAS_STATUS_INVALID_VALUE;
    void *object = malloc(bytes);
    if (!object)
        return CUBLAS_STATUS_ALLOC_FAILED;
    memcpy(object, model, bytes);
    memcpy(place, &object, sizeof object);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    return create(handle, &(struct cublasLtContext){0}, sizeof **handle);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

size_t cublasLtGetVersion(void)
{
    return CUBLAS_VERSION;
}

const char *cublasLtGetStatusName(cublasStatus_t status)
{
    return cublasGetStatusName(status);
}

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return cublasGetStatusString(status);
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t bytes, cudaDataType type,
                                                 uint64_t rows, uint64_t columns, int64_t leading)
{
    cublasLtMatrixLayoutOpaque_t model = {
        .type = type, .rows = rows, .columns = columns, .leading = leading, .batches = 1};
    return initialize(layout, bytes, &model, sizeof model);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t leading)
{
    cublasLtMatrixLayoutOpaque_t model;
    cublasLtMatrixLayoutInit(&model, type, rows, columns, leading);
    return create(layout, &model, sizeof model);
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t matmul, size_t bytes, cublasComputeType_t compute,
                                               cudaDataType scale_type)
{
    cublasLtMatmulDescOpaque_t model = {.compute = compute,
                                        .scale_type = scale_type,
                                        .epilogue = CUBLASLT_EPILOGUE_DEFAULT,
                                        .bias_type = TYPE_OF_RESULT,
                                        .aux_type = TYPE_OF_RESULT};
    return initialize(matmul, bytes, &model, sizeof model);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *matmul, cublasComputeType_t compute,
                                        cudaDataType scale_type)
{
    cublasLtMatmulDescOpaque_t model;
    cublasLtMatmulDescInit(&model, compute, scale_type);
    return create(matmul, &model, sizeof model);
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference, size_t bytes)
{
    return initialize(preference, bytes, &(cublasLtMatmulPreferenceOpaque_t){0}, sizeof *preference);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference)
{
    return create(preference, &(cublasLtMatmulPreferenceOpaque_t){0}, sizeof **preference);
}

/* NVIDIA's header has more values than ours. */
static cublasStatus_t report_lacked(const char *what, unsigned number)
{
    cushim_report_error(NULL, "cushim lacks %s whose number is %u", what, number);
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

struct field {
    void *address;
    size_t bytes;
};

static cublasStatus_t set_field(struct field field, const void *value, size_t bytes)
{
    if (!field.address || !value || bytes != field.bytes)
        return CUBLAS_STATUS_INVALID_VALUE;
    memcpy(field.address, value, bytes);
    return CUBLAS_STATUS_SUCCESS;
}

/* With no room, it only asks for the size. */
static cublasStatus_t get_field(struct field field, void *value, size_t bytes, size_t *written)
{
    if (!field.address || (bytes ? !value || bytes != field.bytes : !written))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (bytes)
        memcpy(value, field.address, bytes);
    if (written)
        *written = field.bytes;
    return CUBLAS_STATUS_SUCCESS;
}

#define FIND_FIELD(name, number, Type, member)                                                                         \
    if (object && attribute == name)                                                                                   \
        return (struct field){&object->member, sizeof(Type)};

#define DESCRIPTOR(Name, Attribute, ATTRIBUTES)                                                                        \
    static struct field field_of_##Name(cublasLt##Name##_t object, Attribute attribute)                                \
    {                                                                                                                  \
        ATTRIBUTES(FIND_FIELD)                                                                                         \
        if (object)                                                                                                    \
            report_lacked("the attribute of cublasLt" #Name, attribute);                                               \
        return (struct field){NULL, 0};                                                                                \
    }                                                                                                                  \
    CUSHIM_LT_SET(Name, Attribute)                                                                                     \
    {                                                                                                                  \
        return set_field(field_of_##Name(object, attribute), value, bytes);                                            \
    }                                                                                                                  \
    CUSHIM_LT_GET(Name, Attribute)                                                                                     \
    {                                                                                                                  \
        return get_field(field_of_##Name(object, attribute), value, bytes, written);                                   \
    }                                                                                                                  \
    CUSHIM_LT_DESTROY(Name)                                                                                            \
    {                                                                                                                  \
        free(object);                                                                                                  \
        return CUBLAS_STATUS_SUCCESS;                                                                                  \
    }

CUSHIM_LT_DESCRIPTORS(DESCRIPTOR)

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *count)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!matmul || !a || !b || !c || !d || !preference || wanted <= 0 || !results || !count)
        return CUBLAS_STATUS_INVALID_VALUE;
    results[0] = (cublasLtMatmulHeuristicResult_t){.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
    *count = 1;
    return CUBLAS_STATUS_SUCCESS;
}

/* Returns false unless the layout has this shape after the operation. */
static bool lay_out(struct cushim_matrix *matrix, const void *data, cublasLtMatrixLayout_t layout,
                    cublasOperation_t operation, uint64_t rows, uint64_t columns)
{
    *matrix = cushim_matrix_of(data, layout->type, layout->leading, operation);
    matrix->stride = layout->stride;
    matrix->is_transposed ^= layout->order == CUBLASLT_ORDER_ROW;
    if (layout->order > CUBLASLT_ORDER_ROW)
        report_lacked("cuBLASLt's order of elements", layout->order);
    if (!cushim_blas_is_operation(operation) || layout->order > CUBLASLT_ORDER_ROW || (rows | columns) > INT32_MAX)
        return false;
    return operation == CUBLAS_OP_N ? layout->rows == rows && layout->columns == columns
                                    : layout->rows == columns && layout->columns == rows;
}

static bool is_epilogue(uint32_t value)
{
#define IS(name, number) || value == name
    return false CUSHIM_LT_EPILOGUES(IS);
}

static struct cushim_matrix side_matrix(const void *data, int32_t type, int64_t leading, int64_t stride,
                                        cudaDataType result)
{
    return (struct cushim_matrix){data, type == TYPE_OF_RESULT ? result : (cudaDataType)type, leading,
                                  .stride = stride};
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul, const void *alpha, const void *a,
                              cublasLtMatrixLayout_t a_layout, const void *b, cublasLtMatrixLayout_t b_layout,
                              const void *beta, const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                              size_t workspace_bytes, cudaStream_t stream)
{
    (void)algorithm, (void)workspace, (void)workspace_bytes;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!matmul || !a_layout || !b_layout || !d_layout || !d)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!is_epilogue(matmul->epilogue))
        return report_lacked("cuBLASLt's epilogue", matmul->epilogue);
    if (matmul->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
        return report_lacked("cuBLASLt's pointer mode", matmul->pointer_mode);
    uint64_t m = d_layout->rows, n = d_layout->columns;
    uint64_t k = matmul->transa == CUBLAS_OP_N ? a_layout->columns : a_layout->rows;
    cudaDataType result = (c_layout ? c_layout : d_layout)->type;
    struct cushim_product p = {
        .m = m,
        .n = n,
        .k = k,
        .batches = d_layout->batches,
        .scale_type = matmul->scale_type,
        .compute_type = matmul->compute,
        .epilogue = matmul->epilogue,
        .bias = side_matrix(matmul->bias, matmul->bias_type, 0, matmul->bias_stride,
                            result == CUDA_R_8I ? CUDA_R_32F : result),
        .aux = side_matrix(matmul->aux, matmul->aux_type, matmul->aux_leading, matmul->aux_stride, result),
        .a_scale = matmul->a_scale,
        .b_scale = matmul->b_scale,
        .c_scale = matmul->c_scale,
        .d_scale = matmul->d_scale,
        .largest = matmul->largest,
    };
    if (!lay_out(&p.a, a, a_layout, matmul->transa, m, k) || !lay_out(&p.b, b, b_layout, matmul->transb, k, n) ||
        !lay_out(&p.c, c, c_layout ? c_layout : d_layout, matmul->transc, m, n) ||
        !lay_out(&p.d, d, d_layout, CUBLAS_OP_N, m, n))
        return CUBLAS_STATUS_INVALID_VALUE;
    struct cushim_library_call call = {__func__, stream, .output = d};
    return cushim_product_submit(call, &p, (cublasPointerMode_t)matmul->pointer_mode, alpha, beta);
}
