/* math_overloads.h: the __device__ side of math_functions.h, for clang's CUDA mode. */

#define CUSHIM_DEVICE_FUNCTION(result, name, parameters, value)                                                        \
    CUSHIM_DEVICE_INLINE result name parameters                                                                        \
    {                                                                                                                  \
        return value;                                                                                                  \
    }

#ifdef __CUSHIM_FAST_MATH__
#define cushim_expf cushim_fast_expf
#define cushim_exp10f cushim_fast_exp10f
#define cushim_logf cushim_fast_logf
#define cushim_log2f cushim_approx_lg2
#define cushim_log10f cushim_fast_log10f
#define cushim_powf cushim_fast_powf
#define cushim_sinf cushim_approx_sin
#define cushim_cosf cushim_approx_cos
#define cushim_tanf cushim_fast_tanf
#define cushim_sincosf cushim_fast_sincosf
#define cushim_tanhf cushim_approx_tanh
#endif

namespace cushim_math
{

#define CUSHIM_REAL float
#define CUSHIM_OTHER(origin, result, name, parameters, arguments)                                                      \
    CUSHIM_DEVICE_FUNCTION(result, name##f, parameters, cushim_##name##f arguments)                                    \
    CUSHIM_DEVICE_FUNCTION(result, name, parameters, cushim_##name##f arguments)
#include "math_api.def"
#undef CUSHIM_REAL
#undef CUSHIM_OTHER
#define CUSHIM_REAL double
#define CUSHIM_OTHER(origin, result, name, parameters, arguments)                                                      \
    CUSHIM_DEVICE_FUNCTION(result, name, parameters, cushim_##name arguments)
#include "math_api.def"
#undef CUSHIM_OTHER

/* Integers and mixed precisions count as double. These templates have the shape of <cmath>'s, which they displace. */

template <class Result, class X, class Y = X, class Z = X>
using if_numbers = typename std::enable_if<
    std::is_arithmetic<X>::value && std::is_arithmetic<Y>::value && std::is_arithmetic<Z>::value, Result>::type;

#define CUSHIM_PROMOTE_FIRST(name, second)                                                                             \
    template <class X> CUSHIM_DEVICE_INLINE if_numbers<double, X> name(X x, second y)                                  \
    {                                                                                                                  \
        return cushim_##name(x, y);                                                                                    \
    }
CUSHIM_PROMOTE_FIRST(frexp, int *)
CUSHIM_PROMOTE_FIRST(ldexp, int)
CUSHIM_PROMOTE_FIRST(scalbn, int)
CUSHIM_PROMOTE_FIRST(scalbln, long)
#undef CUSHIM_PROMOTE_FIRST

template <class X, class Y, class Z> CUSHIM_DEVICE_INLINE if_numbers<double, X, Y, Z> fma(X x, Y y, Z z)
{
    return cushim_fma(x, y, z);
}

template <class X, class Y> CUSHIM_DEVICE_INLINE if_numbers<double, X, Y> remquo(X x, Y y, int *quotient)
{
    return cushim_remquo(x, y, quotient);
}

#pragma push_macro("CUSHIM_UNARY")
#pragma push_macro("CUSHIM_BINARY")
#undef CUSHIM_UNARY
#undef CUSHIM_BINARY
#define CUSHIM_UNARY(origin, result, name)                                                                             \
    template <class X> CUSHIM_DEVICE_INLINE if_numbers<result, X> name(X x)                                            \
    {                                                                                                                  \
        return cushim_##name(x);                                                                                       \
    }
#define CUSHIM_BINARY(origin, name)                                                                                    \
    template <class X, class Y> CUSHIM_DEVICE_INLINE if_numbers<double, X, Y> name(X x, Y y)                           \
    {                                                                                                                  \
        return cushim_##name(x, y);                                                                                    \
    }
#define CUSHIM_OTHER(...)
#include "math_api.def"
#undef CUSHIM_OTHER
#pragma pop_macro("CUSHIM_UNARY")
#pragma pop_macro("CUSHIM_BINARY")

/* Negated as unsigned, so that the lowest value maps to itself as it does on the GPU. */
CUSHIM_DEVICE_FUNCTION(int, abs, (int x), x < 0 ? 0U - x : x)
CUSHIM_DEVICE_FUNCTION(long, abs, (long x), x < 0 ? 0UL - x : x)
CUSHIM_DEVICE_FUNCTION(long long, abs, (long long x), x < 0 ? 0ULL - x : x)
CUSHIM_DEVICE_FUNCTION(long, labs, (long x), abs(x))
CUSHIM_DEVICE_FUNCTION(long long, llabs, (long long x), abs(x))
CUSHIM_DEVICE_FUNCTION(float, nanf, (const char *), __builtin_nanf("0x3fffff"))
CUSHIM_DEVICE_FUNCTION(double, nan, (const char *), -__builtin_nan(""))

} // namespace cushim_math

#define CUSHIM_EXPORT_CUDA(name) using cushim_math::name;
#define CUSHIM_EXPORT_GNU CUSHIM_EXPORT_CUDA
#define CUSHIM_EXPORT_STD(name)                                                                                        \
    using cushim_math::name;                                                                                           \
    namespace std                                                                                                      \
    {                                                                                                                  \
    using cushim_math::name;                                                                                           \
    }
#define CUSHIM_OTHER(origin, result, name, ...) CUSHIM_EXPORT_##origin(name) CUSHIM_EXPORT_##origin(name##f)
#include "math_api.def"
CUSHIM_EXPORT_STD(abs)
CUSHIM_EXPORT_STD(labs)
CUSHIM_EXPORT_STD(llabs)
CUSHIM_EXPORT_STD(nan)
CUSHIM_EXPORT_STD(nanf)
#undef CUSHIM_OTHER
#undef CUSHIM_REAL
#undef CUSHIM_EXPORT_CUDA
#undef CUSHIM_EXPORT_GNU
#undef CUSHIM_EXPORT_STD

/* isnan and its kin are constexpr in <cmath>, which makes them device functions. These are their older names. */
CUSHIM_DEVICE_FUNCTION(int, __isnanf, (float x), __builtin_isnan(x))
CUSHIM_DEVICE_FUNCTION(int, __isnan, (double x), __builtin_isnan(x))
CUSHIM_DEVICE_FUNCTION(int, __isinff, (float x), __builtin_isinf(x))
CUSHIM_DEVICE_FUNCTION(int, __isinf, (double x), __builtin_isinf(x))
CUSHIM_DEVICE_FUNCTION(int, __finitef, (float x), __builtin_isfinite(x))
CUSHIM_DEVICE_FUNCTION(int, __finite, (double x), __builtin_isfinite(x))
CUSHIM_DEVICE_FUNCTION(int, __signbitf, (float x), __builtin_signbit(x))
CUSHIM_DEVICE_FUNCTION(int, __signbit, (double x), __builtin_signbit(x))

#undef CUSHIM_DEVICE_FUNCTION
