/* transform.c: runs transforms with FFTW. All the input is first gathered into packed complex doubles, so one plan
 * serves every type and layout, and the output may overlap the input in any way. */
#include "config.h"

#include "emu/libs/fft/transform.h"
#include "emu/libs/host_library.h"

#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

/* The bits of a cufftType. */
enum { REAL_INPUT = 0x2, REAL_OUTPUT = 0x4, DOUBLE_PRECISION = 0x40 };
enum { FFTW_ESTIMATE = 1 << 6 };

/* The lock guards these, and FFTW's planner. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    void *(*plan)(int rank, const int *sizes, int batches, double complex *in, const int *in_sizes, int in_stride,
                  int in_distance, double complex *out, const int *out_sizes, int out_stride, int out_distance,
                  int sign, unsigned flags);
    void (*execute)(void *plan);
    void (*destroy)(void *plan);
} fftw;

bool cushim_fft_load(void)
{
    static struct cushim_host_library library = {
        .file = CUSHIM_FFTW_FILE,
        .variable = "CUSHIM_FFTW",
        .need = "cuFFT needs FFTW 3 on the host (Debian: libfftw3-double3)",
    };
    pthread_mutex_lock(&lock);
    bool is_loaded = fftw.destroy || ((fftw.plan = cushim_host_library_find(&library, "fftw_plan_many_dft")) &&
                                      (fftw.execute = cushim_host_library_find(&library, "fftw_execute")) &&
                                      (fftw.destroy = cushim_host_library_find(&library, "fftw_destroy_plan")));
    pthread_mutex_unlock(&lock);
    return is_loaded;
}

static bool is_real(const struct cushim_fft_side *side)
{
    return side->type == CUDA_R_32F || side->type == CUDA_R_64F;
}

static bool is_double(const struct cushim_fft_side *side)
{
    return side->type == CUDA_R_64F || side->type == CUDA_C_64F;
}

size_t cushim_fft_element_bytes(const struct cushim_fft_side *side)
{
    return (is_double(side) ? sizeof(double) : sizeof(float)) * (is_real(side) ? 1 : 2);
}

/* Rows count through the planes and the batches. */
static char *row_start(const struct cushim_fft_side *side, int64_t row)
{
    int64_t index = 0;
    for (int axis = 1; axis < 4; row /= side->places.counts[axis++])
        index += row % side->places.counts[axis] * side->places.steps[axis];
    return side->data + index * cushim_fft_element_bytes(side);
}

static void gather_row(const struct cushim_fft_side *in, const void *from, double complex *row)
{
    for (int64_t z = 0, at = 0; z < in->places.counts[0]; z++, at += in->places.steps[0])
        if (is_real(in))
            row[z] = is_double(in) ? ((const double *)from)[at] : ((const float *)from)[at];
        else
            row[z] = is_double(in) ? ((const double complex *)from)[at] : ((const float complex *)from)[at];
}

/* An entry that stands for its conjugate too counts twice in the real part of the inverse, which is all that is kept.
 */
static void count_mirrored_entries(double complex *row, int length)
{
    for (int z = 1; z < length - z; z++)
        row[z] *= 2;
}

static void scatter_row(const struct cushim_fft_side *out, void *to, const double complex *row, double terms)
{
    size_t bytes = cushim_fft_element_bytes(out);
    for (int64_t z = 0, at = 0; z < out->places.counts[0]; z++, at += out->places.steps[0]) {
        if (out->type == CUDA_R_64F)
            ((double *)to)[at] = creal(row[z]);
        else if (out->type == CUDA_R_32F)
            ((float *)to)[at] = (float)creal(row[z]);
        else if (out->type == CUDA_C_64F)
            ((double complex *)to)[at] = row[z];
        else
            ((float complex *)to)[at] = (float complex)row[z];
        cushim_library_summed((char *)to + at * bytes, bytes, out->type, terms);
    }
}

/* Every input is a term of every output, but their errors add up like noise: as the norm, not as the sum. A small share
 * of the sum allows for the echoes of a pure tone in a long transform. */
