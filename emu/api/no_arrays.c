/* no_arrays.c: what array.h means in a program that has no arrays. */
#include "emu/api/array.h"

__attribute__((weak)) cudaError_t cushim_array_view(cudaArray_const_t array, struct cudaPitchedPtr *view, size_t *depth,
                                                    size_t *element_bytes)
{
    (void)array, (void)view, (void)depth, (void)element_bytes;
    return cudaErrorInvalidResourceHandle;
}

__attribute__((weak)) void cushim_arrays_reset(int device)
{
    (void)device;
}
