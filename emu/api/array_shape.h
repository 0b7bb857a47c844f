/* array_shape.h: the formats and shapes that an array may have. */
#ifndef CUSHIM_API_ARRAY_SHAPE_H
#define CUSHIM_API_ARRAY_SHAPE_H

#include <cuda_runtime_api.h>

#include <stdbool.h>

/* Checks a format, and gives the size of its elements. */
cudaError_t cushim_array_element_bytes(const struct cudaChannelFormatDesc *format, size_t *bytes);
cudaError_t cushim_array_check_shape(struct cudaExtent extent, unsigned flags, bool is_mipmapped);

/* Whether depth is a dimension, and not a count of layers or faces. */
static inline bool cushim_array_is_volume(struct cudaExtent extent, unsigned flags)
{
    return extent.depth && !(flags & (cudaArrayLayered | cudaArrayCubemap));
}

#endif
