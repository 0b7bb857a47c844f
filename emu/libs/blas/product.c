/* product.c: the general product. The host's gemm multiplies, in the narrowest of its types that holds the inputs,
 * which are widened if they must be. Scaling and the epilogue follow, and each result is rounded once. */
#include "emu/libs/blas/product.h"

#include <math.h>
#include <stdlib.h>

/* The bits of cublasLtEpilogue_t that have no name of their own. */
enum { BIAS_GRADIENT = 16, GELU_GRADIENT = 64, USES_AUX = 128 };

typedef void gemm_routine(const char *, const char *, const int *m, const int *n, const int *k, const void *alpha,
                          const void *a, const int *lda, const void *b, const int *ldb, const void *beta, void *c,
                          const int *ldc, size_t, size_t);

struct work {
    struct cushim_product product;
    cudaDataType wide;
    gemm_routine *gemm;
};

static bool is_complex(cudaDataType type)
{
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

static bool is_fp8(cudaDataType type)
{
    return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2;
}

cudaDataType cushim_product_scale_type(cublasComputeType_t compute, cudaDataType result)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return CUDA_R_16F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return is_complex(result) ? CUDA_C_64F : CUDA_R_64F;
    default:
        return is_complex(result) ? CUDA_C_32F : CUDA_R_32F;
    }
}

static struct cushim_matrix new_matrix(cudaDataType type, int rows, int columns)
{
    void *data = cushim_library_scratch((size_t)rows * columns, cushim_element_bytes(type));
    return (struct cushim_matrix){data, type, rows ? rows : 1, .is_on_host = true};
}

static bool suits_gemm(const struct cushim_matrix *matrix, cudaDataType wide)
{
    return matrix->type == wide && (matrix->is_transposed || !matrix->is_conjugated) && matrix->leading <= INT32_MAX;
}

static struct cushim_matrix widen(const struct cushim_matrix *matrix, cudaDataType wide, int rows, int columns)
{
    if (suits_gemm(matrix, wide))
        return *matrix;
    struct cushim_matrix copy = new_matrix(wide, rows, columns);
    for (int64_t column = 0; column < columns; column++)
        for (int row = 0; row < rows; row++)
            cushim_element_store(wide, (void *)copy.data, column * rows + row, cushim_matrix_get(matrix, row, column));
    return copy;
}

static const char *letter_for(const struct cushim_matrix *matrix)
{
    return matrix->is_conjugated ? "C" : matrix->is_transposed ? "T" : "N";
}

/* Returns A B, in memory for the caller to free. */
static struct cushim_matrix multiply(const struct work *work, const struct cushim_product *p)
{
    cushim_matrix_use(&p->a, p->m, p->k);
    cushim_matrix_use(&p->b, p->k, p->n);
    struct cushim_matrix a = widen(&p->a, work->wide, p->m, p->k), b = widen(&p->b, work->wide, p->k, p->n);
    struct cushim_matrix ab = new_matrix(work->wide, p->m, p->n);
    double complex one, zero = 0;
    cushim_element_store(work->wide, &one, 0, 1);
    work->gemm(letter_for(&a), letter_for(&b), &p->m, &p->n, &p->k, &one, a.data, &(int){a.leading}, b.data,
               &(int){b.leading}, &zero, (void *)ab.data, &(int){ab.leading}, 1, 1);
    if (a.data != p->a.data)
        free((void *)a.data);
    if (b.data != p->b.data)
        free((void *)b.data);
    return ab;
}

static struct cushim_matrix magnitudes_of(const struct cushim_matrix *matrix, cudaDataType wide, int rows, int columns)
{
    struct cushim_matrix copy = new_matrix(wide, rows, columns);
    for (int64_t column = 0; column < columns; column++)
        for (int row = 0; row < rows; row++)
            cushim_element_store(wide, (void *)copy.data, column * rows + row,
                                 cushim_magnitude(cushim_matrix_get(matrix, row, column)));
    return copy;
}

/* Returns |A| |B|, likewise. */
static struct cushim_matrix multiply_magnitudes(const struct work *work, struct cushim_product p)
{
    p.a = magnitudes_of(&p.a, work->wide, p.m, p.k);
    p.b = magnitudes_of(&p.b, work->wide, p.k, p.n);
    struct cushim_matrix terms = multiply(work, &p);
    free((void *)p.b.data);
    free((void *)p.a.data);
    return terms;
}