static double terms_of(const double complex *inputs, int64_t count)
{
    const double echo = 0x1p-8;
    double norm = 0, sum = 0;
    for (int64_t i = 0; i < count; i++) {
        double size = cabs(inputs[i]);
        norm = hypot(norm, size);
        sum += size;
    }
    return fmax(norm, echo * sum);
}

static void transform_in_place(const struct cushim_fft_transform *t, double complex *values)
{
    int points = t->sizes[0] * t->sizes[1] * t->sizes[2];
    pthread_mutex_lock(&lock);
    void *plan = fftw.plan(CUSHIM_FFT_RANK, t->sizes, t->batches, values, NULL, 1, points, values, NULL, 1, points,
                           t->direction, FFTW_ESTIMATE);
    pthread_mutex_unlock(&lock);
    fftw.execute(plan);
    pthread_mutex_lock(&lock);
    fftw.destroy(plan);
    pthread_mutex_unlock(&lock);
}

static void use(const struct cushim_fft_side *side)
{
    long long last = 0;
    for (int axis = 0; axis < 4; axis++)
        last += (side->places.counts[axis] - 1) * side->places.steps[axis];
    cushim_library_use(side->data, (size_t)(last + 1) * cushim_fft_element_bytes(side));
}

void cushim_fft_run(const void *data)
{
    const struct cushim_fft_transform *t = data;
    use(&t->in);
    use(&t->out);
    int64_t rows = (int64_t)t->batches * t->sizes[0] * t->sizes[1], length = t->sizes[2];
    double complex *values = cushim_library_scratch(rows * length, sizeof *values);
    for (int64_t row = 0; row < rows; row++) {
        gather_row(&t->in, row_start(&t->in, row), values + row * length);
        if (is_real(&t->out))
            count_mirrored_entries(values + row * length, length);
    }
    int64_t rows_in_batch = (int64_t)t->sizes[0] * t->sizes[1], points = rows_in_batch * length;
    double *terms = cushim_library_scratch(t->batches, sizeof *terms);
    for (int batch = 0; cushim_library_needs_terms() && batch < t->batches; batch++)
        terms[batch] = terms_of(values + batch * points, points);
    transform_in_place(t, values);
    for (int64_t row = 0; row < rows; row++)
        scatter_row(&t->out, row_start(&t->out, row), values + row * length, terms[row / rows_in_batch]);
    free(terms);
    free(values);
}

static struct cushim_fft_side describe(const struct cushim_fft_shape *shape, void *data,
                                       struct cushim_fft_layout layout, bool has_reals, bool is_in_place)
{
    static const cudaDataType types[2][2] = {{CUDA_C_32F, CUDA_R_32F}, {CUDA_C_64F, CUDA_R_64F}};
    const int *sizes = shape->sizes, half = sizes[2] / 2 + 1;
    int columns = !has_reals && (shape->type & (REAL_INPUT | REAL_OUTPUT)) ? half : sizes[2];
    /* In place, a row of reals is padded to the length of its spectrum. */
    int64_t pitch = has_reals && is_in_place ? 2LL * half : columns;
    if (!shape->has_layouts)
        layout = (struct cushim_fft_layout){{sizes[0], sizes[1], pitch}, 1, pitch * sizes[0] * sizes[1]};
    int64_t row_step = layout.sizes[2] * layout.stride;
    struct cushim_fft_places places = {{columns, sizes[1], sizes[0], shape->batches},
                                       {layout.stride, row_step, layout.sizes[1] * row_step, layout.distance}};
    return (struct cushim_fft_side){data, types[(shape->type & DOUBLE_PRECISION) != 0][has_reals], places};
}

struct cushim_fft_transform cushim_fft_describe(const struct cushim_fft_shape *shape, void *in, void *out,
                                                int direction)
{
    return (struct cushim_fft_transform){
        .sizes = {shape->sizes[0], shape->sizes[1], shape->sizes[2]},
        .batches = shape->batches,
        .direction = direction,
        .in = describe(shape, in, shape->in, shape->type & REAL_INPUT, in == out),
        .out = describe(shape, out, shape->out, shape->type & REAL_OUTPUT, in == out),
    };
}
