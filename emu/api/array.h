/* array.h: arrays and mipmapped arrays, as the rest of the API sees them. An array is dense memory on the heap. */
#ifndef CUSHIM_API_ARRAY_H
#define CUSHIM_API_ARRAY_H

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

/* Forgets a device's arrays, texture objects and surface objects; the caller frees their memory with the heap. */
void cushim_arrays_reset(int device);
void cushim_texture_objects_reset(int device);

#endif