/* GELU by its tanh approximation, or the slope of that. */
static double gelu(double x, bool gives_slope)
{
    const double scale = M_2_SQRTPI * M_SQRT1_2, cubic = 0.044715;
    double t = tanh(scale * (x + cubic * x * x * x));
    return gives_slope ? (1 + t + x * (1 - t * t) * scale * (1 + 3 * cubic * x * x)) / 2 : x * (1 + t) / 2;
}

struct sum {
    double complex value;
    double terms;
};

static void add(struct sum *sum, double complex term)
{
    sum->value += term;
    sum->terms += cushim_magnitude(term);
}

/* No activation has a slope much over 1, so the sum's terms bound the error of what it becomes too. */
static double complex activate(const struct cushim_product *p, int row, int column, struct sum sum)
{
    double complex value = sum.value;
    if (p->epilogue & GELU_GRADIENT)
        return creal(value) * gelu(creal(cushim_matrix_get(&p->aux, row, column)), true);
    if (p->epilogue & USES_AUX)
        cushim_matrix_set_sum(&p->aux, row, column, value, sum.terms);
    if (p->epilogue & CUBLASLT_EPILOGUE_GELU)
        return gelu(creal(value), false);
    return (p->epilogue & CUBLASLT_EPILOGUE_RELU) && creal(value) < 0 ? 0 : value;
}

static void sum_rows(const struct cushim_matrix *sums, struct cushim_matrix terms, int rows, int columns)
{
    for (int row = 0; row < rows; row++) {
        struct sum sum = {0};
        for (int column = 0; column < columns; column++)
            add(&sum, cushim_matrix_get(&terms, row, column));
        cushim_matrix_set_sum(sums, row, 0, sum.value, sum.terms);
    }
}

static void write_bias_gradient(const struct cushim_product *p)
{
    struct cushim_matrix b_transposed = p->b;
    b_transposed.is_transposed = !p->b.is_transposed;
    if (p->epilogue & BIAS_GRADIENT)
        sum_rows(&p->bias, p->d, p->m, p->n);
    else if (p->epilogue & CUBLASLT_EPILOGUE_BGRADA)
        sum_rows(&p->bias, p->a, p->m, p->k);
    else if (p->epilogue & CUBLASLT_EPILOGUE_BGRADB)
        sum_rows(&p->bias, b_transposed, p->n, p->k);
}

static double scale_at(const float *scale)
{
    if (!scale)
        return 1;
    cushim_library_use(scale, sizeof *scale);
    return *scale;
}

/* As in the BLAS, what a zero multiplies is not read. Returns the largest magnitude in D. */
static double run_one(const struct work *work, const struct cushim_product *p)
{
    double complex alpha =
        cushim_blas_scalar_value(&p->alpha, p->scale_type) * scale_at(p->a_scale) * scale_at(p->b_scale);
    double complex beta = cushim_blas_scalar_value(&p->beta, p->scale_type) * scale_at(p->c_scale);
    double d_scale = is_fp8(p->d.type) ? scale_at(p->d_scale) : 1, largest = 0;
    struct cushim_matrix ab = alpha == 0 ? new_matrix(work->wide, p->m, p->n) : multiply(work, p);
    struct cushim_matrix terms = {0};
    if (alpha != 0 && cushim_library_needs_terms())
        terms = multiply_magnitudes(work, *p);
    for (int column = 0; column < p->n; column++)
        for (int row = 0; row < p->m; row++) {
            struct sum sum = {cushim_times(alpha, cushim_matrix_get(&ab, row, column)), 0};
            if (terms.data)
                sum.terms = cushim_magnitude(alpha) * creal(cushim_matrix_get(&terms, row, column));
            if (beta != 0)
                add(&sum, cushim_times(beta, cushim_matrix_get(&p->c, row, column)));
            if (p->epilogue & CUBLASLT_EPILOGUE_BIAS)
                add(&sum, cushim_matrix_get(&p->bias, row, 0));
            double complex value = activate(p, row, column, sum);
            if (fabs(creal(value)) > largest)
                largest = fabs(creal(value));
            cushim_matrix_set_sum(&p->d, row, column, value * d_scale, sum.terms * fabs(d_scale));
        }
    free((void *)terms.data);
    free((void *)ab.data);
    write_bias_gradient(p);
    return largest;
}

