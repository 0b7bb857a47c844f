/* texture_object.c: makes and destroys texture and surface objects. */
#include "emu/api/texture_object.h"

#include "emu/api/array.h"
#include "emu/api/context.h"
#include "emu/api/properties.h"
#include "emu/core/memory/reach.h"
#include "emu/core/sched/observer.h"

#include <string.h>

static struct cushim_api_kind textures = {CUSHIM_API_ON_DEVICE(struct cushim_api_image_object),
                                          .is_read_by_kernels = true};
static struct cushim_api_kind surfaces = {CUSHIM_API_ON_DEVICE(struct cushim_api_image_object),
                                          .is_read_by_kernels = true};

struct cushim_api_image_object *cushim_api_image_object_find(unsigned long long number, bool is_surface)
{
    const unsigned long long lowest_address = 65536;
    if (number < lowest_address)
        return NULL;
    void *object = (void *)(uintptr_t)(number - offsetof(struct cushim_api_image_object, sampler));
    return cushim_api_handle_is(object, is_surface ? &surfaces : &textures) ? object : NULL;
}

static enum cushim_type channel_type(const struct cudaChannelFormatDesc *format)
{
    if (format->f == cudaChannelFormatKindFloat)
        return format->x == 16 ? CUSHIM_TYPE_F16 : CUSHIM_TYPE_F32;
    return format->x == 8 ? CUSHIM_TYPE_I8 : format->x == 16 ? CUSHIM_TYPE_I16 : CUSHIM_TYPE_I32;
}

/* Observers learn of the whole resource, whatever a view leaves out. */
static void announce(const struct cushim_api_image_object *object, bool is_surface)
{
    const struct cudaResourceDesc *resource = &object->resource;
    const void *levels[CUSHIM_MOST_LEVELS];
    struct cushim_image_object seen = {(uintptr_t)&object->sampler, object->device, is_surface, .level_count = 1,
                                       .levels = levels};
    if (resource->resType == cudaResourceTypeLinear) {
        levels[0] = resource->res.linear.devPtr;
        seen.type = channel_type(&resource->res.linear.desc);
        seen.bytes = resource->res.linear.sizeInBytes;
    } else if (resource->resType == cudaResourceTypePitch2D) {
        levels[0] = resource->res.pitch2D.devPtr;
        seen.type = channel_type(&resource->res.pitch2D.desc);
        seen.bytes = resource->res.pitch2D.pitchInBytes * resource->res.pitch2D.height;
    } else {
        bool is_mipmapped = resource->resType == cudaResourceTypeMipmappedArray;
        struct cudaArray *const *arrays =
            is_mipmapped ? resource->res.mipmap.mipmap->levels : &resource->res.array.array;
        seen.type = channel_type(&arrays[0]->format);
        seen.level_count = is_mipmapped ? resource->res.mipmap.mipmap->level_count : 1;
        for (size_t i = 0; i < seen.level_count; i++)
            levels[i] = arrays[i]->image.texels;
    }
    CUSHIM_NOTIFY(object_created, &seen);
}

static cudaError_t publish(unsigned long long *number, const struct cushim_api_image_object *planned,
                           struct cushim_api_kind *kind)
{
    struct cushim_api_image_object *object = cushim_api_handle_create(kind);
    if (!object)
        return cushim_api_result(cudaErrorMemoryAllocation);
    memcpy(&object->device, &planned->device, sizeof *object - offsetof(struct cushim_api_image_object, device));
    *number = (uintptr_t)&object->sampler;
    if (cushim_observers)
        announce(object, kind == &surfaces);
    return cudaSuccess;
}

cudaError_t cushim_api_image_object_destroy(unsigned long long number, bool is_surface)
{
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (!err)
        err = cushim_api_drain(device, cushim_api_thread.context);
    CUSHIM_NOTIFY(object_destroyed, number);
    CUSHIM_API_LOCKED;
    struct cushim_api_image_object *object = cushim_api_image_object_find(number, is_surface);
    if (object)
        cushim_api_handle_destroy(object);
    return err;
}

void cushim_texture_objects_reset(const struct CUctx_st *context)
{
    cushim_api_handle_visit_own(&textures, cushim_api_handle_destroy, context);
    cushim_api_handle_visit_own(&surfaces, cushim_api_handle_destroy, context);
}

/* What a texture reads. Each of these sets the sampler's levels, and gives their format. */

static cudaError_t read_memory(struct cushim_sampler *sampler, void *start, size_t width, size_t height, size_t pitch,
                               size_t element_bytes)
{
    /* A GPU takes any address here, and faults when a kernel reads it. */
    bool is_in_reach = cushim_reach_around(cushim_api_thread.device, start, false).bytes;
    sampler->level_count = 1;
    sampler->levels[0] = (struct cushim_texture_image){
        .texels = is_in_reach ? start : cushim_arena_nowhere(),
        .size = {(uint32_t)width, (uint32_t)height, 1},
        .texel_bytes = (uint32_t)element_bytes,
        .row_bytes = pitch,
    };
    return cushim_api_require(start && (uintptr_t)start % CUSHIM_H100(TextureAlignment) == 0);
}

