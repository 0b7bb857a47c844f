/* lu.c: batched LU factorisation, and solving and inverting with its factors. The matrices are small, and the
 * pivots are optional, which LAPACK's are not; so this is plain elimination. */
#include "emu/libs/blas/matrix.h"

#include <stdlib.h>

struct systems {
    int n, right_sides, batches;
    struct cushim_matrix a, b;
    int *pivots; /* n for each matrix, counting from 1; null for no pivoting */
    int *infos;
};

static int *pivots_of(const struct systems *s, int batch)
{
    if (!s->pivots)
        return NULL;
    int *pivots = s->pivots + (size_t)batch * s->n;
    cushim_library_use(pivots, s->n * sizeof *pivots);
    return pivots;
}

static void answer(int *place, int value)
{
    cushim_library_use(place, sizeof *place);
    *place = value;
    cushim_library_wrote(place, sizeof *place, CUDA_R_32I);
}

static double size_at(const struct cushim_matrix *a, int row, int column)
{
    return cushim_magnitude(cushim_matrix_get(a, row, column));
}

static void report_terms(const struct cushim_matrix *a, int row, int column, double terms)
{
    cushim_matrix_set_sum(a, row, column, cushim_matrix_get(a, row, column), terms);
}

static int largest_in_column(const struct cushim_matrix *a, int n, int column)
{
    int best = column;
    for (int row = column + 1; row < n; row++)
        if (size_at(a, row, column) > size_at(a, best, column))
            best = row;
    return best;
}

static void swap_rows(const struct cushim_matrix *a, int columns, int first, int second)
{
    for (int column = 0; first != second && column < columns; column++) {
        double complex kept = cushim_matrix_get(a, first, column);
        cushim_matrix_set(a, first, column, cushim_matrix_get(a, second, column));
        cushim_matrix_set(a, second, column, kept);
    }
}

static void eliminate_below(const struct cushim_matrix *a, int n, int step)
{
    for (int row = step + 1; row < n; row++) {
        double complex factor = cushim_matrix_get(a, row, step) / cushim_matrix_get(a, step, step);
        cushim_matrix_set(a, row, step, factor);
        for (int column = step + 1; column < n; column++)
            cushim_matrix_set(a, row, column,
                              cushim_matrix_get(a, row, column) - factor * cushim_matrix_get(a, step, column));
    }
}

/* Counts from 1, and is 0 if there is none. */
static int first_zero_pivot(const struct cushim_matrix *a, int n)
{
    for (int step = 0; step < n; step++)
        if (cushim_matrix_get(a, step, step) == 0)
            return step + 1;
    return 0;
}

/* An element's terms are its place in |L| |U|, which for one of L is divided by the pivot. */
static void report_factors(const struct cushim_matrix *a, int n)
{
    for (int column = 0; column < n; column++)
        for (int row = 0; row < n; row++) {
            double terms = 0;
            for (int step = 0; step <= row && step <= column; step++)
                terms += (step == row ? 1 : size_at(a, row, step)) * size_at(a, step, column);
            report_terms(a, row, column, row > column ? terms / size_at(a, column, column) : terms);
        }
}

static void factorize(const void *data)
{
    const struct systems *s = data;
    for (int batch = 0; batch < s->batches; batch++) {
        struct cushim_matrix a = cushim_matrix_select(&s->a, batch);
        int *pivots = pivots_of(s, batch);
        for (int step = 0; step < s->n; step++) {
            if (pivots) {
                answer(&pivots[step], largest_in_column(&a, s->n, step) + 1);
                swap_rows(&a, s->n, step, pivots[step] - 1);
            }
            if (cushim_matrix_get(&a, step, step) != 0)
                eliminate_below(&a, s->n, step);
        }
        if (cushim_library_needs_terms())
            report_factors(&a, s->n);
        if (s->infos)
            answer(&s->infos[batch], first_zero_pivot(&a, s->n));
    }
}

/* Solves with one triangle of `a`. L, whose diagonal is ones, is the lower one unless `a` is transposed. */
static void substitute(const struct systems *s, const struct cushim_matrix *a, const struct cushim_matrix *b,
                       bool is_lower)
{
    for (int column = 0; column < s->right_sides; column++)
        for (int step = 0; step < s->n; step++) {
            int row = is_lower ? step : s->n - 1 - step;
            double complex value = cushim_matrix_get(b, row, column);
            for (int known = is_lower ? 0 : row + 1; known < (is_lower ? row : s->n); known++)
                value -= cushim_matrix_get(a, row, known) * cushim_matrix_get(b, known, column);
            if (is_lower == a->is_transposed)
                value /= cushim_matrix_get(a, row, row);
            cushim_matrix_set(b, row, column, value);
        }
}

/* Multiplies by the magnitudes in one triangle, in place. */
static void weigh(const struct cushim_matrix *a, int n, double *terms, bool is_lower)
{
    for (int step = 0; step < n; step++) {
        int row = is_lower ? n - 1 - step : step;
        if (is_lower == a->is_transposed)
            terms[row] *= size_at(a, row, row);
        for (int other = is_lower ? 0 : row + 1; other < (is_lower ? row : n); other++)
            terms[row] += size_at(a, row, other) * terms[other];
    }
}

