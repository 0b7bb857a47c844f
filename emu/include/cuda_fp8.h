/* cuda_fp8.h: the 8-bit formats e4m3 and e5m2, and the scale factor e8m0, alone and in twos and fours.
 *
 * They have conversions but no arithmetic. The classes saturate to the largest finite value. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include <cuda_bf16.h>
#include <device_types.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

namespace cushim
{

/* Each source as a float or a double that equals it. */
CUSHIM_EXPRESSION(float, real_value, (float x), x)
CUSHIM_EXPRESSION(double, real_value, (double x), x)
CUSHIM_EXPRESSION(float, real_value, (__half x), __half2float(x))
CUSHIM_EXPRESSION(float, real_value, (__nv_bfloat16 x), __bfloat162float(x))

#define CUSHIM_TO_FP8(real, source)                                                                                    \
    CUSHIM_EXPRESSION(unsigned, to_fp8, (real x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format),      \
                      format == __NV_E4M3 ? cushim_##source##_to_e4m3(x, saturation == __NV_SATFINITE)                 \
                                          : cushim_##source##_to_e5m2(x, saturation == __NV_SATFINITE))
CUSHIM_TO_FP8(float, f32)
CUSHIM_TO_FP8(double, f64)
#undef CUSHIM_TO_FP8

CUSHIM_EXPRESSION(float, from_fp8, (unsigned char x, __nv_fp8_interpretation_t format),
                  format == __NV_E4M3 ? cushim_e4m3_to_f32(x) : cushim_e5m2_to_f32(x))
CUSHIM_EXPRESSION(unsigned, to_e8m0, (double x, __nv_saturation_t saturation, cudaRoundMode mode),
                  cushim_f64_to_e8m0(x, mode == cudaRoundPosInf, saturation == __NV_SATFINITE))

} // namespace cushim

/* Conversions of bit patterns. In a pair the first value has the low byte. */

#define CUSHIM_FP8_FROM(one_name, two_name, One, Two, Value, convert, Choice)                                          \
    CUSHIM_EXPRESSION(__nv_fp8_storage_t, one_name, (One x, __nv_saturation_t saturation, Choice choice),              \
                      convert(cushim::real_value(Value(x)), saturation, choice))                                       \
    CUSHIM_EXPRESSION(__nv_fp8x2_storage_t, two_name, (Two x, __nv_saturation_t saturation, Choice choice),            \
                      one_name(One{x.x}, saturation, choice) | one_name(One{x.y}, saturation, choice) << 8)
#define CUSHIM_TO_FP8(name, ...)                                                                                       \
    CUSHIM_FP8_FROM(__nv_cvt_##name##_to_fp8, __nv_cvt_##name##2_to_fp8x2, __VA_ARGS__, cushim::to_fp8,                \
                    __nv_fp8_interpretation_t)
#define CUSHIM_TO_E8M0(one, two, ...)                                                                                  \
    CUSHIM_FP8_FROM(__nv_cvt_##one##_to_e8m0, __nv_cvt_##two##_to_e8m0x2, __VA_ARGS__, cushim::to_e8m0, cudaRoundMode)
CUSHIM_TO_FP8(float, float, float2, float)
CUSHIM_TO_FP8(double, double, double2, double)
CUSHIM_TO_FP8(halfraw, __half_raw, __half2_raw, __half)
CUSHIM_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)
CUSHIM_TO_E8M0(float, float2, float, float2, float)
CUSHIM_TO_E8M0(double, double2, double, double2, double)
CUSHIM_TO_E8M0(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)
#undef CUSHIM_FP8_FROM
#undef CUSHIM_TO_FP8
#undef CUSHIM_TO_E8M0

CUSHIM_EXPRESSION(__half_raw, __nv_cvt_fp8_to_halfraw, (__nv_fp8_storage_t x, __nv_fp8_interpretation_t format),
                  __float2half(cushim::from_fp8(x, format)))
CUSHIM_EXPRESSION(__half2_raw, __nv_cvt_fp8x2_to_halfraw2, (__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format),
                  __floats2half2_rn(cushim::from_fp8(x, format), cushim::from_fp8(x >> 8, format)))
