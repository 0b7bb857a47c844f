/* error.h: each host thread's last error.
 *
 * An error is recorded where it arises, so whatever function of emu/api returns one has recorded it already. */
#ifndef CUSHIM_API_ERROR_H
#define CUSHIM_API_ERROR_H

#include "emu/core/exec/gpu.h"

#include <cuda_runtime_api.h>

extern __thread cudaError_t cushim_api_last_error;

/* Records `err` unless it is cudaSuccess, and returns it. */
static inline cudaError_t cushim_api_result(cudaError_t err)
{
    if (err)
        cushim_api_last_error = err;
    return err;
}

/* The same for a device's fault. */
cudaError_t cushim_api_fault_result(enum cushim_fault fault);

/* The same for a step that fails only when the host is out of memory. */
static inline cudaError_t cushim_api_memory_result(bool succeeded)
{
    return succeeded ? cudaSuccess : cushim_api_result(cudaErrorMemoryAllocation);
}

/* The same for a condition on the arguments. */
static inline cudaError_t cushim_api_require(bool valid)
{
    return valid ? cudaSuccess : cushim_api_result(cudaErrorInvalidValue);
}

#endif