size_t cushim_api_widest_linear_texture(size_t element_bytes)
{
    const size_t most_bytes = (size_t)4 << 30, most_elements = (size_t)1 << 30;
    return most_bytes / element_bytes < most_elements ? most_bytes / element_bytes : most_elements;
}

static cudaError_t read_linear(struct cushim_sampler *sampler, const struct cudaResourceDesc *resource)
{
    size_t element_bytes, bytes = resource->res.linear.sizeInBytes;
    char *start = resource->res.linear.devPtr;
    cudaError_t err = cushim_array_element_bytes(&resource->res.linear.desc, &element_bytes);
    if (err)
        return err;
    if (bytes / element_bytes > cushim_api_widest_linear_texture(element_bytes))
        return cushim_api_result(cudaErrorInvalidValue);
    /* Old programs bind without a size. Past the allocation they read zeros here. */
    struct cushim_allocation allocation;
    if (cushim_heap_find(start, &allocation)) {
        size_t room = allocation.bytes - (size_t)(start - (char *)allocation.address);
        bytes = bytes < room ? bytes : room;
    }
    return read_memory(sampler, start, bytes / element_bytes, 1, 0, element_bytes);
}

static cudaError_t read_pitched(struct cushim_sampler *sampler, const struct cudaResourceDesc *resource)
{
    size_t element_bytes, width = resource->res.pitch2D.width, height = resource->res.pitch2D.height;
    size_t pitch = resource->res.pitch2D.pitchInBytes;
    cudaError_t err = cushim_array_element_bytes(&resource->res.pitch2D.desc, &element_bytes);
    if (err)
        return err;
    if (width > CUSHIM_H100(MaxTexture2DLinearWidth) || height > CUSHIM_H100(MaxTexture2DLinearHeight) ||
        pitch > CUSHIM_H100(MaxTexture2DLinearPitch) || pitch % CUSHIM_H100(TexturePitchAlignment))
        return cushim_api_result(cudaErrorInvalidValue);
    return read_memory(sampler, resource->res.pitch2D.devPtr, width ? width : 1, height ? height : 1, pitch,
                       element_bytes);
}

/* After None, the view formats go through these types with 1, 2 and 4 channels each. */
static cudaError_t format_of_view(struct cudaChannelFormatDesc *format, enum cudaResourceViewFormat name)
{
    static const struct {
        int bits;
        enum cudaChannelFormatKind kind;
    } types[] = {
        {8, cudaChannelFormatKindUnsigned}, {8, cudaChannelFormatKindSigned},    {16, cudaChannelFormatKindUnsigned},
        {16, cudaChannelFormatKindSigned},  {32, cudaChannelFormatKindUnsigned}, {32, cudaChannelFormatKindSigned},
        {16, cudaChannelFormatKindFloat},   {32, cudaChannelFormatKindFloat},
    };
    if (name < cudaResViewFormatUnsignedChar1 || name > cudaResViewFormatFloat4)
        return cushim_api_result(cudaErrorInvalidValue);
    unsigned type = (name - 1) / 3, doublings = (name - 1) % 3;
    int bits = types[type].bits, last_two = doublings > 1 ? bits : 0;
    *format = (struct cudaChannelFormatDesc){bits, doublings > 0 ? bits : 0, last_two, last_two, types[type].kind};
    return cudaSuccess;
}

/* A view reads the same bytes in another format, and may leave out levels and layers. */
static cudaError_t apply_view(struct cushim_sampler *sampler, struct cudaChannelFormatDesc *format,
                              const struct cudaArray *array, const struct cudaResourceViewDesc *view)
{
    size_t element_bytes;
    cudaError_t err = format_of_view(format, view->format);
    if (!err)
        err = cushim_array_element_bytes(format, &element_bytes);
    if (err)
        return err;
    size_t faces = array->flags & cudaArrayCubemap ? CUSHIM_CUBE_FACES : 1;
    size_t layers = array->flags & cudaArrayLayered ? array->extent.depth / faces : 1;
    if (element_bytes != array->image.texel_bytes || view->width != array->extent.width ||
        view->height != array->extent.height || view->depth != array->extent.depth ||
        view->firstMipmapLevel > view->lastMipmapLevel || view->firstMipmapLevel >= sampler->level_count ||
        view->firstLayer > view->lastLayer || view->lastLayer >= layers)
        return cushim_api_result(cudaErrorInvalidValue);

    if (view->lastMipmapLevel < sampler->level_count)
        sampler->level_count = view->lastMipmapLevel + 1;
    sampler->level_count -= view->firstMipmapLevel;
    for (uint32_t level = 0; level < sampler->level_count; level++) {
        struct cushim_texture_image *image = &sampler->levels[level];
        *image = sampler->levels[view->firstMipmapLevel + level];
        image->texels += view->firstLayer * faces * image->slice_bytes;
        if (array->flags & cudaArrayLayered)
            image->size[2] = (view->lastLayer - view->firstLayer + 1) * (uint32_t)faces;
    }
    return cudaSuccess;
}

