// --use_fast_math swaps in the fast intrinsics, also through std::, and flushes floats but not doubles.
// engines: simd fiber
// flags: --use_fast_math
#define EXPRESSIONS \
    X(powf(a, b)) X(std::pow(a, b)) X(pow(x, y)) X(powf(a, 2)) X(expf(-a)) X(std::exp(-a)) X(exp(-x)) X(exp2f(-1.4F * a)) \
    X(4 + logf(a)) X(4 + log2f(a)) X(4 + sinf(a)) X(cosf(a)) X(4 + tanhf(a)) X(sqrtf(a)) X(rsqrtf(a)) X(fdividef(a, b)) \
    X(fmaxf(a, 0)) X(coshf(a)) X(erff(a))
#include "parts/special_values.h"
