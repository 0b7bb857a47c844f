/* reference_calls.h: the host calls that bind texture and surface references. Each has a form that takes a pointer,
 * and shorter ones that take the variable. */
#ifndef CUSHIM_COMPAT_REFERENCE_CALLS_H
#define CUSHIM_COMPAT_REFERENCE_CALLS_H

#include <cushim/compat/reference.h>

namespace cushim
{
inline cudaError_t bind_texture(const void *symbol, const cudaResourceDesc &resource, size_t offset = 0)
{
    texture_binding *binding = texture_binding::find(symbol);
    return binding ? binding->bind(resource, offset) : cudaErrorInvalidTexture;
}

/* An object starts at an aligned address, so a reference starts below the memory and the program adds *offset. */
inline cudaError_t align_texture(void **start, size_t *skipped, size_t *offset, const void *address)
{
    const size_t alignment = 512;
    *skipped = reinterpret_cast<size_t>(address) % alignment;
    *start = const_cast<char *>(static_cast<const char *>(address)) - *skipped;
    if (offset)
        *offset = *skipped;
    return offset || *skipped == 0 ? cudaSuccess : cudaErrorInvalidValue;
}

inline size_t texel_bytes(const cudaChannelFormatDesc *format)
{
    restore_references(); /* the format is often a reference's own */
    return format ? (format->x + format->y + format->z + format->w) / CHAR_BIT : 0;
}

inline cudaResourceDesc array_resource(cudaArray_const_t array)
{
    cudaResourceDesc resource = cudaResourceDesc();
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = const_cast<cudaArray_t>(array);
    return resource;
}
} // namespace cushim

/* The default size means all that a texture can address. */
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *address,
                                   const cudaChannelFormatDesc *format, size_t bytes = UINT_MAX)
{
    const size_t most_texels = size_t(1) << 27, most_bytes = most_texels * cushim::texel_bytes(format);
    if (most_bytes == 0)
        return cudaErrorInvalidChannelDescriptor;
    cudaResourceDesc resource = cudaResourceDesc();
    size_t skipped;
    cudaError_t error = cushim::align_texture(&resource.res.linear.devPtr, &skipped, offset, address);
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.desc = *format;
    resource.res.linear.sizeInBytes = bytes == UINT_MAX ? most_bytes : bytes + skipped;
    return error != cudaSuccess ? error : cushim::bind_texture(reference, resource, skipped);
}

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference, const void *address,
                                   const cudaChannelFormatDesc &format, size_t bytes = UINT_MAX)
{
    return cudaBindTexture(offset, &reference, address, &format, bytes);
}

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference, const void *address,
                                   size_t bytes = UINT_MAX)
{
    return cudaBindTexture(offset, reference, address, reference.channelDesc, bytes);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference, const void *address,
                                     const cudaChannelFormatDesc *format, size_t width, size_t height, size_t pitch)
{
    if (cushim::texel_bytes(format) == 0)
        return cudaErrorInvalidChannelDescriptor;
    cudaResourceDesc resource = cudaResourceDesc();
    size_t skipped;
    cudaError_t error = cushim::align_texture(&resource.res.pitch2D.devPtr, &skipped, offset, address);
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.desc = *format;
    resource.res.pitch2D.width = width + skipped / cushim::texel_bytes(format);
    resource.res.pitch2D.height = height;
    resource.res.pitch2D.pitchInBytes = pitch;
    return error != cudaSuccess ? error : cushim::bind_texture(reference, resource, skipped);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference, const void *address,
                                     const cudaChannelFormatDesc &format, size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, &reference, address, &format, width, height, pitch);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference, const void *address,
                                     size_t width, size_t height, size_t pitch)
{
    return cudaBindTexture2D(offset, reference, address, reference.channelDesc, width, height, pitch);
}

/* An array knows its own format, so the calls below need none. */

inline cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc *)
{
    return cushim::bind_texture(reference, cushim::array_resource(array));
}

inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference *reference, cudaMipmappedArray_const_t mipmap,
                                                   const cudaChannelFormatDesc *)
{
    cudaResourceDesc resource = cudaResourceDesc();
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(mipmap);
    return cushim::bind_texture(reference, resource);
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc *)
{
    const cudaResourceDesc resource = cushim::array_resource(array);
    const void *symbol = reference;
    cudaSurfaceObject_t old, created;
    cudaError_t error = cudaDeviceSynchronize();
    if (error == cudaSuccess)
        error = cudaMemcpyFromSymbol(&old, symbol, sizeof old);
    if (error == cudaSuccess)
        error = cudaCreateSurfaceObject(&created, &resource);
    if (error != cudaSuccess)
        return error;
    if (old)
        cudaDestroySurfaceObject(old);
    const_cast<surfaceReference *>(reference)->object = created;
    return cudaMemcpyToSymbol(symbol, &created, sizeof created);
}

#define CUSHIM_BIND_BY_VARIABLE(name, Reference, Array)                                                                \
    inline cudaError_t name(const Reference &reference, Array array,                                                   \
                            const cudaChannelFormatDesc &format = cudaChannelFormatDesc())                             \
    {                                                                                                                  \
        return name(&reference, array, &format);                                                                       \
    }
CUSHIM_BIND_BY_VARIABLE(cudaBindTextureToArray, textureReference, cudaArray_const_t)
CUSHIM_BIND_BY_VARIABLE(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
CUSHIM_BIND_BY_VARIABLE(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef CUSHIM_BIND_BY_VARIABLE

inline cudaError_t cudaUnbindTexture(const textureReference *reference)
{
    cushim::texture_binding *binding = cushim::texture_binding::find(reference);
    return binding ? binding->publish(0) : cudaErrorInvalidTexture;
}

inline cudaError_t cudaUnbindTexture(const textureReference &reference)
{
    return cudaUnbindTexture(&reference);
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *reference)
{
    const cushim::texture_binding *binding = cushim::texture_binding::find(reference);
    if (!binding || !binding->object)
        return binding ? cudaErrorInvalidTextureBinding : cudaErrorInvalidTexture;
    *offset = binding->offset;
    return cudaSuccess;
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference &reference)
{
    return cudaGetTextureAlignmentOffset(offset, &reference);
}

/* `symbol` is the variable's address or its name. */
inline cudaError_t cudaGetTextureReference(const textureReference **reference, const void *symbol)
{
    const cushim::texture_binding *binding = cushim::texture_binding::find(symbol);
    if (!binding)
        return cudaErrorInvalidTexture;
    *reference = binding->variable;
    return cudaSuccess;
}

inline cudaError_t cudaGetSurfaceReference(const surfaceReference **reference, const void *symbol)
{
    size_t bytes;
    if (cudaGetSymbolSize(&bytes, symbol) != cudaSuccess || bytes != sizeof **reference)
        return cudaErrorInvalidSurface;
    *reference = static_cast<const surfaceReference *>(symbol);
    return cudaSuccess;
}

#endif
