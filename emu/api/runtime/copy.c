/* copy.c: cudaMemcpy and cudaMemset in one, two and three dimensions. */
#include "emu/api/runtime/copy.h"

#include <driver_functions.h>

static cudaError_t copy(struct cudaMemcpy3DParms request, enum cushim_api_manner manner, cudaStream_t stream)
{
    return cushim_api_copy(&request, manner, stream);
}

BLOCKING_AND_ASYNC(cudaMemcpy, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind), copy,
                   cushim_api_linear_copy(to, from, bytes, kind))
BLOCKING_AND_ASYNC(cudaMemcpy2D,
                   (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                    enum cudaMemcpyKind kind),
                   copy, cushim_api_planar_copy(to, to_pitch, from, from_pitch, width, height, kind))
BLOCKING_AND_ASYNC(cudaMemcpy3D, (const struct cudaMemcpy3DParms *request), cushim_api_copy, request)

BLOCKING_AND_ASYNC(cudaMemset, (void *to, int value, size_t bytes), cushim_api_fill,
                   make_cudaPitchedPtr(to, bytes, bytes, 1), value, make_cudaExtent(bytes, 1, 1))
BLOCKING_AND_ASYNC(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height), cushim_api_fill,
                   make_cudaPitchedPtr(to, pitch, width, height), value, make_cudaExtent(width, height, 1))
BLOCKING_AND_ASYNC(cudaMemset3D, (struct cudaPitchedPtr to, int value, struct cudaExtent extent), cushim_api_fill, to,
                   value, extent)
