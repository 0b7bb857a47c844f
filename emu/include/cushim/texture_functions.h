/* texture_functions.h: the device functions on texture and surface objects. Each has two forms, tex2D<T>(object, ...)
 * and tex2D(&result, object, ...). */
#ifndef CUSHIM_TEXTURE_FUNCTIONS_H
#define CUSHIM_TEXTURE_FUNCTIONS_H

#include <channel_descriptor.h>
#include <cushim/bits.h>
#include <cushim/sampler.h>

namespace cushim
{
CUSHIM_DEVICE_INLINE void narrow_channel(float &channel, const cushim_texel &wide, int index)
{
    channel = wide.real[index];
}

template <class Channel> CUSHIM_DEVICE_INLINE void narrow_channel(Channel &channel, const cushim_texel &wide, int index)
{
    channel = Channel(wide.bits[index]);
}

template <class T> CUSHIM_DEVICE_INLINE T narrow_texel(const cushim_texel &wide)
{
    static_assert(texel<T>::count > 0, "a texture gives 1, 2 or 4 channels of char, short, int or float");
    typename texel<T>::channel channels[4];
    for (int i = 0; i < texel<T>::count; i++)
        narrow_channel(channels[i], wide, i);
    T result;
    __builtin_memcpy(&result, channels, sizeof result);
    return result;
}

struct texture_point {
    uint32_t shape;
    float x, y, z;
    int layer;
};

/* The texel that covers a coordinate, or the nearest one. NaN counts as 0. */
CUSHIM_DEVICE_INLINE int clamped_texel(float coordinate, uint32_t size)
{
    const float last = float(size - 1), above_zero = coordinate > 0 ? coordinate : 0;
    return int(above_zero < last ? above_zero : last);
}

CUSHIM_DEVICE_INLINE const cushim_plain_texture *plain_texture(cudaTextureObject_t object)
{
    return static_cast<const cushim_plain_texture *>(cushim_texture_record(object));
}

template <class T>
CUSHIM_DEVICE_INLINE T read_texture(cudaTextureObject_t object, uint32_t operation, texture_point at, uint32_t level)
{
    cushim_texel wide;
    cushim_texture_read(&wide, object, operation, at.shape, bit_cast<uint32_t>(at.x), bit_cast<uint32_t>(at.y),
                        bit_cast<uint32_t>(at.z), at.layer, level, 0);
    return narrow_texel<T>(wide);
}

template <class T> CUSHIM_DEVICE_INLINE T sample(cudaTextureObject_t object, texture_point at, float level)
{
    const cushim_plain_texture *plain = plain_texture(object);
    if (at.shape == cudaTextureType2D && plain->point_tag == CUSHIM_TEXEL_TAG(sizeof(T), texel<T>::count)) {
        const char *row = plain->texels + size_t(clamped_texel(at.y, plain->height)) * plain->row_bytes;
        return reinterpret_cast<const T *>(row)[clamped_texel(at.x, plain->width)];
    }
    return read_texture<T>(object, CUSHIM_TEXTURE_SAMPLE, at, bit_cast<uint32_t>(level));
}

template <class T> CUSHIM_DEVICE_INLINE T fetch(cudaTextureObject_t object, int index)
{
    const cushim_plain_texture *plain = plain_texture(object);
    if (plain->fetch_tag == CUSHIM_TEXEL_TAG(sizeof(T), texel<T>::count))
        return uint32_t(index) < plain->width ? reinterpret_cast<const T *>(plain->texels)[index] : T();
    cushim_texel wide;
    cushim_texture_read(&wide, object, CUSHIM_TEXTURE_FETCH, cudaTextureType1D, index, 0, 0, 0, 0, 0);
    return narrow_texel<T>(wide);
}

/* A gradient has one, two or four floats, of which three count at most. */
template <class Gradient>
CUSHIM_DEVICE_INLINE float level_of(cudaTextureObject_t object, texture_point at, Gradient across, Gradient down)
{
    float position[3] = {at.x, at.y, at.z}, changes[2][4] = {};
    __builtin_memcpy(changes[0], &across, sizeof across);
    __builtin_memcpy(changes[1], &down, sizeof down);
    return cushim_texture_level(object, at.shape, position, changes[0], changes[1]);
}

template <class T> CUSHIM_DEVICE_INLINE const cushim_texture_image *surface_for(cudaSurfaceObject_t object)
{
    static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "a surface moves 1, 2, 4, 8 or 16 bytes");
    return static_cast<const cushim_texture_image *>(cushim_texture_record(object));
}

/* What lies inside has an access of its own, so that neighbouring lanes are seen to move neighbouring bytes. */
template <class T> CUSHIM_DEVICE_INLINE T read_surface(cudaSurfaceObject_t object, int x, int y, int z, uint32_t mode)
{
    const cushim_texture_image *image = surface_for<T>(object);
    if (cushim_surface_holds(image, sizeof(T), x, y, z))
        return *static_cast<const T *>(cushim_surface_place(image, x, y, z));
    const T *element = static_cast<const T *>(cushim_surface_address(object, sizeof(T), x, y, z, mode));
    return element ? *element : T();
}

