/* texture_object.h: texture and surface objects. To a program, one is the address of the part that kernels read. */
#ifndef CUSHIM_API_TEXTURE_OBJECT_H
#define CUSHIM_API_TEXTURE_OBJECT_H

#include "emu/api/context.h"
#include "emu/api/handle.h"
#include "emu/device/texture/texture.h"

struct cushim_api_image_object {
    struct cushim_api_handle handle;
    int device;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
    struct cudaResourceViewDesc view;
    union {
        struct cushim_sampler sampler;
        struct cushim_texture_image surface;
    };
};

cudaError_t cushim_api_texture_create(cudaTextureObject_t *object, const struct cudaResourceDesc *resource,
                                      const struct cudaTextureDesc *sampling, const struct cudaResourceViewDesc *view);
cudaError_t cushim_api_surface_create(cudaSurfaceObject_t *object, const struct cudaResourceDesc *resource);
/* A GPU objects to no number here. Kernels that are still queued may read the record, so they finish first. */
cudaError_t cushim_api_image_object_destroy(unsigned long long number, bool is_surface);
/* Null unless it is live. A GPU's objects are small numbers, and a program may try one. */
struct cushim_api_image_object *cushim_api_image_object_find(unsigned long long number, bool is_surface);
void cushim_texture_objects_reset(const struct CUctx_st *context);

/* In elements. */
size_t cushim_api_widest_linear_texture(size_t element_bytes);

#endif
