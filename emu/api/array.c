/* array.c: makes and frees arrays and mipmapped arrays. */
#include "emu/api/array.h"

#include "emu/api/graph/capture.h"
#include "emu/api/properties.h"
#include "emu/core/memory/heap.h"

static struct cushim_api_kind arrays = {CUSHIM_API_ON_DEVICE(struct cudaArray)};
static struct cushim_api_kind mipmaps = {CUSHIM_API_ON_DEVICE(struct cudaMipmappedArray)};

cudaError_t cushim_array_check(cudaArray_const_t array)
{
    return cushim_api_handle_is(array, &arrays) ? cudaSuccess : cushim_api_result(cudaErrorInvalidResourceHandle);
}

cudaError_t cushim_mipmap_check(cudaMipmappedArray_const_t mipmap)
{
    return cushim_api_handle_is(mipmap, &mipmaps) ? cudaSuccess : cushim_api_result(cudaErrorInvalidResourceHandle);
}

/* The formats and shapes that an H100 takes */

#define MOST(attribute) CUSHIM_H100(Max##attribute)

cudaError_t cushim_array_element_bytes(const struct cudaChannelFormatDesc *format, size_t *bytes)
{
    if (!format)
        return cushim_api_result(cudaErrorInvalidValue);
    int bits = format->x, count = format->z ? 4 : format->y ? 2 : 1;
    bool is_integer = format->f == cudaChannelFormatKindSigned || format->f == cudaChannelFormatKindUnsigned;
    bool has_type = (is_integer && bits == 8) ||
                    ((is_integer || format->f == cudaChannelFormatKindFloat) && (bits == 16 || bits == 32));
    bool is_even = format->y == (count > 1 ? bits : 0) && format->z == (count > 2 ? bits : 0) && format->w == format->z;
    if (!has_type || !is_even)
        return cushim_api_result(cudaErrorInvalidChannelDescriptor);
    *bytes = (size_t)(count * bits / 8);
    return cudaSuccess;
}

static bool fits(struct cudaExtent extent, size_t width, size_t height, size_t depth)
{
    return extent.width <= width && extent.height <= height && extent.depth <= depth;
}

static bool is_valid_cube(struct cudaExtent extent, bool is_layered)
{
    size_t side = MOST(TextureCubemapWidth), faces = is_layered ? MOST(TextureCubemapLayeredLayers) : CUSHIM_CUBE_FACES;
    return extent.width == extent.height && extent.depth && extent.depth % CUSHIM_CUBE_FACES == 0 &&
           fits(extent, side, side, faces);
}

static bool is_valid_volume(struct cudaExtent extent, bool is_surface)
{
    return extent.height &&
           (fits(extent, MOST(Texture3DWidth), MOST(Texture3DHeight), MOST(Texture3DDepth)) ||
            (!is_surface && fits(extent, MOST(Texture3DWidthAlt), MOST(Texture3DHeightAlt), MOST(Texture3DDepthAlt))));
}

static bool is_valid_shape(struct cudaExtent extent, unsigned flags, bool is_mipmapped)
{
    const unsigned known = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather |
                           cudaArrayColorAttachment;
    if (!extent.width || (flags & ~known))
        return false;
    bool is_surface = flags & cudaArraySurfaceLoadStore;
    if (flags & cudaArrayTextureGather)
        return extent.height && !(flags & (cudaArrayLayered | cudaArrayCubemap)) &&
               fits(extent, MOST(Texture2DGatherWidth), MOST(Texture2DGatherHeight), 0);
    if (flags & cudaArrayCubemap)
        return is_valid_cube(extent, flags & cudaArrayLayered);
    if (flags & cudaArrayLayered)
        return extent.depth &&
               fits(extent, MOST(Texture2DLayeredWidth), MOST(Texture2DLayeredHeight), MOST(Texture2DLayeredLayers));
    if (extent.depth)
        return is_valid_volume(extent, is_surface);
    if (is_mipmapped)
        return fits(extent, MOST(Texture2DMipmappedWidth), MOST(Texture2DMipmappedHeight), 0);
    if (is_surface && !extent.height)
        return extent.width <= MOST(Surface1DWidth);
    return fits(extent, MOST(Texture2DWidth), MOST(Texture2DHeight), 0);
}

/* Making */

static uint32_t at_least_one(size_t size)
{
    return size ? (uint32_t)size : 1;
}

static uint32_t shape_of(struct cudaExtent extent, unsigned flags)
{
    if (flags & cudaArrayCubemap)
        return flags & cudaArrayLayered ? cudaTextureTypeCubemapLayered : cudaTextureTypeCubemap;
    if (flags & cudaArrayLayered)
        return extent.height ? cudaTextureType2DLayered : cudaTextureType1DLayered;
    return extent.depth ? cudaTextureType3D : extent.height ? cudaTextureType2D : cudaTextureType1D;
}

