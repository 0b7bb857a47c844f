/* array.c: arrays, and the texture and surface objects that read them. */
#include "emu/api/array.h"
#include "emu/api/driver/driver.h"
#include "emu/api/texture_object.h"
#include "emu/core/os/report.h"

#include <string.h>

/* Formats */

static const struct format {
    CUarray_format name;
    int bits;
    enum cudaChannelFormatKind kind;
} formats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
    {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat},
};

static cudaError_t read_format(struct cudaChannelFormatDesc *out, CUarray_format name, unsigned channels)
{
    for (const struct format *each = formats; each < formats + COUNT_OF(formats); each++) {
        if (each->name != name)
            continue;
        int bits = each->bits, last_two = channels == 4 ? bits : 0;
        *out = (struct cudaChannelFormatDesc){bits, channels > 1 ? bits : 0, last_two, last_two, each->kind};
        return cushim_api_require(channels == 1 || channels == 2 || channels == 4);
    }
    if (name < CU_AD_FORMAT_UNORM_INT_101010_2 || name > CU_AD_FORMAT_SNORM_INT16X4)
        return cudaErrorInvalidValue;
    cushim_report_error(NULL, "cushim lacks packed, planar and compressed array formats, such as %#x", name);
    return cudaErrorNotSupported;
}

static void describe_format(CUarray_format *name, unsigned *channels, struct cudaChannelFormatDesc format)
{
    for (const struct format *each = formats; each < formats + COUNT_OF(formats); each++)
        if (each->bits == format.x && each->kind == format.f)
            *name = each->name;
    *channels = (unsigned)((format.x + format.y + format.z + format.w) / format.x);
}

cudaError_t cushim_cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format name, unsigned channels,
                                                      CUdevice device)
{
    struct cudaChannelFormatDesc format;
    return AFTER(read_format(&format, name, channels),
                 cushim_call_device_get_texture_1d_linear_max_width(width, &format, device));
}

/* Arrays */

static cudaError_t read_shape(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                              const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    if (shape)
        *extent = (struct cudaExtent){shape->Width, shape->Height, shape->Depth};
    return IN_CONTEXT(IF_VALID(shape, read_format(format, shape->Format, shape->NumChannels)));
}

cudaError_t cushim_cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    return AFTER(read_shape(&format, &extent, shape),
                 cushim_call_malloc_3d_array((cudaArray_t *)array, &format, extent, shape->Flags));
}

cudaError_t cushim_cuArrayCreate_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape)
{
    return cushim_cuArray3DCreate_v2(
        array, shape ? &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0, shape->Format, shape->NumChannels, 0}
                     : NULL);
}

cudaError_t cushim_cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                                          unsigned levels)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    return AFTER(
        read_shape(&format, &extent, shape),
        cushim_call_malloc_mipmapped_array((cudaMipmappedArray_t *)mipmap, &format, extent, levels, shape->Flags));
}

cudaError_t cushim_cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    unsigned flags;
    cudaError_t err =
        AFTER(cushim_call_array_get_info(&format, &extent, &flags, (cudaArray_t)array), cushim_api_require(shape));
    if (err)
        return err;
    *shape = (CUDA_ARRAY3D_DESCRIPTOR){extent.width, extent.height, extent.depth, .Flags = flags};
    describe_format(&shape->Format, &shape->NumChannels, format);
    return cudaSuccess;
}

cudaError_t cushim_cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR whole;
    cudaError_t err = AFTER(cushim_cuArray3DGetDescriptor_v2(&whole, array), cushim_api_require(shape && !whole.Depth));
    if (!err)
        *shape = (CUDA_ARRAY_DESCRIPTOR){whole.Width, whole.Height, whole.Format, whole.NumChannels};
    return err;
}

FORWARD(cuArrayDestroy, (CUarray array),
        array ? cushim_call_free_array((cudaArray_t)array) : cudaErrorInvalidResourceHandle)
FORWARD(cuMipmappedArrayDestroy, (CUmipmappedArray mipmap),
        mipmap ? cushim_call_free_mipmapped_array((cudaMipmappedArray_t)mipmap) : cudaErrorInvalidResourceHandle)
FORWARD(cuMipmappedArrayGetLevel, (CUarray * array, CUmipmappedArray mipmap, unsigned level),
        cushim_call_get_mipmapped_array_level((cudaArray_t *)array, (cudaMipmappedArray_t)mipmap, level))

/* Resources. Each form starts with a pointer or a handle. */

static cudaError_t read_resource(struct cudaResourceDesc *out, const CUDA_RESOURCE_DESC *resource)
{
    *out = (struct cudaResourceDesc){.resType = (enum cudaResourceType)resource->resType,
                                     .res.array.array = (cudaArray_t)resource->res.array.hArray};
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR) {
        out->res.linear.sizeInBytes = resource->res.linear.sizeInBytes;
        return read_format(&out->res.linear.desc, resource->res.linear.format, resource->res.linear.numChannels);
    }
    if (resource->resType != CU_RESOURCE_TYPE_PITCH2D)
        return cudaSuccess;
    out->res.pitch2D.width = resource->res.pitch2D.width;
    out->res.pitch2D.height = resource->res.pitch2D.height;
    out->res.pitch2D.pitchInBytes = resource->res.pitch2D.pitchInBytes;
    return read_format(&out->res.pitch2D.desc, resource->res.pitch2D.format, resource->res.pitch2D.numChannels);
}

