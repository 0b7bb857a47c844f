/* vector_functions.h: make_char1 to make_double4. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include <vector_types.h>

#define CUSHIM_MAKE_VECTOR(name, parameters, ...)                                                                      \
    static CUSHIM_HOST_DEVICE_INLINE name make_##name parameters                                                       \
    {                                                                                                                  \
        name vector = {__VA_ARGS__};                                                                                   \
        return vector;                                                                                                 \
    }
#define CUSHIM_VECTOR1(name, T, alignment) CUSHIM_MAKE_VECTOR(name, (T x), x)
#define CUSHIM_VECTOR2(name, T, alignment) CUSHIM_MAKE_VECTOR(name, (T x, T y), x, y)
#define CUSHIM_VECTOR3(name, T, alignment) CUSHIM_MAKE_VECTOR(name, (T x, T y, T z), x, y, z)
#define CUSHIM_VECTOR4(name, T, alignment) CUSHIM_MAKE_VECTOR(name, (T x, T y, T z, T w), x, y, z, w)
#include <cushim/vectors.def>
#undef CUSHIM_MAKE_VECTOR

#endif