CUSHIM_EXPRESSION(__nv_bfloat16_raw, __nv_cvt_e8m0_to_bf16raw, (__nv_fp8_storage_t x),
                  __float2bfloat16(cushim_e8m0_to_f32(x)))
CUSHIM_EXPRESSION(__nv_bfloat162_raw, __nv_cvt_e8m0x2_to_bf162raw, (__nv_fp8x2_storage_t x),
                  __floats2bfloat162_rn(cushim_e8m0_to_f32(x & 0xff), cushim_e8m0_to_f32(x >> 8)))

/* The classes, also for cuda_fp6.h and cuda_fp4.h. `pack` gives the `width` bits for a value x; `at` reads one back. */

#define CUSHIM_FP8_MAKES(Class, bits, ...)                                                                             \
    explicit CUSHIM_HOST_DEVICE_INLINE Class(__VA_ARGS__) : __x(bits)                                                  \
    {                                                                                                                  \
    }
#define CUSHIM_FP8_GIVES(type, ...)                                                                                    \
    explicit CUSHIM_HOST_DEVICE_INLINE operator type() const                                                           \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }
#define CUSHIM_FP8_GIVES_INTEGER(type) CUSHIM_FP8_GIVES(type, cushim::to_integer<type>(at(0), CUSHIM_ROUND_ZERO))
/* Where a double cannot hold an integer, it is rounded up: that decides e8m0, and the others have saturated. */
#define CUSHIM_FP8_INTEGERS(Class, type)                                                                               \
    CUSHIM_FP8_MAKES(Class, pack(cushim_s64_to_f64(x, x < 0 ? CUSHIM_ROUND_DOWN : CUSHIM_ROUND_UP)), type x)           \
    CUSHIM_FP8_MAKES(Class, pack(cushim_u64_to_f64(x, CUSHIM_ROUND_UP)), unsigned type x)                              \
    CUSHIM_FP8_GIVES_INTEGER(type)                                                                                     \
    CUSHIM_FP8_GIVES_INTEGER(unsigned type)

#define CUSHIM_FP8_MEMBERS(Class, Storage, width, format, ...)                                                         \
  private:                                                                                                             \
    template <class T> static CUSHIM_HOST_DEVICE_INLINE unsigned pack(T x)                                             \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    template <class T> static CUSHIM_HOST_DEVICE_INLINE unsigned pack(T low, T high)                                   \
    {                                                                                                                  \
        return pack(low) | pack(high) << width;                                                                        \
    }                                                                                                                  \
    template <class T> static CUSHIM_HOST_DEVICE_INLINE unsigned pack(T x, T y, T z, T w)                              \
    {                                                                                                                  \
        return pack(x, y) | pack(z, w) << 2 * width;                                                                   \
    }                                                                                                                  \
    CUSHIM_HOST_DEVICE_INLINE float at(int index) const                                                                \
    {                                                                                                                  \
        return cushim_##format##_to_f32(__x >> width * index & ((1 << width) - 1));                                    \
    }                                                                                                                  \
                                                                                                                       \
  public:                                                                                                              \
    Storage __x;                                                                                                       \
    Class() = default;

#define CUSHIM_FP8_ONE(Class, ...)                                                                                     \
    struct Class {                                                                                                     \
        CUSHIM_FP8_MEMBERS(Class, __VA_ARGS__)                                                                         \
        CUSHIM_FP8_MAKES(Class, pack(x), float x)                                                                      \
        CUSHIM_FP8_MAKES(Class, pack(x), double x)                                                                     \
        CUSHIM_FP8_MAKES(Class, pack(x), __half x)                                                                     \
        CUSHIM_FP8_MAKES(Class, pack(x), __nv_bfloat16 x)                                                              \
        CUSHIM_FP8_GIVES(float, at(0))                                                                                 \
        CUSHIM_FP8_GIVES(double, at(0))                                                                                \
        CUSHIM_FP8_GIVES(bool, at(0) != 0)                                                                             \
        CUSHIM_FP8_GIVES(__half, __float2half(at(0)))                                                                  \
        CUSHIM_FP8_GIVES(__nv_bfloat16, __float2bfloat16(at(0)))                                                       \
        CUSHIM_FP8_GIVES_INTEGER(char)                                                                                 \
        CUSHIM_FP8_GIVES_INTEGER(signed char)                                                                          \
        CUSHIM_FP8_GIVES_INTEGER(unsigned char)                                                                        \
        CUSHIM_FP8_INTEGERS(Class, short)                                                                              \
        CUSHIM_FP8_INTEGERS(Class, int)                                                                                \
        CUSHIM_FP8_INTEGERS(Class, long)                                                                               \
        CUSHIM_FP8_INTEGERS(Class, long long)                                                                          \
    };

