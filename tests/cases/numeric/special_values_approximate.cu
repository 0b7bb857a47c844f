// What the fast intrinsics and the approximate 16-bit functions make of special values.
// engines: simd fiber
#include <cuda_bf16.h>

// Keeps results whose error is absolute clear of zero.
#define SHIFTED(value) X(4 + (value))
#define NARROW(f) X(float(f(__half(a)))) X(float(f(__nv_bfloat16(a))))
#define EXPRESSIONS \
    X(__expf(a)) X(__exp10f(a)) SHIFTED(__logf(a)) SHIFTED(__log2f(a)) SHIFTED(__log10f(a)) SHIFTED(__sinf(a)) \
    X(__cosf(a)) SHIFTED(__tanf(a)) SHIFTED(__tanhf(a)) X(__powf(a, b)) X(__fdividef(a, b)) X(fdividef(a, b)) \
    X(__cosf(a) == 1) NARROW(hsqrt) NARROW(hrsqrt) NARROW(hrcp) NARROW(hexp) NARROW(hexp2) NARROW(hexp10) NARROW(hlog) \
    NARROW(hlog2) NARROW(hlog10) NARROW(hsin) NARROW(hcos) NARROW(htanh) X(float(__half(a) / __half(b))) \
    X(float(__nv_bfloat16(a) / __nv_bfloat16(b)))
#include "parts/special_values.h"
