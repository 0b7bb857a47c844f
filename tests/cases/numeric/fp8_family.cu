// Conversions to and from the 8-bit formats, with and without saturation, alone and packed.
#include <cuda_fp8.h>

template <class T> __device__ T with_bits(unsigned bits)
{
    T value;
    value.__x = bits;
    return value;
}

#define CONVERT(to, pair, ...) \
    X(__nv_cvt_float_to_##to(a, __VA_ARGS__)) X(__nv_cvt_double_to_##to(x, __VA_ARGS__)) \
    X(__nv_cvt_bfloat16raw_to_##to(brain.x, __VA_ARGS__)) X(__nv_cvt_float2_to_##pair(make_float2(a, b), __VA_ARGS__))
#define SATURATIONS(to, pair, choice) CONVERT(to, pair, __NV_NOSAT, choice) CONVERT(to, pair, __NV_SATFINITE, choice)
#define RAW(format) \
    SATURATIONS(fp8, fp8x2, format) X(__nv_cvt_halfraw2_to_fp8x2(halves, __NV_SATFINITE, format)) \
    X(__nv_cvt_fp8_to_halfraw(t, format)) X(__nv_cvt_fp8x2_to_halfraw2(u, format))
#define BACK(type, Class) X(type(with_bits<Class>(t)))
#define CLASSES(One, Two, Four) \
    X(One(a)) X(One(x)) X(One(halves.x)) X(One(wide)) X(One(u)) X(One(short(u))) X(Two(halves)) X(Two(brain)) \
    X(Two(make_double2(x, y))) X(Four(make_float4(a, b, c, 1))) X(Four(halves, __lowhigh2highlow(halves))) \
    BACK(float, One) BACK(__half, One) BACK(__nv_bfloat16, One) BACK(bool, One) BACK(char, One) BACK(uchar, One) \
    BACK(short, One) BACK(unsigned, One) BACK(long, One) X(any_nan(double(with_bits<One>(t)))) \
    X(float2(with_bits<Two>(u))) X(__half2(with_bits<Two>(u))) X(float4(with_bits<Four>(u)).z)
using uchar = unsigned char;
#define PROLOGUE \
    __half2 halves = __floats2half2_rn(a, b); \
    __nv_bfloat162 brain = __floats2bfloat162_rn(a, b);
#define EXPRESSIONS \
    RAW(__NV_E4M3) RAW(__NV_E5M2) SATURATIONS(e8m0, e8m0x2, cudaRoundZero) SATURATIONS(e8m0, e8m0x2, cudaRoundPosInf) \
    X(__nv_cvt_e8m0x2_to_bf162raw(u)) CLASSES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3) \
    CLASSES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2) CLASSES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0)
#include "parts/tabulate.h"