template <class T>
CUSHIM_DEVICE_INLINE void write_surface(T value, cudaSurfaceObject_t object, int x, int y, int z, uint32_t mode)
{
    const cushim_texture_image *image = surface_for<T>(object);
    if (cushim_surface_holds(image, sizeof(T), x, y, z))
        *static_cast<T *>(cushim_surface_place(image, x, y, z)) = value;
    else if (void *element = cushim_surface_address(object, sizeof(T), x, y, z, mode))
        *static_cast<T *>(element) = value;
}
} // namespace cushim

#define CUSHIM_LIST(...) __VA_ARGS__

/* Both forms of one function. Its parameters after the object, and their names, come in parentheses. */
#define CUSHIM_READER(name, parameters, names, ...)                                                                    \
    template <class T> CUSHIM_DEVICE_INLINE T name(unsigned long long object, CUSHIM_LIST parameters)                  \
    {                                                                                                                  \
        __VA_ARGS__;                                                                                                   \
    }                                                                                                                  \
    template <class T> CUSHIM_DEVICE_INLINE void name(T *result, unsigned long long object, CUSHIM_LIST parameters)    \
    {                                                                                                                  \
        *result = name<T>(object, CUSHIM_LIST names);                                                                  \
    }

/* texSHAPE, texSHAPELod and texSHAPEGrad; the last arguments complete a texture_point. */
#define CUSHIM_TEXTURE(shape, Gradient, parameters, names, ...)                                                        \
    CUSHIM_READER(tex##shape##Lod, (CUSHIM_LIST parameters, float level), (CUSHIM_LIST names, level),                  \
                  return cushim::sample<T>(object, {cudaTextureType##shape, __VA_ARGS__}, level))                      \
    CUSHIM_READER(tex##shape, parameters, names,                                                                       \
                  return cushim::sample<T>(object, {cudaTextureType##shape, __VA_ARGS__}, CUSHIM_NO_LEVEL))            \
    CUSHIM_READER(tex##shape##Grad, (CUSHIM_LIST parameters, Gradient across, Gradient down),                          \
                  (CUSHIM_LIST names, across, down),                                                                   \
                  const cushim::texture_point at = {cudaTextureType##shape, __VA_ARGS__};                              \
                  return cushim::sample<T>(object, at, cushim::level_of(object, at, across, down)))

CUSHIM_TEXTURE(1D, float, (float x), (x), x, 0, 0, 0)
CUSHIM_TEXTURE(2D, float2, (float x, float y), (x, y), x, y, 0, 0)
CUSHIM_TEXTURE(3D, float4, (float x, float y, float z), (x, y, z), x, y, z, 0)
CUSHIM_TEXTURE(Cubemap, float4, (float x, float y, float z), (x, y, z), x, y, z, 0)
CUSHIM_TEXTURE(1DLayered, float, (float x, int layer), (x, layer), x, 0, 0, layer)
CUSHIM_TEXTURE(2DLayered, float2, (float x, float y, int layer), (x, y, layer), x, y, 0, layer)
CUSHIM_TEXTURE(CubemapLayered, float4, (float x, float y, float z, int layer), (x, y, z, layer), x, y, z, layer)

CUSHIM_READER(tex1Dfetch, (int index), (index), return cushim::fetch<T>(object, index))

CUSHIM_READER(tex2Dgather, (float x, float y, int channel = 0), (x, y, channel),
              return cushim::read_texture<T>(object, CUSHIM_TEXTURE_GATHER, {cudaTextureType2D, x, y, 0, 0}, channel))

/* surfSHAPEread and surfSHAPEwrite; the last arguments are x, y and z. */
#define CUSHIM_SURFACE(shape, parameters, names, ...)                                                                  \
    CUSHIM_READER(surf##shape##read, (CUSHIM_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap),    \
                  (CUSHIM_LIST names, mode), return cushim::read_surface<T>(object, __VA_ARGS__, mode))                \
    template <class T>                                                                                                 \
    CUSHIM_DEVICE_INLINE void surf##shape##write(T value, cudaSurfaceObject_t object, CUSHIM_LIST parameters,          \
                                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)                  \
    {                                                                                                                  \
        cushim::write_surface<T>(value, object, __VA_ARGS__, mode);                                                    \
    }

CUSHIM_SURFACE(1D, (int x), (x), x, 0, 0)
CUSHIM_SURFACE(2D, (int x, int y), (x, y), x, y, 0)
CUSHIM_SURFACE(3D, (int x, int y, int z), (x, y, z), x, y, z)
CUSHIM_SURFACE(Cubemap, (int x, int y, int face), (x, y, face), x, y, face)
CUSHIM_SURFACE(1DLayered, (int x, int layer), (x, layer), x, 0, layer)
CUSHIM_SURFACE(2DLayered, (int x, int y, int layer), (x, y, layer), x, y, layer)
CUSHIM_SURFACE(CubemapLayered, (int x, int y, int face), (x, y, face), x, y, face)

#undef CUSHIM_SURFACE
#undef CUSHIM_TEXTURE
#undef CUSHIM_READER
#undef CUSHIM_LIST

#endif
