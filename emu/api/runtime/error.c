/* error.c: the last error, the names of errors, and the version numbers. */
#include "emu/api/context.h"

static const char unrecognized[] = "unrecognized error code";

cudaError_t cudaGetLastError(void)
{
    cudaError_t err = cushim_api_last_error;
    cushim_api_last_error = cudaSuccess;
    return err;
}

cudaError_t cudaPeekAtLastError(void)
{
    return cushim_api_last_error;
}

const char *cudaGetErrorName(cudaError_t error)
{
    switch (error) {
#define CUSHIM_ERROR(name, value, message)                                                                             \
    case name:                                                                                                         \
        return #name;
#include <cushim/errors.def>
#undef CUSHIM_ERROR
    }
    return unrecognized;
}

const char *cudaGetErrorString(cudaError_t error)
{
    switch (error) {
#define CUSHIM_ERROR(name, value, message)                                                                             \
    case name:                                                                                                         \
        return message;
#include <cushim/errors.def>
#undef CUSHIM_ERROR
    }
    return unrecognized;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    if (!version)
        return cushim_api_result(cudaErrorInvalidValue);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return cudaRuntimeGetVersion(version);
}
