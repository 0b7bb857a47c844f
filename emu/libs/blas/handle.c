/* handle.c: cuBLAS's handle and its modes, its statuses, and its copies of vectors and matrices. */
#include "config.h"

#include "emu/core/os/report.h"
#include "emu/libs/blas/handle.h"
#include "emu/libs/host_library.h"

#include <stdlib.h>
#include <string.h>

struct cushim_host_library cushim_host_blas = {
    .file = CUSHIM_BLAS_FILE,
    .variable = "CUSHIM_BLAS",
    .need = "cuBLAS needs a BLAS on the host (Debian: libopenblas0)",
};

void *cushim_blas_find(const char *symbol)
{
    return cushim_host_library_find(&cushim_host_blas, symbol);
}

bool cushim_blas_fits(const char *name, int64_t integer)
{
    if (integer != (int)integer)
        cushim_report_error(NULL, "cushim lacks %s_64 for integers beyond 32 bits, such as %lld", name,
                            (long long)integer);
    return integer == (int)integer;
}

struct cushim_library_call cushim_blas_call(cublasHandle_t handle, const char *name, const void *output)
{
    /* The two modes that let in tensor cores share this bit. */
    return (struct cushim_library_call){name, handle->stream, output, handle->math_mode & CUBLAS_TENSOR_OP_MATH};
}

cublasStatus_t cushim_blas_submit(struct cushim_library_call call, cushim_library_work *work, const void *arguments,
                                  size_t bytes)
{
    return cushim_library_submit(call, work, arguments, bytes) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t cushim_blas_await_answer(cublasHandle_t handle)
{
    bool has_failed = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST && cudaStreamSynchronize(handle->stream);
    return has_failed ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

bool cushim_blas_scalar_take(struct cushim_blas_scalar *scalar, cublasPointerMode_t mode, const void *pointer,
                             size_t bytes)
{
    scalar->on_device = mode == CUBLAS_POINTER_MODE_DEVICE ? pointer : NULL;
    if (pointer && !scalar->on_device)
        memcpy(scalar->copy, pointer, bytes);
    return pointer;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    struct cublasContext *context = calloc(1, sizeof *context);
    if (!context)
        return CUBLAS_STATUS_ALLOC_FAILED;
    *handle = context;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t require(cublasHandle_t handle, bool is_valid)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    return is_valid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

#define SETTING(Name, Type, field, is_valid)                                                                           \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value)                                                  \
    {                                                                                                                  \
        cublasStatus_t status = require(handle, is_valid);                                                             \
        if (!status)                                                                                                   \
            handle->field = value;                                                                                     \
        return status;                                                                                                 \
    }                                                                                                                  \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *value)                                                 \
    {                                                                                                                  \
        cublasStatus_t status = require(handle, value);                                                                \
        if (!status)                                                                                                   \
            *value = handle->field;                                                                                    \
        return status;                                                                                                 \
    }

SETTING(Stream, cudaStream_t, stream, true)
SETTING(PointerMode, cublasPointerMode_t, pointer_mode, (unsigned)value <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode, (unsigned)value <= CUBLAS_ATOMICS_ALLOWED)
SETTING(MathMode, cublasMath_t, math_mode, (unsigned)value < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)
SETTING(SmCountTarget, int, multiprocessors, value >= 0)
SETTING(EmulationStrategy, cublasEmulationStrategy_t, emulation, (unsigned)value <= CUBLAS_EMULATION_STRATEGY_EAGER)

/* The work needs none, but the GPU's rule still holds. */
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes)
{
    (void)bytes;
    return require(handle, (uintptr_t)workspace % 256 == 0);
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    switch (status) {
#define NAME(name, value, text)                                                                                        \
    case name:                                                                                                         \
        return #name;
        CUSHIM_BLAS_STATUSES(NAME)
    }
    return "<unknown>";
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    switch (status) {
#define TEXT(name, value, text)                                                                                        \
    case name:                                                                                                         \
        return text;
        CUSHIM_BLAS_STATUSES(TEXT)
    }
    return "<unknown>";
}

/* Without a stream, the copy is synchronous. */
static cublasStatus_t copy(int rows, int columns, size_t bytes, const void *from, int from_leading, void *to,
                           int to_leading, const cudaStream_t *stream)
{
    if (rows < 0 || columns < 0 || (ptrdiff_t)bytes <= 0 || from_leading <= 0 || to_leading <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (rows == 0 || columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    size_t to_pitch = to_leading * bytes, from_pitch = from_leading * bytes, width = rows * bytes;
    cudaError_t err =
        stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, columns, cudaMemcpyDefault, *stream)
               : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, columns, cudaMemcpyDefault);
    return err ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t copy_vector(int n, int bytes, const void *x, int incx, void *y, int incy,
                                  const cudaStream_t *stream)
{
    return incx == 1 && incy == 1 && n > 0 ? copy(n, 1, bytes, x, n, y, n, stream)
                                           : copy(1, n, bytes, x, incx, y, incy, stream);
}

#define COPIES(Verb)                                                                                                   \
    cublasStatus_t cublas##Verb##Vector(int n, int bytes, const void *x, int incx, void *y, int incy)                  \
    {                                                                                                                  \
        return copy_vector(n, bytes, x, incx, y, incy, NULL);                                                          \
    }                                                                                                                  \
    cublasStatus_t cublas##Verb##VectorAsync(int n, int bytes, const void *x, int incx, void *y, int incy,             \
                                             cudaStream_t stream)                                                      \
    {                                                                                                                  \
        return copy_vector(n, bytes, x, incx, y, incy, &stream);                                                       \
    }                                                                                                                  \
    cublasStatus_t cublas##Verb##Matrix(int m, int n, int bytes, const void *A, int lda, void *B, int ldb)             \
    {                                                                                                                  \
        return copy(m, n, bytes, A, lda, B, ldb, NULL);                                                                \
    }                                                                                                                  \
    cublasStatus_t cublas##Verb##MatrixAsync(int m, int n, int bytes, const void *A, int lda, void *B, int ldb,        \
                                             cudaStream_t stream)                                                      \
    {                                                                                                                  \
        return copy(m, n, bytes, A, lda, B, ldb, &stream);                                                             \
    }

COPIES(Set)
COPIES(Get)
