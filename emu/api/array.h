/* array.h: arrays and mipmapped arrays, as the rest of the API sees them. An array is dense memory on the heap. */
#ifndef CUSHIM_API_ARRAY_H
#define CUSHIM_API_ARRAY_H

#include <driver_types.h>

/* The array as pitched memory: view->xsize is a row's bytes, and view->ysize and *depth are at least 1. */
cudaError_t cushim_array_view(cudaArray_const_t array, struct cudaPitchedPtr *view, size_t *depth,
                              size_t *element_bytes);

/* Forgets a device's arrays, texture objects and surface objects; the caller frees their memory with the heap. */
void cushim_arrays_reset(int device);

#endif
