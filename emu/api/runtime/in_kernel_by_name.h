/* in_kernel_by_name.h: the functions of the device runtime that only PTX calls. Each has its row in
 * emu/ptx/provided.def. */
#ifndef CUSHIM_API_IN_KERNEL_BY_NAME_H
#define CUSHIM_API_IN_KERNEL_BY_NAME_H

#include <cushim/device_runtime_calls.h>

/* A kernel fills a buffer with a child's parameters, and launching gives the buffer back. Null if there is no room. */
void *cushim_in_kernel_buffer(size_t bytes);
cudaError_t cushim_in_kernel_launch_buffer(const void *kernel, void *buffer, const dim3 *grid, const dim3 *block,
                                           unsigned shared_bytes, cudaStream_t stream);
/* The same, where the buffer remembers the kernel and its shape. */
void *cushim_in_kernel_prepare(const void *kernel, const dim3 *grid, const dim3 *block, unsigned shared_bytes);
cudaError_t cushim_in_kernel_launch_prepared(void *buffer, cudaStream_t stream);

cudaError_t cushim_in_kernel_take_error(void);
cudaError_t cushim_in_kernel_peek_at_error(void);
cudaError_t cushim_in_kernel_get_version(int *version);
cudaError_t cushim_in_kernel_get_device(int *device);
cudaError_t cushim_in_kernel_get_device_count(int *count);
cudaError_t cushim_in_kernel_cache_config(enum cudaFuncCache *config);
cudaError_t cushim_in_kernel_bank_size(int *config);
cudaError_t cushim_in_kernel_plain_occupancy(int *blocks, const void *kernel, int block_size, size_t shared_bytes);

cudaError_t cushim_in_kernel_create_stream(void **stream, unsigned flags);
cudaError_t cushim_in_kernel_create_event(void **event, unsigned flags);
/* Of either: they last as long as their grid. */
cudaError_t cushim_in_kernel_destroy(void);

cudaError_t cushim_in_kernel_allocate(void **pointer, size_t bytes);
cudaError_t cushim_in_kernel_free(void *pointer);
cudaError_t cushim_in_kernel_copy_row(void *to, const void *from, size_t bytes, cudaStream_t stream);
cudaError_t cushim_in_kernel_fill_row(void *to, int value, size_t bytes, cudaStream_t stream);
cudaError_t cushim_in_kernel_copy_box(const struct cudaMemcpy3DParms *copy, cudaStream_t stream);
cudaError_t cushim_in_kernel_fill_box(const struct cudaPitchedPtr *box, int value, const struct cudaExtent *extent,
                                      cudaStream_t stream);

#endif
