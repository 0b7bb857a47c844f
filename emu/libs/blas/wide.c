/* wide.c: the _64 forms of cuBLAS's own calls, for values that the plain forms can take. */
#include "emu/libs/blas/handle.h"
#include "emu/support/list.h"

static bool all_fit(const char *name, const int64_t *integers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!cushim_blas_fits(name, integers[i]))
            return false;
    return true;
}

#define CUSHIM_BLAS_INTEGER int64_t
#define CUSHIM_EXTENSION(name, parameters, arguments, ...)                                                             \
    cublasStatus_t cublas##name##_64 parameters                                                                        \
    {                                                                                                                  \
        const int64_t integers[] = {__VA_ARGS__};                                                                      \
        if (!all_fit("cublas" #name, integers, COUNT_OF(integers)))                                                    \
            return CUBLAS_STATUS_NOT_SUPPORTED;                                                                        \
        return cublas##name arguments;                                                                                 \
    }
#include <cushim/cublas_extensions.def>
