/* handle.h: what all of cuBLAS's calls share: the handle, the host's BLAS, scalars and submission. */
#ifndef CUSHIM_LIBS_BLAS_HANDLE_H
#define CUSHIM_LIBS_BLAS_HANDLE_H

#include "emu/libs/job.h"

#include <cublas_api.h>

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasAtomicsMode_t atomics_mode;
    cublasMath_t math_mode;
    cublasEmulationStrategy_t emulation;
    int multiprocessors;
};

/* An input that the pointer mode governs: on the host it is read at the call, on the device when the work runs. */
struct cushim_blas_scalar {
    const void *on_device;
    double copy[5]; /* the longest is rotm's */
};

/* Returns false if the pointer is null. */
bool cushim_blas_scalar_take(struct cushim_blas_scalar *scalar, cublasPointerMode_t mode, const void *pointer,
                             size_t bytes);

static inline const void *cushim_blas_scalar_address(const struct cushim_blas_scalar *scalar)
{
    if (scalar->on_device)
        cushim_library_use(scalar->on_device, 1);
    return scalar->on_device ? scalar->on_device : scalar->copy;
}

static inline bool cushim_blas_is_operation(cublasOperation_t operation)
{
    return (unsigned)operation <= CUBLAS_OP_C;
}

/* Whether a leading dimension can hold so many rows. */
static inline bool cushim_blas_holds(int64_t leading, int64_t rows)
{
    return rows >= 0 && leading >= rows && leading >= 1;
}

/* Whether an integer of a call's _64 form fits the int that the host's BLAS takes. Says so if not. */
bool cushim_blas_fits(const char *name, int64_t integer);

/* A routine by its Fortran symbol. Returns null, after saying why, if the host lacks it. */
void *cushim_blas_find(const char *symbol);

struct cushim_library_call cushim_blas_call(cublasHandle_t handle, const char *name, const void *output);

cublasStatus_t cushim_blas_submit(struct cushim_library_call call, cushim_library_work *work, const void *arguments,
                                  size_t bytes);

/* Waits for a result if the pointer mode puts it on the host. */
cublasStatus_t cushim_blas_await_answer(cublasHandle_t handle);

#endif