#define CUSHIM_FP8_TWO(Class, ...)                                                                                     \
    struct Class {                                                                                                     \
        CUSHIM_FP8_MEMBERS(Class, __VA_ARGS__)                                                                         \
        CUSHIM_FP8_MAKES(Class, pack(v.x, v.y), float2 v)                                                              \
        CUSHIM_FP8_MAKES(Class, pack(v.x, v.y), double2 v)                                                             \
        CUSHIM_FP8_MAKES(Class, pack(v.x, v.y), __half2 v)                                                             \
        CUSHIM_FP8_MAKES(Class, pack(v.x, v.y), __nv_bfloat162 v)                                                      \
        CUSHIM_FP8_GIVES(float2, make_float2(at(0), at(1)))                                                            \
        CUSHIM_FP8_GIVES(__half2, __floats2half2_rn(at(0), at(1)))                                                     \
        CUSHIM_FP8_GIVES(__nv_bfloat162, __floats2bfloat162_rn(at(0), at(1)))                                          \
    };

#define CUSHIM_FP8_MAKES_FOUR(Class, Four) CUSHIM_FP8_MAKES(Class, pack(v.x, v.y, v.z, v.w), const Four &v)
#define CUSHIM_FP8_JOINS(Class, Two) CUSHIM_FP8_MAKES(Class, pack(a.x, a.y, b.x, b.y), Two a, Two b)
#define CUSHIM_FP8_FOUR(Class, ...)                                                                                    \
    struct Class {                                                                                                     \
        CUSHIM_FP8_MEMBERS(Class, __VA_ARGS__)                                                                         \
        CUSHIM_FP8_MAKES_FOUR(Class, float4)                                                                           \
        CUSHIM_FP8_MAKES_FOUR(Class, double4)                                                                          \
        CUSHIM_FP8_MAKES_FOUR(Class, double4_16a)                                                                      \
        CUSHIM_FP8_MAKES_FOUR(Class, double4_32a)                                                                      \
        CUSHIM_FP8_JOINS(Class, __half2)                                                                               \
        CUSHIM_FP8_JOINS(Class, __nv_bfloat162)                                                                        \
        CUSHIM_FP8_GIVES(float4, make_float4(at(0), at(1), at(2), at(3)))                                              \
    };

#define CUSHIM_FP8_CLASSES(family, width, format, ...)                                                                 \
    CUSHIM_FP8_ONE(family##_##format, family##_storage_t, width, format, __VA_ARGS__)                                  \
    CUSHIM_FP8_TWO(family##x2_##format, family##x2_storage_t, width, format, __VA_ARGS__)                              \
    CUSHIM_FP8_FOUR(family##x4_##format, family##x4_storage_t, width, format, __VA_ARGS__)
CUSHIM_FP8_CLASSES(__nv_fp8, 8, e4m3, cushim::to_fp8(cushim::real_value(x), __NV_SATFINITE, __NV_E4M3))
CUSHIM_FP8_CLASSES(__nv_fp8, 8, e5m2, cushim::to_fp8(cushim::real_value(x), __NV_SATFINITE, __NV_E5M2))
CUSHIM_FP8_CLASSES(__nv_fp8, 8, e8m0, cushim::to_e8m0(cushim::real_value(x), __NV_SATFINITE, cudaRoundPosInf))

#endif
#endif
