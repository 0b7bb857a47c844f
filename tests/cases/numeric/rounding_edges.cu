// Every rounding-mode intrinsic and exact function at overflow, underflow, cancellation, zeros, infinities and NaN.
// engines: simd fiber
#define MODES(f, ...) \
    X(any_nan(f##_rn(__VA_ARGS__))) X(any_nan(f##_rz(__VA_ARGS__))) \
    X(any_nan(f##_rd(__VA_ARGS__))) X(any_nan(f##_ru(__VA_ARGS__)))
#define EXACT(f, ...) X(any_nan(f(__VA_ARGS__)))
#define PROLOGUE int exponent; float whole;
#define EXPRESSIONS \
    MODES(__fadd, a, b) MODES(__fsub, a, b) MODES(__fmul, a, b) MODES(__fdiv, a, b) MODES(__fmaf, a, b, c) \
    MODES(__frcp, a) MODES(__fsqrt, a) MODES(__dadd, x, y) MODES(__dsub, x, y) MODES(__dmul, x, y) MODES(__ddiv, x, y) \
    MODES(__fma, x, y, z) MODES(__drcp, x) MODES(__dsqrt, x) MODES(__double2float, x) MODES(__float2int, a) \
    MODES(__float2uint, a) MODES(__float2ll, a) MODES(__float2ull, a) MODES(__double2int, x) MODES(__double2uint, x) \
    MODES(__double2ll, x) MODES(__double2ull, x) MODES(__int2float, u) MODES(__uint2float, u) MODES(__ll2float, wide) \
    MODES(__ull2float, wide) MODES(__ll2double, wide) MODES(__ull2double, wide) EXACT(__frsqrt_rn, a) \
    EXACT(__saturatef, a) EXACT(fminf, a, b) EXACT(fmaxf, a, b) EXACT(fmin, x, y) EXACT(fmax, x, y) EXACT(fdimf, a, b) \
    EXACT(fdim, x, y) EXACT(roundf, a) EXACT(round, x) EXACT(nearbyintf, a) EXACT(lroundf, a) EXACT(llround, x) \
    EXACT(lrintf, a) EXACT(llrint, x) EXACT(fmodf, a, b) EXACT(fmod, x, y) EXACT(remainderf, a, b) \
    EXACT(remainder, x, y) EXACT(nextafterf, a, b) EXACT(nextafter, x, y) EXACT(logbf, a) EXACT(logb, x) \
    EXACT(ilogbf, a) EXACT(ilogb, x) EXACT(ldexpf, a, int(u) % 300) EXACT(scalbn, x, int(u) % 2200) \
    EXACT(scalblnf, a, wide) EXACT(modff, a, &whole) X(any_nan(whole)) EXACT(frexpf, a, &exponent) X(exponent) \
    EXACT(frexp, x, &exponent) X(exponent) EXACT(remquof, a, b, &exponent) X(exponent % 8)
#include "parts/tabulate.h"
