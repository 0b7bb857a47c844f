/* intrinsics.h: the arithmetic intrinsics of device code: fast math, rounding modes, casts, integers, SIMD-video. */
#ifndef CUSHIM_INTRINSICS_H
#define CUSHIM_INTRINSICS_H

#include <cushim/bits.h>
#include <cushim/math_library.h>
#include <device_types.h>
#include <math_functions.h>
#include <vector_types.h>

#define CUSHIM_INTRINSIC(result, name, parameters, ...)                                                                \
    CUSHIM_DEVICE_INLINE result name parameters                                                                        \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }

/* Fast math */

#if defined(__clang__) && defined(__CUDA__)
CUSHIM_INTRINSIC(float, __expf, (float x), cushim_fast_expf(x))
CUSHIM_INTRINSIC(float, __exp10f, (float x), cushim_fast_exp10f(x))
CUSHIM_INTRINSIC(float, __logf, (float x), cushim_fast_logf(x))
CUSHIM_INTRINSIC(float, __log2f, (float x), cushim_approx_lg2(x))
CUSHIM_INTRINSIC(float, __log10f, (float x), cushim_fast_log10f(x))
CUSHIM_INTRINSIC(float, __powf, (float x, float y), cushim_fast_powf(x, y))
CUSHIM_INTRINSIC(float, __sinf, (float x), cushim_approx_sin(x))
CUSHIM_INTRINSIC(float, __cosf, (float x), cushim_approx_cos(x))
CUSHIM_INTRINSIC(float, __tanf, (float x), cushim_fast_tanf(x))
CUSHIM_INTRINSIC(float, __tanhf, (float x), cushim_approx_tanh(x))
CUSHIM_INTRINSIC(void, __sincosf, (float x, float *sine, float *cosine), cushim_fast_sincosf(x, sine, cosine))
#else
/* glibc declares these names for itself, and without __device__ they cannot be overloaded. */
#define __expf cushim_fast_expf
#define __exp10f cushim_fast_exp10f
#define __logf cushim_fast_logf
#define __log2f cushim_approx_lg2
#define __log10f cushim_fast_log10f
#define __powf cushim_fast_powf
#define __sinf cushim_approx_sin
#define __cosf cushim_approx_cos
#define __tanf cushim_fast_tanf
#define __tanhf cushim_approx_tanh
#define __sincosf cushim_fast_sincosf
#endif
CUSHIM_INTRINSIC(float, __fdividef, (float x, float y), cushim_approx_div(x, y))
CUSHIM_INTRINSIC(float, __saturatef, (float x), cushim_saturate_f32(x))
CUSHIM_INTRINSIC(double, fdivide, (double x, double y), x / y)
#ifdef __CUSHIM_FAST_MATH__
CUSHIM_INTRINSIC(float, fdividef, (float x, float y), cushim_approx_div(x, y))
#else
CUSHIM_INTRINSIC(float, fdividef, (float x, float y), x / y)
#endif

namespace cushim_math
{
__device__ CUSHIM_SPARED_INLINE float ieee_fma(float x, float y, float z, cushim_rounding mode)
{
    return cushim_fma_f32(x, y, z, mode);
}
} // namespace cushim_math

/* Rounding modes. Each row is NAME_rn, _rz, _rd and _ru, which add their mode to the arguments. */

