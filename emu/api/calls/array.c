/* array.c: allocates and describes arrays, and the texture and surface objects that read them. */
#include "emu/api/array.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/texture_object.h"

#include <string.h>

cudaError_t cushim_call_malloc_3d_array(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                                        struct cudaExtent extent, unsigned flags)
{
    return cushim_array_create(array, format, extent, flags);
}

cudaError_t cushim_call_malloc_mipmapped_array(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *format,
                                               struct cudaExtent extent, unsigned levels, unsigned flags)
{
    return cushim_mipmap_create(mipmap, format, extent, levels, flags);
}

cudaError_t cushim_call_free_array(cudaArray_t array)
{
    cudaError_t err = cushim_api_enter_to_free();
    if (err || !array)
        return err;
    err = cushim_array_check(array);
    if (!err)
        err = cushim_api_drain(array->device, array->handle.context);
    if (!err && !array->is_level)
        cushim_array_destroy(array);
    return err;
}

cudaError_t cushim_call_free_mipmapped_array(cudaMipmappedArray_t mipmap)
{
    cudaError_t err = cushim_api_enter_to_free();
    if (err || !mipmap)
        return err;
    err = cushim_mipmap_check(mipmap);
    if (!err)
        err = cushim_api_drain(mipmap->device, mipmap->handle.context);
    if (!err)
        cushim_mipmap_destroy(mipmap);
    return err;
}

cudaError_t cushim_call_get_mipmapped_array_level(cudaArray_t *array, cudaMipmappedArray_const_t mipmap, unsigned level)
{
    cudaError_t err = cushim_mipmap_check(mipmap);
    if (err)
        return err;
    if (!array || level >= mipmap->level_count)
        return cushim_api_result(cudaErrorInvalidValue);
    *array = mipmap->levels[level];
    return cudaSuccess;
}

cudaError_t cushim_call_array_get_info(struct cudaChannelFormatDesc *format, struct cudaExtent *extent, unsigned *flags,
                                       cudaArray_t array)
{
    cudaError_t err = cushim_array_check(array);
    if (!err && format)
        *format = array->format;
    if (!err && extent)
        *extent = array->extent;
    if (!err && flags)
        *flags = array->flags;
    return err;
}

cudaError_t cushim_call_create_texture_object(cudaTextureObject_t *object, const struct cudaResourceDesc *resource,
                                              const struct cudaTextureDesc *sampling,
                                              const struct cudaResourceViewDesc *view)
{
    return cushim_api_texture_create(object, resource, sampling, view);
}

cudaError_t cushim_call_destroy_texture_object(cudaTextureObject_t object)
{
    return cushim_api_image_object_destroy(object, false);
}

static cudaError_t describe(void *description, size_t offset, size_t bytes,
                            const struct cushim_api_image_object *object)
{
    if (!description || !object)
        return cushim_api_result(cudaErrorInvalidValue);
    memcpy(description, (const char *)object + offset, bytes);
    return cudaSuccess;
}

cudaError_t cushim_call_get_texture_object_resource_desc(struct cudaResourceDesc *resource, cudaTextureObject_t object)
{
    return describe(resource, offsetof(struct cushim_api_image_object, resource), sizeof *resource,
                    cushim_api_image_object_find(object, false));
}

cudaError_t cushim_call_get_texture_object_texture_desc(struct cudaTextureDesc *sampling, cudaTextureObject_t object)
{
    return describe(sampling, offsetof(struct cushim_api_image_object, sampling), sizeof *sampling,
                    cushim_api_image_object_find(object, false));
}

cudaError_t cushim_call_get_texture_object_resource_view_desc(struct cudaResourceViewDesc *view,
                                                              cudaTextureObject_t object)
{
    return describe(view, offsetof(struct cushim_api_image_object, view), sizeof *view,
                    cushim_api_image_object_find(object, false));
}

cudaError_t cushim_call_device_get_texture_1d_linear_max_width(size_t *width,
                                                               const struct cudaChannelFormatDesc *format, int device)
{
    size_t element_bytes;
    cudaError_t err = width ? cushim_api_check_ordinal(device) : cushim_api_result(cudaErrorInvalidValue);
    if (!err)
        err = cushim_array_element_bytes(format, &element_bytes);
    if (!err)
        *width = cushim_api_widest_linear_texture(element_bytes);
    return err;
}

cudaError_t cushim_call_create_surface_object(cudaSurfaceObject_t *object, const struct cudaResourceDesc *resource)
{
    return cushim_api_surface_create(object, resource);
}

cudaError_t cushim_call_destroy_surface_object(cudaSurfaceObject_t object)
{
    return cushim_api_image_object_destroy(object, true);
}

cudaError_t cushim_call_get_surface_object_resource_desc(struct cudaResourceDesc *resource, cudaSurfaceObject_t object)
{
    return describe(resource, offsetof(struct cushim_api_image_object, resource), sizeof *resource,
                    cushim_api_image_object_find(object, true));
}
