/* device_runtime_calls.h: the archive's side of the runtime API that kernels call. Each function that returns an error
 * has also made it the calling thread's last one. */
#ifndef CUSHIM_DEVICE_RUNTIME_CALLS_H
#define CUSHIM_DEVICE_RUNTIME_CALLS_H

#include <cuda_runtime_api.h>
#include <cushim/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_result(cudaError_t err);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_last_error(int clear);
CUSHIM_DEVICE_CALL const char *cushim_in_kernel_error_name(cudaError_t err);
CUSHIM_DEVICE_CALL const char *cushim_in_kernel_error_string(cudaError_t err);

CUSHIM_DEVICE_CALL int cushim_in_kernel_device(void);
CUSHIM_DEVICE_CALL int cushim_in_kernel_device_count(void);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_attribute(int *value, enum cudaDeviceAttr attribute, int device);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_limit(size_t *value, enum cudaLimit limit);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_function_attributes(struct cudaFuncAttributes *attributes,
                                                                    const void *kernel);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_occupancy(int *blocks, const void *kernel, int block_size,
                                                          size_t shared_bytes, unsigned flags);

/* A new stream or event. */
CUSHIM_DEVICE_CALL void *cushim_in_kernel_handle(void);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_record(cudaEvent_t event, cudaStream_t stream);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_wait(cudaStream_t stream, cudaEvent_t event);

CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_launch(const void *kernel, const dim3 *grid, const dim3 *block,
                                                       size_t shared_bytes, cudaStream_t stream, void **arguments);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_launch_packed(const void *kernel, void *parameters, const dim3 *grid,
                                                              const dim3 *block, unsigned shared_bytes,
                                                              cudaStream_t stream);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                                     size_t row_bytes, size_t rows, cudaStream_t stream);
CUSHIM_DEVICE_CALL cudaError_t cushim_in_kernel_fill(void *to, size_t pitch, int value, size_t row_bytes, size_t rows,
                                                     cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
