/* array.h: arrays and mipmapped arrays. An array is dense memory on the heap. */
#ifndef CUSHIM_API_ARRAY_H
#define CUSHIM_API_ARRAY_H

#include "emu/api/context.h"
#include "emu/api/handle.h"
#include "emu/device/texture/texture.h"

struct cudaArray {
    struct cushim_api_handle handle;
    int device;
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent; /* as it was asked for, with zeros */
    unsigned flags;
    bool is_level; /* a mipmapped array owns it */
    struct cushim_texture_image image;
};

struct cudaMipmappedArray {
    struct cushim_api_handle handle;
    int device;
    unsigned level_count;
    struct cudaArray *levels[CUSHIM_MOST_LEVELS];
};

/* Whether a handle is a live one. */
cudaError_t cushim_array_check(cudaArray_const_t array);
cudaError_t cushim_mipmap_check(cudaMipmappedArray_const_t mipmap);

/* The array as pitched memory: view->xsize is a row's bytes, and view->ysize and *depth are at least 1. */
cudaError_t cushim_array_view(cudaArray_const_t array, struct cudaPitchedPtr *view, size_t *depth,
                              size_t *element_bytes);

/* Forgets a context's arrays; the caller frees their memory with the heap. */
void cushim_arrays_reset(const struct CUctx_st *context);

/* Checks a format, and gives the size of its elements. */
cudaError_t cushim_array_element_bytes(const struct cudaChannelFormatDesc *format, size_t *bytes);

cudaError_t cushim_array_create(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                                struct cudaExtent extent, unsigned flags);
cudaError_t cushim_mipmap_create(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *format,
                                 struct cudaExtent extent, unsigned levels, unsigned flags);
void cushim_array_destroy(struct cudaArray *array);
void cushim_mipmap_destroy(struct cudaMipmappedArray *mipmap);

#endif
