/* transform.c: runs transforms with FFTW. All the input is first gathered into packed complex doubles, so one plan
 * serves every type and layout, and the output may overlap the input in any way. */
#include "config.h"

#include "emu/libs/fft/transform.h"
#include "emu/libs/host_library.h"

#include <complex.h>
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

struct side {
    char *data;
    struct cushim_fft_layout layout;
    int columns; /* the spectrum of real data keeps only the first half of each row */
    bool is_real, is_double;
};

struct transform {
    int sizes[CUSHIM_FFT_RANK], batches, direction;
    struct side in, out;
};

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

static size_t element_bytes(const struct side *side)
{
    return (side->is_double ? sizeof(double) : sizeof(float)) * (side->is_real ? 1 : 2);
}

/* Rows count through the planes and the batches. */
static char *row_start(const struct transform *t, const struct side *side, int64_t row)
{
    const struct cushim_fft_layout *layout = &side->layout;
    int64_t y = row % t->sizes[1], x = row / t->sizes[1] % t->sizes[0], batch = row / t->sizes[1] / t->sizes[0];
    int64_t index = batch * layout->distance + (x * layout->sizes[1] + y) * layout->sizes[2] * layout->stride;
    return side->data + index * element_bytes(side);
}

static void gather_row(const struct side *in, const void *from, double complex *row)
{
    for (int64_t z = 0, at = 0; z < in->columns; z++, at += in->layout.stride)
        if (in->is_real)
            row[z] = in->is_double ? ((const double *)from)[at] : ((const float *)from)[at];
        else
            row[z] = in->is_double ? ((const double complex *)from)[at] : ((const float complex *)from)[at];
}

/* An entry that stands for its conjugate too counts twice in the real part of the inverse, which is all that is kept.
 */
static void count_mirrored_entries(double complex *row, int length)
{
    for (int z = 1; z < length - z; z++)
        row[z] *= 2;
}

static void scatter_row(const struct side *out, void *to, const double complex *row)
{
    size_t bytes = element_bytes(out);
    for (int64_t z = 0, at = 0; z < out->columns; z++, at += out->layout.stride) {
        if (out->is_real && out->is_double)
            ((double *)to)[at] = creal(row[z]);
        else if (out->is_real)
            ((float *)to)[at] = (float)creal(row[z]);
        else if (out->is_double)
            ((double complex *)to)[at] = row[z];
        else
            ((float complex *)to)[at] = (float complex)row[z];
        cushim_library_wrote((char *)to + at * bytes, bytes);
    }
}

static void transform_in_place(const struct transform *t, double complex *values)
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

static void run(const void *data)
{
    const struct transform *t = data;
    int64_t rows = (int64_t)t->batches * t->sizes[0] * t->sizes[1], length = t->sizes[2];
    double complex *values = cushim_library_scratch(rows * length, sizeof *values);
    for (int64_t row = 0; row < rows; row++) {
        gather_row(&t->in, row_start(t, &t->in, row), values + row * length);
        if (t->out.is_real)
            count_mirrored_entries(values + row * length, length);
    }
    transform_in_place(t, values);
    for (int64_t row = 0; row < rows; row++)
        scatter_row(&t->out, row_start(t, &t->out, row), values + row * length);
    free(values);
}

static struct side describe(const struct cushim_fft_shape *shape, void *data, const struct cushim_fft_layout *layout,
                            bool is_real, bool is_in_place)
{
    const int *sizes = shape->sizes, half = sizes[2] / 2 + 1;
    bool is_half = !is_real && (shape->type & (REAL_INPUT | REAL_OUTPUT));
    struct side side = {data, *layout, is_half ? half : sizes[2], is_real, shape->type & DOUBLE_PRECISION};
    /* In place, a row of reals is padded to the length of its spectrum. */
    int64_t pitch = is_real && is_in_place ? 2LL * half : side.columns;
    if (!shape->has_layouts)
        side.layout = (struct cushim_fft_layout){{sizes[0], sizes[1], pitch}, 1, pitch * sizes[0] * sizes[1]};
    return side;
}

bool cushim_fft_submit(cudaStream_t stream, const struct cushim_fft_shape *shape, void *in, void *out, int direction)
{
    struct transform transform = {
        .sizes = {shape->sizes[0], shape->sizes[1], shape->sizes[2]},
        .batches = shape->batches,
        .direction = direction,
        .in = describe(shape, in, &shape->in, shape->type & REAL_INPUT, in == out),
        .out = describe(shape, out, &shape->out, shape->type & REAL_OUTPUT, in == out),
    };
    return cushim_library_submit(stream, run, &transform, sizeof transform);
}
