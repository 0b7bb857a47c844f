// What each function of the math API, in both precisions, makes of special values.
// engines: simd fiber
#define ONE(name) X(name##f(a)) X(name(x))
#define TWO(name) X(name##f(a, b)) X(name(x, y))
#define EXPRESSIONS \
    ONE(rsqrt) ONE(cbrt) ONE(rcbrt) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p) \
    ONE(sin) ONE(cos) ONE(tan) ONE(sinpi) ONE(cospi) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh) \
    ONE(asinh) ONE(acosh) ONE(atanh) ONE(erf) ONE(erfc) ONE(erfcx) ONE(erfinv) ONE(erfcinv) ONE(normcdf) \
    ONE(normcdfinv) ONE(lgamma) ONE(tgamma) ONE(j0) ONE(j1) ONE(y0) ONE(y1) ONE(cyl_bessel_i0) ONE(cyl_bessel_i1) \
    TWO(pow) TWO(atan2) TWO(hypot) TWO(rhypot) X(jnf(2, a + 0.25F)) X(jn(-1, x)) X(ynf(-2, a)) X(yn(2, x + 0)) \
    X(norm3df(a, b, 2)) X(rnorm3d(x, y, 0)) X(norm4d(x, y, 1, x)) X(rnorm4df(a, b, 1, a)) X(normf(2, &in[threadIdx.x].x))
#include "parts/special_values.h"
