/* array_shape.c: refuses the formats and shapes that an H100 refuses. */
#include "emu/api/array.h"
#include "emu/api/properties.h"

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

cudaError_t cushim_array_check_shape(struct cudaExtent extent, unsigned flags, bool is_mipmapped)
{
    const unsigned known = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather |
                           cudaArrayColorAttachment;
    return cushim_api_require(extent.width && !(flags & ~known) && is_valid_shape(extent, flags, is_mipmapped));
}