/* Checks a request, and describes the array that it asks for, but for its size in memory. */
static cudaError_t plan(struct cudaArray *planned, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                        unsigned flags, bool is_level)
{
    int device;
    size_t element_bytes;
    cudaError_t err = cushim_api_enter_unsafe(&device);
    if (!err)
        err = cushim_array_element_bytes(format, &element_bytes);
    if (!err)
        err = cushim_api_require(is_valid_shape(extent, flags, is_level));
    if (err)
        return err;
    *planned =
        (struct cudaArray){.device = device, .format = *format, .extent = extent, .flags = flags, .is_level = is_level};
    planned->image.texel_bytes = (uint32_t)element_bytes;
    planned->image.shape = shape_of(extent, flags);
    planned->image.kind = format->f;
    planned->image.channel_bytes = (uint32_t)format->x / 8;
    return cudaSuccess;
}

/* Returns null if there is no room. */
static struct cudaArray *create(const struct cudaArray *planned)
{
    struct cushim_texture_image image = planned->image;
    image.size[0] = at_least_one(planned->extent.width);
    image.size[1] = at_least_one(planned->extent.height);
    image.size[2] = at_least_one(planned->extent.depth);
    image.row_bytes = (size_t)image.size[0] * image.texel_bytes;
    image.slice_bytes = image.row_bytes * image.size[1];
    image.texels = cushim_heap_allocate(&(struct cushim_allocation){.bytes = image.slice_bytes * image.size[2],
                                                                    .pitch = image.row_bytes,
                                                                    .kind = CUSHIM_MEMORY_ARRAY,
                                                                    .context = cushim_api_thread.context,
                                                                    .device = planned->device});
    if (!image.texels)
        return NULL;
    struct cudaArray *array = cushim_api_handle_create(&arrays);
    if (!array) {
        cushim_heap_free(image.texels);
        return NULL;
    }
    array->device = planned->device;
    array->format = planned->format;
    array->extent = planned->extent;
    array->flags = planned->flags;
    array->is_level = planned->is_level;
    array->image = image;
    return array;
}

cudaError_t cushim_array_create(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                                struct cudaExtent extent, unsigned flags)
{
    struct cudaArray planned;
    cudaError_t err = array ? plan(&planned, format, extent, flags, false) : cushim_api_result(cudaErrorInvalidValue);
    if (err)
        return err;
    *array = create(&planned);
    return cushim_api_memory_result(*array);
}

void cushim_array_destroy(struct cudaArray *array)
{
    cushim_heap_free(array->image.texels);
    cushim_api_handle_destroy(array);
}

void cushim_mipmap_destroy(struct cudaMipmappedArray *mipmap)
{
    for (unsigned level = 0; level < mipmap->level_count; level++)
        cushim_array_destroy(mipmap->levels[level]);
    cushim_api_handle_destroy(mipmap);
}

static bool halve(size_t *size)
{
    bool shrinks = *size > 1;
    *size >>= shrinks;
    return shrinks;
}

/* Turns the plan of a level into that of the next, unless it is a single texel. */
static bool shrink(struct cudaArray *planned)
{
    bool shrank = halve(&planned->extent.width);
    shrank |= halve(&planned->extent.height);
    return (cushim_is_volume(&planned->image) && halve(&planned->extent.depth)) || shrank;
}

cudaError_t cushim_mipmap_create(cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *format,
                                 struct cudaExtent extent, unsigned levels, unsigned flags)
{
    struct cudaArray planned;
    cudaError_t err = mipmap ? plan(&planned, format, extent, flags, true) : cushim_api_result(cudaErrorInvalidValue);
    if (err)
        return err;
    struct cudaMipmappedArray *created = cushim_api_handle_create(&mipmaps);
    if (!created)
        return cushim_api_result(cudaErrorMemoryAllocation);
    created->device = planned.device;
    do {
        struct cudaArray *level = create(&planned);
        if (!level) {
            cushim_mipmap_destroy(created);
            return cushim_api_result(cudaErrorMemoryAllocation);
        }
        created->levels[created->level_count++] = level;
    } while (created->level_count < levels && shrink(&planned));
    *mipmap = created;
    return cudaSuccess;
}

void cushim_arrays_reset(const struct CUctx_st *context)
{
    cushim_api_handle_visit_own(&mipmaps, cushim_api_handle_destroy, context);
    cushim_api_handle_visit_own(&arrays, cushim_api_handle_destroy, context);
}

cudaError_t cushim_array_view(cudaArray_const_t array, struct cudaPitchedPtr *view, size_t *depth,
                              size_t *element_bytes)
{
    cudaError_t err = cushim_array_check(array);
    if (err)
        return err;
    const struct cushim_texture_image *image = &array->image;
    *view = (struct cudaPitchedPtr){image->texels, image->row_bytes, image->row_bytes, image->size[1]};
    *depth = image->size[2];
    *element_bytes = image->texel_bytes;
    return cudaSuccess;
}
