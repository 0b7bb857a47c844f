/* matrix.c: reads and writes elements of every type that cuBLAS's calls take. */
#include "emu/libs/blas/matrix.h"

#include <cushim/math_library.h>
#include <math.h>

size_t cushim_element_bytes(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I:
    case CUDA_R_8F_E4M3:
    case CUDA_R_8F_E5M2:
        return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
        return 4;
    case CUDA_R_64F:
    case CUDA_C_32F:
        return 8;
    case CUDA_C_64F:
        return 16;
    default:
        return 0;
    }
}

double complex cushim_element_load(cudaDataType type, const void *elements, int64_t index)
{
    switch (type) {
    case CUDA_R_8I:
        return ((const int8_t *)elements)[index];
    case CUDA_R_8F_E4M3:
        return cushim_e4m3_to_f32(((const uint8_t *)elements)[index]);
    case CUDA_R_8F_E5M2:
        return cushim_e5m2_to_f32(((const uint8_t *)elements)[index]);
    case CUDA_R_16F:
        return cushim_f16_to_f32(((const uint16_t *)elements)[index]);
    case CUDA_R_16BF:
        return cushim_bf16_to_f32(((const uint16_t *)elements)[index]);
    case CUDA_R_32I:
        return ((const int32_t *)elements)[index];
    case CUDA_R_32F:
        return ((const float *)elements)[index];
    case CUDA_R_64F:
        return ((const double *)elements)[index];
    case CUDA_C_32F:
        return ((const float complex *)elements)[index];
    default:
        return ((const double complex *)elements)[index];
    }
}

void cushim_element_store(cudaDataType type, void *elements, int64_t index, double complex value)
{
    switch (type) {
    case CUDA_R_8I:
        ((int8_t *)elements)[index] = (int8_t)fmin(fmax(rint(creal(value)), INT8_MIN), INT8_MAX);
        break;
    case CUDA_R_8F_E4M3:
        ((uint8_t *)elements)[index] = cushim_f64_to_e4m3(creal(value), true);
        break;
    case CUDA_R_8F_E5M2:
        ((uint8_t *)elements)[index] = cushim_f64_to_e5m2(creal(value), true);
        break;
    case CUDA_R_16F:
        ((uint16_t *)elements)[index] = cushim_f32_to_f16((float)creal(value), CUSHIM_ROUND_NEAREST);
        break;
    case CUDA_R_16BF:
        ((uint16_t *)elements)[index] = cushim_f32_to_bf16((float)creal(value), CUSHIM_ROUND_NEAREST);
        break;
    case CUDA_R_32I:
        ((int32_t *)elements)[index] = cushim_f64_to_s32(creal(value), CUSHIM_ROUND_NEAREST);
        break;
    case CUDA_R_32F:
        ((float *)elements)[index] = (float)creal(value);
        break;
    case CUDA_R_64F:
        ((double *)elements)[index] = creal(value);
        break;
    case CUDA_C_32F:
        ((float complex *)elements)[index] = (float complex)value;
        break;
    default:
        ((double complex *)elements)[index] = value;
    }
}

struct cushim_matrix cushim_matrix_select(const struct cushim_matrix *matrix, int batch)
{
    struct cushim_matrix one = *matrix;
    ptrdiff_t offset = batch * matrix->stride * (ptrdiff_t)cushim_element_bytes(matrix->type);
    if (matrix->data && matrix->is_table)
        cushim_library_use((const void *const *)matrix->data + batch, sizeof(void *));
    if (matrix->data)
        one.data = matrix->is_table ? ((const void *const *)matrix->data)[batch] : (const char *)matrix->data + offset;
    one.is_table = false;
    return one;
}

static char *element_of(const struct cushim_matrix *matrix, int64_t row, int64_t column)
{
    int64_t index = matrix->is_transposed ? row * matrix->leading + column : column * matrix->leading + row;
    char *element = (char *)matrix->data + index * (ptrdiff_t)cushim_element_bytes(matrix->type);
    if (!matrix->is_on_host)
        cushim_library_use(element, 1);
    return element;
}

void cushim_matrix_use(const struct cushim_matrix *matrix, int64_t rows, int64_t columns)
{
    if (rows <= 0 || columns <= 0)
        return;
    element_of(matrix, 0, 0);
    element_of(matrix, rows - 1, columns - 1);
}

double complex cushim_matrix_get(const struct cushim_matrix *matrix, int64_t row, int64_t column)
{
    double complex value = cushim_element_load(matrix->type, element_of(matrix, row, column), 0);
    return matrix->is_conjugated ? conj(value) : value;
}

void cushim_matrix_set_sum(const struct cushim_matrix *matrix, int64_t row, int64_t column, double complex value,
                           double terms)
{
    char *element = element_of(matrix, row, column);
    cushim_element_store(matrix->type, element, 0, value);
    cushim_library_summed(element, cushim_element_bytes(matrix->type), matrix->type, terms);
}

void cushim_matrix_set(const struct cushim_matrix *matrix, int64_t row, int64_t column, double complex value)
{
    cushim_matrix_set_sum(matrix, row, column, value, 0);
}
