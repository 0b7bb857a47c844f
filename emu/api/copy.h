/* copy.h: checks copies and fills, for streams and graphs alike. Each form of copy is a case of the 3-D one. */
#ifndef CUSHIM_API_COPY_H
#define CUSHIM_API_COPY_H

#include "emu/api/operation.h"

/* How a call relates to its stream. */
enum cushim_api_manner { CUSHIM_API_BLOCKING, CUSHIM_API_ASYNC };

struct cudaMemcpy3DParms cushim_api_linear_copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);

/* Makes an operation for the current device of a copy, which may not be empty. */
cudaError_t cushim_api_prepare_copy(struct cushim_api_operation *operation, const struct cudaMemcpy3DParms *request);

cudaError_t cushim_api_copy(const struct cudaMemcpy3DParms *request, enum cushim_api_manner manner,
                            cudaStream_t stream);

/* Makes an operation for the current device of a fill, which may not be empty. */
cudaError_t cushim_api_prepare_fill(struct cushim_api_operation *operation, const struct cudaMemsetParams *params);

struct cudaMemcpy3DParms cushim_api_planar_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                                size_t width, size_t height, enum cudaMemcpyKind kind);

cudaError_t cushim_api_fill_box(struct cushim_fill fill, enum cushim_api_manner manner, cudaStream_t stream);
cudaError_t cushim_api_fill(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                            enum cushim_api_manner manner, cudaStream_t stream);

#endif