static void run(const void *data)
{
    const struct work *work = data;
    double largest = 0;
    for (int batch = 0; batch < work->product.batches; batch++) {
        struct cushim_product one = work->product;
        struct cushim_matrix *matrices[] = {&one.a, &one.b, &one.c, &one.d, &one.bias, &one.aux, NULL};
        for (struct cushim_matrix **each = matrices; *each; each++)
            **each = cushim_matrix_select(*each, batch);
        largest = fmax(largest, run_one(work, &one));
    }
    if (work->product.largest) {
        struct cushim_matrix answer = cushim_matrix_row(work->product.largest, CUDA_R_32F, 1, 1);
        cushim_matrix_set_sum(&answer, 0, 0, largest, largest);
    }
}

/* One factor may have the wider exponent, but not both. */
static bool has_supported_fp8_types(const struct cushim_product *p)
{
    cudaDataType c = p->c.type;
    bool has_halves = c == CUDA_R_16F || c == CUDA_R_16BF;
    return is_fp8(p->b.type) && (p->a.type == CUDA_R_8F_E4M3 || p->b.type == CUDA_R_8F_E4M3) &&
           p->scale_type == CUDA_R_32F &&
           (is_fp8(p->d.type) ? has_halves : p->d.type == c && (has_halves || c == CUDA_R_32F));
}

static bool has_supported_types(const struct cushim_product *p)
{
    cudaDataType in = p->a.type, out = p->d.type, scale = p->scale_type;
    if (is_fp8(in))
        return has_supported_fp8_types(p);
    if (p->b.type != in || p->c.type != out)
        return false;
    switch (in) {
    case CUDA_R_8I:
        return (out == CUDA_R_32I && scale == out) || ((out == CUDA_R_32F || out == in) && scale == CUDA_R_32F);
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return scale == CUDA_R_32F ? out == in || out == scale : in == CUDA_R_16F && out == in && scale == in;
    default:
        return in != CUDA_R_32I && cushim_element_bytes(in) && out == in && scale == in;
    }
}

static bool is_valid(const struct cushim_product *p)
{
    int uses_bias = CUBLASLT_EPILOGUE_BIAS | BIAS_GRADIENT | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB;
    if ((p->epilogue & uses_bias) && !(p->bias.data && cushim_element_bytes(p->bias.type)))
        return false;
    if ((p->epilogue & USES_AUX) &&
        !(p->aux.data && cushim_element_bytes(p->aux.type) && cushim_matrix_holds(&p->aux, p->m, p->n)))
        return false;
    return p->batches >= 0 && cushim_matrix_holds(&p->a, p->m, p->k) && cushim_matrix_holds(&p->b, p->k, p->n) &&
           cushim_matrix_holds(&p->c, p->m, p->n) && cushim_matrix_holds(&p->d, p->m, p->n);
}

cublasStatus_t cushim_product_submit(struct cushim_library_call call, struct cushim_product *product,
                                     cublasPointerMode_t mode, const void *alpha, const void *beta)
{
    static const char *const symbols[] = {
        [CUDA_R_32F] = "sgemm_", [CUDA_R_64F] = "dgemm_", [CUDA_C_32F] = "cgemm_", [CUDA_C_64F] = "zgemm_"};
    size_t bytes = cushim_element_bytes(product->scale_type);
    if (!is_valid(product) || !cushim_blas_scalar_take(&product->alpha, mode, alpha, bytes) ||
        !cushim_blas_scalar_take(&product->beta, mode, beta, bytes))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!has_supported_types(product))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    /* Sums of 8-bit products are exact in a double. */
    cudaDataType in = product->a.type;
    cudaDataType wide = in == CUDA_R_8I ? CUDA_R_64F : cushim_element_bytes(in) <= 2 ? CUDA_R_32F : in;
    struct work work = {*product, wide, (gemm_routine *)cushim_blas_find(symbols[wide])};
    call.is_coarse |= wide != in || product->compute_type >= CUBLAS_COMPUTE_32F_FAST_16F;
    return work.gemm ? cushim_blas_submit(call, run, &work, sizeof work) : CUBLAS_STATUS_NOT_INITIALIZED;
}
