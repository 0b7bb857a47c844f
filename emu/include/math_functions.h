/* math_functions.h: the math API of a CUDA source, under its C names, as C++ overloads and in namespace std.
 *
 * Under clang, device code gets overloads of its own beside the host's. They come from another namespace, since a
 * __device__ function cannot be declared beside one of <cmath>'s constexpr functions. Any other compiler sees no
 * difference between host and device, so both use the C library, and we add only what that lacks. */
#ifndef CUSHIM_MATH_FUNCTIONS_H
#define CUSHIM_MATH_FUNCTIONS_H

#include <math.h>
#include <stdlib.h>

#if defined(__cplusplus) && defined(__CUDACC__)

#include <cmath>
#include <cushim/math_library.h>
#include <host_defines.h>
#include <type_traits>

#define CUSHIM_UNARY(origin, result, name) CUSHIM_OTHER(origin, result, name, (CUSHIM_REAL x), (x))
#define CUSHIM_BINARY(origin, name) CUSHIM_OTHER(origin, CUSHIM_REAL, name, (CUSHIM_REAL x, CUSHIM_REAL y), (x, y))
#define CUSHIM_OTHER(origin, ...) CUSHIM_DEFINE_##origin(__VA_ARGS__)

/* CUDA's additions, on the host. As templates they give way to a C library or a program that has its own. */

#define CUSHIM_DEFINE_STD(...)
#define CUSHIM_HOST_FUNCTION(result, name, parameters, call)                                                           \
    template <int = 0> inline result name parameters                                                                   \
    {                                                                                                                  \
        return call;                                                                                                   \
    }
#define CUSHIM_REAL float
#define CUSHIM_DEFINE_GNU(result, name, parameters, arguments)                                                         \
    CUSHIM_HOST_FUNCTION(result, name, parameters, name##f arguments)
#define CUSHIM_DEFINE_CUDA(result, name, parameters, arguments)                                                        \
    CUSHIM_HOST_FUNCTION(result, name##f, parameters, cushim_##name##f arguments)                                      \
    CUSHIM_HOST_FUNCTION(result, name, parameters, cushim_##name##f arguments)
#include <cushim/math_api.def>
#undef CUSHIM_REAL
#undef CUSHIM_DEFINE_CUDA
#undef CUSHIM_DEFINE_GNU
#define CUSHIM_REAL double
#define CUSHIM_DEFINE_GNU(...)
#define CUSHIM_DEFINE_CUDA(result, name, parameters, arguments)                                                        \
    CUSHIM_HOST_FUNCTION(result, name, parameters, cushim_##name arguments)
#include <cushim/math_api.def>
#undef CUSHIM_REAL
#undef CUSHIM_DEFINE_CUDA
#undef CUSHIM_DEFINE_GNU
#undef CUSHIM_DEFINE_STD
#undef CUSHIM_HOST_FUNCTION
#undef CUSHIM_OTHER

#if defined(__clang__) && defined(__CUDA__)
#include <cushim/math_overloads.h>
#endif

#undef CUSHIM_UNARY
#undef CUSHIM_BINARY

/* min and max. These too are templates, so that a program may define its own; std::min gives way to them. */

#define CUSHIM_ORDER(low, high, result, left, right)                                                                   \
    template <int = 0> CUSHIM_HOST_DEVICE_INLINE result low(left x, right y)                                           \
    {                                                                                                                  \
        return static_cast<result>(x) < static_cast<result>(y) ? x : y;                                                \
    }                                                                                                                  \
    template <int = 0> CUSHIM_HOST_DEVICE_INLINE result high(left x, right y)                                          \
    {                                                                                                                  \
        return static_cast<result>(x) > static_cast<result>(y) ? x : y;                                                \
    }
#define CUSHIM_ORDER_INTEGERS(type)                                                                                    \
    CUSHIM_ORDER(min, max, type, type, type)                                                                           \
    CUSHIM_ORDER(min, max, unsigned type, unsigned type, unsigned type)                                                \
    CUSHIM_ORDER(min, max, unsigned type, unsigned type, type)                                                         \
    CUSHIM_ORDER(min, max, unsigned type, type, unsigned type)
#define CUSHIM_ORDER_REALS(result, left, right, suffix)                                                                \
    template <int = 0> CUSHIM_HOST_DEVICE_INLINE result min(left x, right y)                                           \
    {                                                                                                                  \
        return cushim_fmin##suffix(x, y);                                                                              \
    }                                                                                                                  \
    template <int = 0> CUSHIM_HOST_DEVICE_INLINE result max(left x, right y)                                           \
    {                                                                                                                  \
        return cushim_fmax##suffix(x, y);                                                                              \
    }
CUSHIM_ORDER_INTEGERS(int)
CUSHIM_ORDER_INTEGERS(long)
CUSHIM_ORDER_INTEGERS(long long)
CUSHIM_ORDER(umin, umax, unsigned, unsigned, unsigned)
CUSHIM_ORDER(llmin, llmax, long long, long long, long long)
CUSHIM_ORDER(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
CUSHIM_ORDER_REALS(float, float, float, f)
CUSHIM_ORDER_REALS(double, double, double, )
CUSHIM_ORDER_REALS(double, float, double, )
CUSHIM_ORDER_REALS(double, double, float, )
#undef CUSHIM_ORDER
#undef CUSHIM_ORDER_INTEGERS
#undef CUSHIM_ORDER_REALS

#endif
#endif