#define CUSHIM_ROUNDED(result, name, parameters, function, ...)                                                        \
    CUSHIM_INTRINSIC(result, name##_rn, parameters, function(__VA_ARGS__, CUSHIM_ROUND_NEAREST))                       \
    CUSHIM_INTRINSIC(result, name##_rz, parameters, function(__VA_ARGS__, CUSHIM_ROUND_ZERO))                          \
    CUSHIM_INTRINSIC(result, name##_rd, parameters, function(__VA_ARGS__, CUSHIM_ROUND_DOWN))                          \
    CUSHIM_INTRINSIC(result, name##_ru, parameters, function(__VA_ARGS__, CUSHIM_ROUND_UP))
CUSHIM_ROUNDED(float, __fadd, (float x, float y), cushim_add_f32, x, y)
CUSHIM_ROUNDED(float, __fsub, (float x, float y), cushim_add_f32, x, -y)
CUSHIM_ROUNDED(float, __fmul, (float x, float y), cushim_mul_f32, x, y)
CUSHIM_ROUNDED(float, __fdiv, (float x, float y), cushim_div_f32, x, y)
CUSHIM_ROUNDED(float, __frcp, (float x), cushim_div_f32, 1, x)
CUSHIM_ROUNDED(float, __fsqrt, (float x), cushim_sqrt_f32, x)
CUSHIM_ROUNDED(float, __fmaf, (float x, float y, float z), cushim_fma_f32, x, y, z)
CUSHIM_ROUNDED(float, __fmaf_ieee, (float x, float y, float z), cushim_math::ieee_fma, x, y, z)
CUSHIM_ROUNDED(double, __dadd, (double x, double y), cushim_add_f64, x, y)
CUSHIM_ROUNDED(double, __dsub, (double x, double y), cushim_add_f64, x, -y)
CUSHIM_ROUNDED(double, __dmul, (double x, double y), cushim_mul_f64, x, y)
CUSHIM_ROUNDED(double, __ddiv, (double x, double y), cushim_div_f64, x, y)
CUSHIM_ROUNDED(double, __drcp, (double x), cushim_div_f64, 1, x)
CUSHIM_ROUNDED(double, __dsqrt, (double x), cushim_sqrt_f64, x)
CUSHIM_ROUNDED(double, __fma, (double x, double y, double z), cushim_fma_f64, x, y, z)
CUSHIM_ROUNDED(int, __float2int, (float x), cushim_f32_to_s32, x)
CUSHIM_ROUNDED(unsigned, __float2uint, (float x), cushim_f32_to_u32, x)
CUSHIM_ROUNDED(long long, __float2ll, (float x), cushim_f32_to_s64, x)
CUSHIM_ROUNDED(unsigned long long, __float2ull, (float x), cushim_f32_to_u64, x)
CUSHIM_ROUNDED(int, __double2int, (double x), cushim_f64_to_s32, x)
CUSHIM_ROUNDED(unsigned, __double2uint, (double x), cushim_f64_to_u32, x)
CUSHIM_ROUNDED(long long, __double2ll, (double x), cushim_f64_to_s64, x)
CUSHIM_ROUNDED(unsigned long long, __double2ull, (double x), cushim_f64_to_u64, x)
CUSHIM_ROUNDED(float, __double2float, (double x), cushim_f64_to_f32, x)
CUSHIM_ROUNDED(float, __int2float, (int x), cushim_s32_to_f32, x)
CUSHIM_ROUNDED(float, __uint2float, (unsigned x), cushim_u32_to_f32, x)
CUSHIM_ROUNDED(float, __ll2float, (long long x), cushim_s64_to_f32, x)
CUSHIM_ROUNDED(float, __ull2float, (unsigned long long x), cushim_u64_to_f32, x)
CUSHIM_ROUNDED(double, __ll2double, (long long x), cushim_s64_to_f64, x)
CUSHIM_ROUNDED(double, __ull2double, (unsigned long long x), cushim_u64_to_f64, x)
#undef CUSHIM_ROUNDED
CUSHIM_INTRINSIC(float, __frsqrt_rn, (float x), cushim_rsqrt_f32(x))
CUSHIM_INTRINSIC(double, __int2double_rn, (int x), x)
CUSHIM_INTRINSIC(double, __uint2double_rn, (unsigned x), x)

/* Casts that keep the bits */

#define CUSHIM_CAST(to, name, from) CUSHIM_INTRINSIC(to, name, (from x), cushim::bit_cast<to>(x))
CUSHIM_CAST(int, __float_as_int, float)
CUSHIM_CAST(unsigned, __float_as_uint, float)
CUSHIM_CAST(float, __int_as_float, int)
CUSHIM_CAST(float, __uint_as_float, unsigned)
CUSHIM_CAST(long long, __double_as_longlong, double)
CUSHIM_CAST(double, __longlong_as_double, long long)
#undef CUSHIM_CAST

namespace cushim_math
{
CUSHIM_HOST_DEVICE_INLINE uint64_t join(uint32_t high, uint32_t low)
{
    return uint64_t{high} << 32 | low;
}
CUSHIM_HOST_DEVICE_INLINE int low_24_bits(unsigned x)
{
    return static_cast<int>(x << 8) >> 8;
}
} // namespace cushim_math

CUSHIM_INTRINSIC(int, __double2hiint, (double x), __double_as_longlong(x) >> 32)
CUSHIM_INTRINSIC(int, __double2loint, (double x), __double_as_longlong(x))
CUSHIM_INTRINSIC(double, __hiloint2double, (int high, int low), __longlong_as_double(cushim_math::join(high, low)))

/* Integers */

CUSHIM_INTRINSIC(int, __popc, (unsigned x), __builtin_popcount(x))
CUSHIM_INTRINSIC(int, __popcll, (unsigned long long x), __builtin_popcountll(x))
CUSHIM_INTRINSIC(int, __clz, (int x), x ? __builtin_clz(x) : 32)
CUSHIM_INTRINSIC(int, __clzll, (long long x), x ? __builtin_clzll(x) : 64)
CUSHIM_INTRINSIC(int, __ffs, (int x), __builtin_ffs(x))
CUSHIM_INTRINSIC(int, __ffsll, (long long x), __builtin_ffsll(x))
CUSHIM_INTRINSIC(unsigned, __fns, (unsigned mask, unsigned base, int offset), cushim_find_set_bit(mask, base, offset))
CUSHIM_INTRINSIC(unsigned, __brev, (unsigned x), cushim_reverse_bits(x))
CUSHIM_INTRINSIC(unsigned long long, __brevll, (unsigned long long x), cushim_math::join(__brev(x), __brev(x >> 32)))
CUSHIM_INTRINSIC(unsigned, __byte_perm, (unsigned x, unsigned y, unsigned from), cushim_permute_bytes(x, y, from))
CUSHIM_INTRINSIC(unsigned short, __nv_bswap16, (unsigned short x), __builtin_bswap16(x))
CUSHIM_INTRINSIC(unsigned, __nv_bswap32, (unsigned x), __builtin_bswap32(x))
CUSHIM_INTRINSIC(unsigned long long, __nv_bswap64, (unsigned long long x), __builtin_bswap64(x))

CUSHIM_INTRINSIC(int, __mul24, (int x, int y), 1U * cushim_math::low_24_bits(x) * cushim_math::low_24_bits(y))
CUSHIM_INTRINSIC(unsigned, __umul24, (unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
CUSHIM_INTRINSIC(int, __mulhi, (int x, int y), int64_t{x} * y >> 32)
CUSHIM_INTRINSIC(unsigned, __umulhi, (unsigned x, unsigned y), uint64_t{x} * y >> 32)
CUSHIM_INTRINSIC(long long, __mul64hi, (long long x, long long y), __int128_t{x} * y >> 64)
CUSHIM_INTRINSIC(unsigned long long, __umul64hi, (unsigned long long x, unsigned long long y), __uint128_t{x} * y >> 64)

CUSHIM_INTRINSIC(unsigned, __sad, (int x, int y, unsigned sum), sum + max(x, y) - min(x, y))
CUSHIM_INTRINSIC(unsigned, __usad, (unsigned x, unsigned y, unsigned sum), sum + max(x, y) - min(x, y))
CUSHIM_INTRINSIC(int, __hadd, (int x, int y), (x & y) + ((x ^ y) >> 1))
CUSHIM_INTRINSIC(int, __rhadd, (int x, int y), (x | y) - ((x ^ y) >> 1))
CUSHIM_INTRINSIC(unsigned, __uhadd, (unsigned x, unsigned y), (x & y) + ((x ^ y) >> 1))
CUSHIM_INTRINSIC(unsigned, __urhadd, (unsigned x, unsigned y), (x | y) - ((x ^ y) >> 1))

#define CUSHIM_FUNNEL(suffix, amount)                                                                                  \
    CUSHIM_INTRINSIC(unsigned, __funnelshift_l##suffix, (unsigned low, unsigned high, unsigned shift),                 \
                     cushim_math::join(high, low) << (amount) >> 32)                                                   \
    CUSHIM_INTRINSIC(unsigned, __funnelshift_r##suffix, (unsigned low, unsigned high, unsigned shift),                 \
                     cushim_math::join(high, low) >> (amount))
CUSHIM_FUNNEL(, shift & 31)
CUSHIM_FUNNEL(c, min(shift, 32U))
#undef CUSHIM_FUNNEL

#define CUSHIM_OF_VECTORS(type, name, X, Y)                                                                            \
    CUSHIM_INTRINSIC(type, name, (X x, Y y, type sum), name(cushim::bit_cast<type>(x), cushim::bit_cast<type>(y), sum))
#define CUSHIM_DOT_PRODUCTS(type, is_signed, Bytes, Halves)                                                            \
    CUSHIM_INTRINSIC(type, __dp4a, (type x, type y, type sum), sum + cushim_dot4(x, is_signed, y, is_signed))          \
    CUSHIM_INTRINSIC(type, __dp2a_lo, (type x, type y, type sum), sum + cushim_dot2(x, is_signed, y, is_signed))       \
    CUSHIM_INTRINSIC(type, __dp2a_hi, (type x, type y, type sum), __dp2a_lo(x, y >> 16, sum))                          \
    CUSHIM_OF_VECTORS(type, __dp4a, Bytes, Bytes)                                                                      \
    CUSHIM_OF_VECTORS(type, __dp2a_lo, Halves, Bytes)                                                                  \
    CUSHIM_OF_VECTORS(type, __dp2a_hi, Halves, Bytes)
CUSHIM_DOT_PRODUCTS(int, true, char4, short2)
CUSHIM_DOT_PRODUCTS(unsigned, false, uchar4, ushort2)
#undef CUSHIM_OF_VECTORS
#undef CUSHIM_DOT_PRODUCTS

/* SIMD-video */

#define CUSHIM_VIDEO_UNARY(name, is_signed, lane)                                                                      \
    CUSHIM_INTRINSIC(unsigned, __##name##2, (unsigned x), cushim_##name##2(x))                                         \
    CUSHIM_INTRINSIC(unsigned, __##name##4, (unsigned x), cushim_##name##4(x))
#define CUSHIM_VIDEO_BINARY(name, is_signed, lane)                                                                     \
    CUSHIM_INTRINSIC(unsigned, __##name##2, (unsigned x, unsigned y), cushim_##name##2(x, y))                          \
    CUSHIM_INTRINSIC(unsigned, __##name##4, (unsigned x, unsigned y), cushim_##name##4(x, y))
#define CUSHIM_VIDEO_SUM CUSHIM_VIDEO_BINARY
#include <cushim/video.def>

#undef CUSHIM_INTRINSIC

#include <cushim/dpx.h>

#endif
