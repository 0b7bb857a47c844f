/* error.c: the last error, the names of errors, and the version numbers. */
#include "emu/api/error.h"

__thread cudaError_t cushim_api_last_error;

static const char unrecognized[] = "unrecognized error code";

cudaError_t cushim_api_fault_result(enum cushim_fault fault)
{
    switch (fault) {
    case CUSHIM_FAULT_NONE:
        return cudaSuccess;
    case CUSHIM_FAULT_ASSERT:
        return cushim_api_result(cudaErrorAssert);
    case CUSHIM_FAULT_ADDRESS:
    case CUSHIM_FAULT_STACK_OVERFLOW:
        return cushim_api_result(cudaErrorIllegalAddress);
    case CUSHIM_FAULT_MISALIGNED:
        return cushim_api_result(cudaErrorMisalignedAddress);
    case CUSHIM_FAULT_INSTRUCTION:
        return cushim_api_result(cudaErrorIllegalInstruction);
    case CUSHIM_FAULT_TIMEOUT:
        return cushim_api_result(cudaErrorLaunchTimeout);
    case CUSHIM_FAULT_RESOURCES:
        return cushim_api_result(cudaErrorLaunchOutOfResources);
    case CUSHIM_FAULT_FORKED:
        return cushim_api_result(cudaErrorInitializationError);
    case CUSHIM_FAULT_TRAP:
    case CUSHIM_FAULT_DEADLOCK:
        break;
    }
    return cushim_api_result(cudaErrorLaunchFailure);
}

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
