/* reference_reads.h: the device functions on texture and surface references. Each passes its arguments on to the
 * function of the same name on objects. */
#ifndef CUSHIM_COMPAT_REFERENCE_READS_H
#define CUSHIM_COMPAT_REFERENCE_READS_H
#if __cplusplus >= 201103L

#include <cushim/compat/reference_calls.h>

namespace cushim
{
/* What reading a texel of type T gives: `value`, or `gathered` for one channel of four texels. */
template <class T, cudaTextureReadMode Mode> struct read_as;

#define CUSHIM_READ_AS(T, Normalized, Gathered)                                                                        \
    template <> struct read_as<T, cudaReadModeElementType> {                                                           \
        typedef T value;                                                                                               \
        typedef Gathered gathered;                                                                                     \
    };                                                                                                                 \
    template <> struct read_as<T, cudaReadModeNormalizedFloat> {                                                       \
        typedef Normalized value;                                                                                      \
        typedef float4 gathered;                                                                                       \
    };
#define CUSHIM_READ_VECTORS_AS(vector, Channel)                                                                        \
    CUSHIM_READ_AS(Channel, float, vector##4)                                                                          \
    CUSHIM_READ_AS(vector##1, float1, vector##4)                                                                       \
    CUSHIM_READ_AS(vector##2, float2, vector##4)                                                                       \
    CUSHIM_READ_AS(vector##4, float4, vector##4)
CUSHIM_READ_AS(char, float, char4)
CUSHIM_READ_VECTORS_AS(char, signed char)
CUSHIM_READ_VECTORS_AS(uchar, unsigned char)
CUSHIM_READ_VECTORS_AS(short, short)
CUSHIM_READ_VECTORS_AS(ushort, unsigned short)
CUSHIM_READ_VECTORS_AS(int, int)
CUSHIM_READ_VECTORS_AS(uint, unsigned)
CUSHIM_READ_VECTORS_AS(float, float)
#undef CUSHIM_READ_VECTORS_AS
#undef CUSHIM_READ_AS
} // namespace cushim

#define CUSHIM_TEXTURE_READ(name, shape, result)                                                                       \
    template <class T, cudaTextureReadMode Mode, class... Arguments>                                                   \
    __device__ __forceinline__ typename cushim::read_as<T, Mode>::result name(                                         \
        const cushim_texture<T, cudaTextureType##shape, Mode> &reference, Arguments... arguments)                      \
    {                                                                                                                  \
        return name<typename cushim::read_as<T, Mode>::result>(reference.object, arguments...);                        \
    }

#define CUSHIM_SHAPE(shape)                                                                                            \
    CUSHIM_TEXTURE_READ(tex##shape, shape, value)                                                                      \
    CUSHIM_TEXTURE_READ(tex##shape##Lod, shape, value)                                                                 \
    CUSHIM_TEXTURE_READ(tex##shape##Grad, shape, value)                                                                \
    template <class T, class U, class... Arguments>                                                                    \
    __device__ __forceinline__ T surf##shape##read(const cushim_surface<U, cudaSurfaceType##shape> &reference,         \
                                                   Arguments... arguments)                                             \
    {                                                                                                                  \
        return surf##shape##read<T>(reference.object, arguments...);                                                   \
    }                                                                                                                  \
    template <class T, class U, class... Arguments>                                                                    \
    __device__ __forceinline__ void surf##shape##read(                                                                 \
        T *result, const cushim_surface<U, cudaSurfaceType##shape> &reference, Arguments... arguments)                 \
    {                                                                                                                  \
        *result = surf##shape##read<T>(reference.object, arguments...);                                                \
    }                                                                                                                  \
    template <class T, class U, class... Arguments>                                                                    \
    __device__ __forceinline__ void surf##shape##write(                                                                \
        T value, const cushim_surface<U, cudaSurfaceType##shape> &reference, Arguments... arguments)                   \
    {                                                                                                                  \
        surf##shape##write(value, reference.object, arguments...);                                                     \
    }

CUSHIM_TEXTURE_READ(tex1Dfetch, 1D, value)
CUSHIM_TEXTURE_READ(tex2Dgather, 2D, gathered)
CUSHIM_SHAPE(1D)
CUSHIM_SHAPE(2D)
CUSHIM_SHAPE(3D)
CUSHIM_SHAPE(Cubemap)
CUSHIM_SHAPE(1DLayered)
CUSHIM_SHAPE(2DLayered)
CUSHIM_SHAPE(CubemapLayered)
#undef CUSHIM_SHAPE
#undef CUSHIM_TEXTURE_READ

#endif
#endif
