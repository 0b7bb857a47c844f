/* copy.c: cudaMemcpy and cudaMemset in one, two and three dimensions. */
#include "emu/api/copy.h"
#include "emu/api/operation.h"
#include "emu/api/stream.h"

#include <driver_functions.h>

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms request = cushim_api_linear_copy(to, from, bytes, kind);
    return cushim_api_copy(&request, CUSHIM_API_BLOCKING, NULL);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct cudaMemcpy3DParms request = cushim_api_linear_copy(to, from, bytes, kind);
    return cushim_api_copy(&request, CUSHIM_API_ASYNC, stream);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                         enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms request = cushim_api_planar_copy(to, to_pitch, from, from_pitch, width, height, kind);
    return cushim_api_copy(&request, CUSHIM_API_BLOCKING, NULL);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct cudaMemcpy3DParms request = cushim_api_planar_copy(to, to_pitch, from, from_pitch, width, height, kind);
    return cushim_api_copy(&request, CUSHIM_API_ASYNC, stream);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    return cushim_api_copy(copy, CUSHIM_API_BLOCKING, NULL);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return cushim_api_copy(copy, CUSHIM_API_ASYNC, stream);
}

/* The strictest order that the attributes can ask for is the one that a single copy keeps. */
cudaError_t cudaMemcpyBatchAsync(void *const *to, const void *const *from, const size_t *bytes, size_t count,
                                 struct cudaMemcpyAttributes *attributes, size_t *attribute_starts,
                                 size_t attribute_count, cudaStream_t stream)
{
    cudaError_t err = cushim_api_stream_find(&stream);
    if (!err)
        err = cushim_api_require(stream->role != CUSHIM_API_LEGACY_STREAM && to && from && bytes && attributes &&
                                 attribute_starts && attribute_count > 0 && attribute_count <= count &&
                                 attribute_starts[0] == 0);
    for (size_t i = 0; !err && i < attribute_count; i++)
        err = cushim_api_require(attributes[i].srcAccessOrder >= cudaMemcpySrcAccessOrderStream &&
                                 attributes[i].srcAccessOrder <= cudaMemcpySrcAccessOrderAny);
    for (size_t i = 0; !err && i < count; i++)
        err = cudaMemcpyAsync(to[i], from[i], bytes[i], cudaMemcpyDefault, stream);
    return err;
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
{
    return cushim_api_fill(to, value, extent, CUSHIM_API_BLOCKING, NULL);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent, cudaStream_t stream)
{
    return cushim_api_fill(to, value, extent, CUSHIM_API_ASYNC, stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return cudaMemset3D(make_cudaPitchedPtr(to, pitch, width, height), value, make_cudaExtent(width, height, 1));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream)
{
    return cudaMemset3DAsync(make_cudaPitchedPtr(to, pitch, width, height), value, make_cudaExtent(width, height, 1),
                             stream);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return cudaMemset2D(to, bytes, value, bytes, 1);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
