/* libm.c: the less common functions, from the host's libm, one lane at a time.
 *
 * Whatever is not exact is computed in the next wider type, which leaves an error just over half an ulp. */
#include <cushim/math_library.h>

#include <limits.h>
#include <math.h>

#define DEFINE(result, name, parameters, ...)                                                                          \
    result cushim_##name parameters                                                                                    \
    {                                                                                                                  \
        return (result)(__VA_ARGS__);                                                                                  \
    }

/* Exact functions */

#define DEFINE_EXACT(real, f)                                                                                          \
    DEFINE(real, fmod##f, (real x, real y), fmod##f(x, y))                                                             \
    DEFINE(real, remainder##f, (real x, real y), remainder##f(x, y))                                                   \
    DEFINE(real, remquo##f, (real x, real y, int *quotient), *quotient = 0, remquo##f(x, y, quotient))                 \
    DEFINE(real, nextafter##f, (real x, real y), nextafter##f(x, y))                                                   \
    DEFINE(real, frexp##f, (real x, int *exponent), frexp##f(x, exponent))                                             \
    DEFINE(real, logb##f, (real x), logb##f(x))                                                                        \
    DEFINE(int, ilogb##f, (real x), x == 0 || isnan(x) ? INT_MIN : ilogb##f(x))
DEFINE_EXACT(float, f)
DEFINE_EXACT(double, )
DEFINE(double, ldexp, (double x, int exponent), ldexp(x, exponent))
DEFINE(double, scalbn, (double x, int exponent), scalbn(x, exponent))
DEFINE(double, scalbln, (double x, long exponent), scalbln(x, exponent))

/* Those whose float form is inlined */

#define DEFINE_DOUBLE(name) DEFINE(double, name, (double x), name##l(x))
DEFINE_DOUBLE(exp10)
DEFINE_DOUBLE(expm1)
DEFINE_DOUBLE(log1p)
DEFINE_DOUBLE(sinh)
DEFINE_DOUBLE(cosh)
DEFINE_DOUBLE(tanh)
DEFINE_DOUBLE(erf)
DEFINE(double, hypot, (double x, double y), hypotl(x, y))

/* The C library has these five to within an ulp, and far sooner than in long double. */
DEFINE(double, tan, (double x), tan(x))
DEFINE(double, asin, (double x), asin(x))
DEFINE(double, acos, (double x), acos(x))
DEFINE(double, atan, (double x), atan(x))
DEFINE(double, atan2, (double y, double x), atan2(y, x))

/* The rest, in both precisions */

#define DEFINE_BOTH(name) DEFINE_DOUBLE(name) DEFINE(float, name##f, (float x), name((double)x))
DEFINE_BOTH(cbrt)
DEFINE_BOTH(asinh)
DEFINE_BOTH(acosh)
DEFINE_BOTH(atanh)
DEFINE_BOTH(erfc)
DEFINE_BOTH(tgamma)
DEFINE_BOTH(j0)
DEFINE_BOTH(j1)
DEFINE_BOTH(y0)
DEFINE_BOTH(y1)

/* Plain lgamma writes the global signgam, from many threads at once. */
DEFINE(float, lgammaf, (float x), lgamma_r(x, &(int){0}))
DEFINE(double, lgamma, (double x), lgammal_r(x, &(int){0}))

/* CUDA has no negative orders. */
#define DEFINE_BESSEL(name)                                                                                            \
    DEFINE(float, name##f, (int order, float x), order < 0 ? NAN : name(order, x))                                     \
    DEFINE(double, name, (int order, double x), order < 0 ? NAN : name##l(order, x))
DEFINE_BESSEL(jn)
DEFINE_BESSEL(yn)