static cudaError_t describe_resource(CUDA_RESOURCE_DESC *out, unsigned long long number, bool is_surface)
{
    const struct cushim_api_image_object *object = cushim_api_image_object_find(number, is_surface);
    cudaError_t err = IN_CONTEXT(cushim_api_require(out && object));
    if (err)
        return err;
    const struct cudaResourceDesc *resource = &object->resource;
    *out = (CUDA_RESOURCE_DESC){.resType = (CUresourcetype)resource->resType,
                                .res.array.hArray = (CUarray)resource->res.array.array};
    if (resource->resType == cudaResourceTypeLinear) {
        describe_format(&out->res.linear.format, &out->res.linear.numChannels, resource->res.linear.desc);
        out->res.linear.sizeInBytes = resource->res.linear.sizeInBytes;
    } else if (resource->resType == cudaResourceTypePitch2D) {
        describe_format(&out->res.pitch2D.format, &out->res.pitch2D.numChannels, resource->res.pitch2D.desc);
        out->res.pitch2D.width = resource->res.pitch2D.width;
        out->res.pitch2D.height = resource->res.pitch2D.height;
        out->res.pitch2D.pitchInBytes = resource->res.pitch2D.pitchInBytes;
    }
    return cudaSuccess;
}

/* Textures */

enum {
    TEXTURE_FLAGS = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_SRGB |
                    CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION | CU_TRSF_SEAMLESS_CUBEMAP
};

static struct cudaTextureDesc read_sampling(const CUDA_TEXTURE_DESC *sampling)
{
    struct cudaTextureDesc out = {
        .filterMode = (enum cudaTextureFilterMode)sampling->filterMode,
        .readMode = sampling->flags & CU_TRSF_READ_AS_INTEGER ? cudaReadModeElementType : cudaReadModeNormalizedFloat,
        .sRGB = !!(sampling->flags & CU_TRSF_SRGB),
        .normalizedCoords = !!(sampling->flags & CU_TRSF_NORMALIZED_COORDINATES),
        .maxAnisotropy = sampling->maxAnisotropy,
        .mipmapFilterMode = (enum cudaTextureFilterMode)sampling->mipmapFilterMode,
        .mipmapLevelBias = sampling->mipmapLevelBias,
        .minMipmapLevelClamp = sampling->minMipmapLevelClamp,
        .maxMipmapLevelClamp = sampling->maxMipmapLevelClamp,
        .disableTrilinearOptimization = !!(sampling->flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .seamlessCubemap = !!(sampling->flags & CU_TRSF_SEAMLESS_CUBEMAP),
    };
    memcpy(out.addressMode, sampling->addressMode, sizeof out.addressMode);
    memcpy(out.borderColor, sampling->borderColor, sizeof out.borderColor);
    return out;
}

cudaError_t cushim_cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource,
                                     const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
    struct cudaResourceDesc general;
    cudaError_t err = IN_CONTEXT(
        IF_VALID(resource && sampling && !(sampling->flags & ~TEXTURE_FLAGS), read_resource(&general, resource)));
    if (err)
        return err;
    struct cudaTextureDesc wanted = read_sampling(sampling);
    return cushim_call_create_texture_object(object, &general, &wanted, (const struct cudaResourceViewDesc *)view);
}

cudaError_t cushim_cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject object)
{
    struct cudaTextureDesc told;
    cudaError_t err = IN_CONTEXT(IF_VALID(sampling, cushim_call_get_texture_object_texture_desc(&told, object)));
    if (err)
        return err;
    *sampling = (CUDA_TEXTURE_DESC){
        .filterMode = (CUfilter_mode)told.filterMode,
        .flags = (told.readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                 (told.sRGB ? CU_TRSF_SRGB : 0) | (told.normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
                 (told.disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
                 (told.seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0),
        .maxAnisotropy = told.maxAnisotropy,
        .mipmapFilterMode = (CUfilter_mode)told.mipmapFilterMode,
        .mipmapLevelBias = told.mipmapLevelBias,
        .minMipmapLevelClamp = told.minMipmapLevelClamp,
        .maxMipmapLevelClamp = told.maxMipmapLevelClamp,
    };
    memcpy(sampling->addressMode, told.addressMode, sizeof told.addressMode);
    return cudaSuccess;
}

FORWARD(cuTexObjectDestroy, (CUtexObject object), cushim_call_destroy_texture_object(object))
FORWARD(cuTexObjectGetResourceDesc, (CUDA_RESOURCE_DESC * resource, CUtexObject object),
        describe_resource(resource, object, false))
FORWARD(cuTexObjectGetResourceViewDesc, (CUDA_RESOURCE_VIEW_DESC * view, CUtexObject object),
        IN_CONTEXT(cushim_call_get_texture_object_resource_view_desc((struct cudaResourceViewDesc *)view, object)))

/* Surfaces */

cudaError_t cushim_cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource)
{
    struct cudaResourceDesc general;
    cudaError_t err = IN_CONTEXT(IF_VALID(resource, read_resource(&general, resource)));
    return err ? err : cushim_call_create_surface_object(object, &general);
}

FORWARD(cuSurfObjectDestroy, (CUsurfObject object), cushim_call_destroy_surface_object(object))
FORWARD(cuSurfObjectGetResourceDesc, (CUDA_RESOURCE_DESC * resource, CUsurfObject object),
        describe_resource(resource, object, true))