/* An unknown's terms are those of its own equation, |L| |U| |x|, over its pivot. */
static void report_solution(const struct systems *s, const struct cushim_matrix *a, const struct cushim_matrix *b,
                            const int *pivots)
{
    /* The row of `b` in which each step's unknown has ended. */
    int *rows = cushim_library_scratch(s->n, sizeof *rows);
    for (int step = 0; step < s->n; step++)
        rows[step] = step;
    for (int step = 0; pivots && a->is_transposed && step < s->n; step++) {
        int other = pivots[step] >= 1 && pivots[step] <= s->n ? pivots[step] - 1 : step, kept = rows[step];
        rows[step] = rows[other];
        rows[other] = kept;
    }
    double *terms = cushim_library_scratch(s->n, sizeof *terms);
    for (int column = 0; column < s->right_sides; column++) {
        for (int step = 0; step < s->n; step++)
            terms[step] = size_at(b, rows[step], column);
        weigh(a, s->n, terms, false);
        weigh(a, s->n, terms, true);
        for (int step = 0; step < s->n; step++)
            report_terms(b, rows[step], column, terms[step] / size_at(a, step, step));
    }
    free(terms);
    free(rows);
}

static void solve_one(const struct systems *s, int batch)
{
    struct cushim_matrix a = cushim_matrix_select(&s->a, batch), b = cushim_matrix_select(&s->b, batch);
    const int *pivots = pivots_of(s, batch);
    for (int step = 0; pivots && !a.is_transposed && step < s->n; step++)
        swap_rows(&b, s->right_sides, step, pivots[step] - 1);
    substitute(s, &a, &b, true);
    substitute(s, &a, &b, false);
    for (int step = s->n - 1; pivots && a.is_transposed && step >= 0; step--)
        swap_rows(&b, s->right_sides, step, pivots[step] - 1);
    if (cushim_library_needs_terms())
        report_solution(s, &a, &b, pivots);
}

static void solve(const void *data)
{
    const struct systems *s = data;
    for (int batch = 0; batch < s->batches; batch++)
        solve_one(s, batch);
}

static void invert(const void *data)
{
    const struct systems *s = data;
    for (int batch = 0; batch < s->batches; batch++) {
        struct cushim_matrix a = cushim_matrix_select(&s->a, batch), inverse = cushim_matrix_select(&s->b, batch);
        for (int column = 0; column < s->n; column++)
            for (int row = 0; row < s->n; row++)
                cushim_matrix_set(&inverse, row, column, row == column);
        solve_one(s, batch);
        if (s->infos)
            answer(&s->infos[batch], first_zero_pivot(&a, s->n));
    }
}

static cublasStatus_t submit(const char *name, cublasHandle_t handle, cushim_library_work *work, struct systems s)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (s.batches < 0 || !cushim_matrix_holds(&s.a, s.n, s.n) || !cushim_matrix_holds(&s.b, s.n, s.right_sides))
        return CUBLAS_STATUS_INVALID_VALUE;
    s.a.is_table = s.b.is_table = true;
    return cushim_blas_submit(cushim_blas_call(handle, name, s.b.data), work, &s, sizeof s);
}

/* As in LAPACK: minus the place of the first invalid argument, after the handle. */
static int check_getrs(cublasOperation_t trans, int n, int right_sides, int lda, int ldb)
{
    if (!cushim_blas_is_operation(trans))
        return -1;
    if (n < 0 || right_sides < 0)
        return n < 0 ? -2 : -3;
    return !cushim_blas_holds(lda, n) ? -5 : !cushim_blas_holds(ldb, n) ? -8 : 0;
}

#define DEFINE(P, T, type)                                                                                             \
    CUSHIM_GETRF(P, T)                                                                                                 \
    {                                                                                                                  \
        struct cushim_matrix matrices = cushim_matrix_of(a, type, lda, CUBLAS_OP_N);                                   \
        return submit(__func__, handle, factorize,                                                                     \
                      (struct systems){n, n, batches, matrices, matrices, pivots, infos});                             \
    }                                                                                                                  \
    CUSHIM_GETRI(P, T)                                                                                                 \
    {                                                                                                                  \
        return submit(__func__, handle, invert,                                                                        \
                      (struct systems){n, n, batches, cushim_matrix_of(a, type, lda, CUBLAS_OP_N),                     \
                                       cushim_matrix_of(c, type, ldc, CUBLAS_OP_N), (int *)pivots, infos});            \
    }                                                                                                                  \
    CUSHIM_GETRS(P, T)                                                                                                 \
    {                                                                                                                  \
        if (!info || (*info = check_getrs(trans, n, right_sides, lda, ldb)))                                           \
            return CUBLAS_STATUS_INVALID_VALUE;                                                                        \
        return submit(__func__, handle, solve,                                                                         \
                      (struct systems){n, right_sides, batches, cushim_matrix_of(a, type, lda, trans),                 \
                                       cushim_matrix_of(b, type, ldb, CUBLAS_OP_N), (int *)pivots, NULL});             \
    }

CUSHIM_BLAS_TYPES(DEFINE)
