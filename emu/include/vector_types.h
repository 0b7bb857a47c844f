/* vector_types.h: char1 to double4, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include <host_defines.h>

#define CUSHIM_VECTOR(name, alignment, ...)                                                                            \
    typedef struct __align__(alignment) name {                                                                         \
        __VA_ARGS__;                                                                                                   \
    } name;
#define CUSHIM_VECTOR1(name, element, alignment) CUSHIM_VECTOR(name, alignment, element x)
#define CUSHIM_VECTOR2(name, element, alignment) CUSHIM_VECTOR(name, alignment, element x, y)
#define CUSHIM_VECTOR3(name, element, alignment) CUSHIM_VECTOR(name, alignment, element x, y, z)
#define CUSHIM_VECTOR4(name, element, alignment) CUSHIM_VECTOR(name, alignment, element x, y, z, w)
#include <cushim/vectors.def>
#undef CUSHIM_VECTOR

#if defined(__cplusplus) && __cplusplus >= 201103L
#define CUSHIM_DIM3_MEMBER CUSHIM_HOST_DEVICE_INLINE constexpr
#else
#define CUSHIM_DIM3_MEMBER CUSHIM_HOST_DEVICE_INLINE
#endif

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    CUSHIM_DIM3_MEMBER dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
        : x(width), y(height), z(depth)
    {
    }
    CUSHIM_DIM3_MEMBER dim3(uint3 size) : x(size.x), y(size.y), z(size.z)
    {
    }
    CUSHIM_DIM3_MEMBER operator uint3() const
    {
        return __extension__(uint3){x, y, z};
    }
#endif
} dim3;

#undef CUSHIM_DIM3_MEMBER

#endif