static cudaError_t read_arrays(struct cushim_sampler *sampler, struct cudaChannelFormatDesc *format,
                               struct cudaArray *const *levels, unsigned count, const struct cudaResourceViewDesc *view)
{
    sampler->level_count = count;
    for (unsigned level = 0; level < count; level++)
        sampler->levels[level] = levels[level]->image;
    *format = levels[0]->format;
    return view ? apply_view(sampler, format, levels[0], view) : cudaSuccess;
}

static cudaError_t read_resource(struct cushim_sampler *sampler, struct cudaChannelFormatDesc *format,
                                 const struct cudaResourceDesc *resource, const struct cudaResourceViewDesc *view)
{
    cudaMipmappedArray_const_t mipmap = resource->res.mipmap.mipmap;
    cudaError_t err;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        err = cushim_array_check(resource->res.array.array);
        return err ? err : read_arrays(sampler, format, &resource->res.array.array, 1, view);
    case cudaResourceTypeMipmappedArray:
        err = cushim_mipmap_check(mipmap);
        return err ? err : read_arrays(sampler, format, mipmap->levels, mipmap->level_count, view);
    case cudaResourceTypeLinear:
        *format = resource->res.linear.desc;
        return read_linear(sampler, resource);
    case cudaResourceTypePitch2D:
        *format = resource->res.pitch2D.desc;
        return read_pitched(sampler, resource);
    }
    return cushim_api_result(cudaErrorInvalidValue);
}

/* Textures */

static cudaError_t check_sampling(const struct cudaTextureDesc *sampling, const struct cudaChannelFormatDesc *format,
                                  bool is_mipmapped)
{
    bool is_integer = format->f != cudaChannelFormatKindFloat, to_unit = sampling->readMode != cudaReadModeElementType;
    bool filters = sampling->filterMode == cudaFilterModeLinear ||
                   (is_mipmapped && sampling->mipmapFilterMode == cudaFilterModeLinear);
    if (to_unit && (!is_integer || format->x > 16))
        return cushim_api_result(cudaErrorInvalidNormSetting);
    if (filters && is_integer && !to_unit)
        return cushim_api_result(cudaErrorInvalidFilterSetting);
    bool is_known = (unsigned)sampling->filterMode <= cudaFilterModeLinear &&
                    (unsigned)sampling->readMode <= cudaReadModeNormalizedFloat;
    for (int axis = 0; axis < 3; axis++)
        is_known &= (unsigned)sampling->addressMode[axis] <= cudaAddressModeBorder;
    return cushim_api_require(is_known);
}

/* Where the runtime refuses to convert or to filter, the driver does without. */
static struct cudaTextureDesc as_far_as_possible(struct cudaTextureDesc sampling,
                                                 const struct cudaChannelFormatDesc *format)
{
    bool is_integer = format->f != cudaChannelFormatKindFloat;
    if (!is_integer || format->x > 16)
        sampling.readMode = cudaReadModeElementType;
    if (is_integer && sampling.readMode == cudaReadModeElementType)
        sampling.filterMode = sampling.mipmapFilterMode = cudaFilterModePoint;
    return sampling;
}

cudaError_t cushim_api_texture_create(cudaTextureObject_t *object, const struct cudaResourceDesc *resource,
                                      const struct cudaTextureDesc *sampling, const struct cudaResourceViewDesc *view)
{
    struct cushim_api_image_object planned = {0};
    struct cudaChannelFormatDesc format;
    cudaError_t err = cushim_api_enter(&planned.device);
    if (err)
        return err;
    if (!object || !resource || !sampling)
        return cushim_api_result(object && resource ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue);
    bool is_mipmapped = resource->resType == cudaResourceTypeMipmappedArray;
    err = read_resource(&planned.sampler, &format, resource, view);
    if (err)
        return err;
    struct cudaTextureDesc in_effect =
        cushim_api_thread.in_driver_call ? as_far_as_possible(*sampling, &format) : *sampling;
    err = check_sampling(&in_effect, &format, is_mipmapped);
    if (err)
        return err;

    planned.resource = *resource;
    planned.sampling = *sampling;
    memset(planned.sampling.borderColor, 0, sizeof sampling->borderColor); /* a GPU does not report it */
    if (view)
        planned.view = *view;
    if (is_mipmapped ||
        (resource->resType == cudaResourceTypeArray && resource->res.array.array->flags & cudaArrayCubemap))
        in_effect.normalizedCoords = true;
    cushim_sampler_configure(&planned.sampler, &format, &in_effect);
    return publish(object, &planned, &textures);
}

/* Surfaces */

cudaError_t cushim_api_surface_create(cudaSurfaceObject_t *object, const struct cudaResourceDesc *resource)
{
    struct cushim_api_image_object planned = {0};
    cudaError_t err = cushim_api_enter(&planned.device);
    if (err)
        return err;
    if (!object || !resource || resource->resType != cudaResourceTypeArray)
        return cushim_api_result(cudaErrorInvalidValue);
    err = cushim_array_check(resource->res.array.array);
    if (err)
        return err;
    planned.resource = *resource;
    planned.surface = resource->res.array.array->image;
    return publish(object, &planned, &surfaces);
}
