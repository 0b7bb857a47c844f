/* float16_types.h: the classes of a 16-bit format. cuda_fp16.h and cuda_bf16.h each include it, having defined
 *
 *   CUSHIM_TYPE(suffix)           the type's name with a suffix
 *   CUSHIM_NAME(before, after)    a function's name around the format's, as in __float2half_rn
 *   CUSHIM_FORMAT(before, after)  the same for the math library's, as in cushim_f16_to_f32
 *   CUSHIM_OTHER_FORMAT           the other 16-bit type
 *   CUSHIM_ARITHMETIC_INLINE      how a function that computes in float is defined
 *   CUSHIM_CONVERSIONS, CUSHIM_OPERATORS and CUSHIM_PAIR_OPERATORS, unless the program has turned those off. */

typedef struct __align__(2) {
    unsigned short x;
} CUSHIM_TYPE(_raw);

typedef struct __align__(4) {
    unsigned short x, y;
} CUSHIM_TYPE(2_raw);

#ifdef __cplusplus

#define CUSHIM_ONE CUSHIM_TYPE()
#define CUSHIM_TWO CUSHIM_TYPE(2)
#define CUSHIM_RAW CUSHIM_TYPE(_raw)
#define CUSHIM_WIDEN CUSHIM_FORMAT(cushim_, _to_f32)

#define CUSHIM_CONVERTS_FROM(type, bits)                                                                               \
    CUSHIM_HOST_DEVICE_INLINE CUSHIM_ONE(type value) : __x(bits(value, CUSHIM_ROUND_NEAREST))                          \
    {                                                                                                                  \
    }                                                                                                                  \
    CUSHIM_HOST_DEVICE_INLINE CUSHIM_ONE &operator=(type value)                                                        \
    {                                                                                                                  \
        __x = bits(value, CUSHIM_ROUND_NEAREST);                                                                       \
        return *this;                                                                                                  \
    }
#define CUSHIM_CONVERTS_TO(type)                                                                                       \
    CUSHIM_HOST_DEVICE_INLINE operator type() const                                                                    \
    {                                                                                                                  \
        return cushim::to_integer<type>(CUSHIM_WIDEN(__x), CUSHIM_ROUND_ZERO);                                         \
    }
#define CUSHIM_CONVERTS_INTEGERS(type, from_signed, from_unsigned)                                                     \
    CUSHIM_CONVERTS_FROM(type, from_signed)                                                                            \
    CUSHIM_CONVERTS_FROM(unsigned type, from_unsigned)                                                                 \
    CUSHIM_CONVERTS_TO(type)                                                                                           \
    CUSHIM_CONVERTS_TO(unsigned type)
#define CUSHIM_ASSIGNS_RAW(target, source)                                                                             \
    CUSHIM_HOST_DEVICE_INLINE target CUSHIM_ONE &operator=(source CUSHIM_RAW &raw) target                              \
    {                                                                                                                  \
        __x = raw.x;                                                                                                   \
        return *this;                                                                                                  \
    }

struct CUSHIM_OTHER_FORMAT;

struct __align__(2) CUSHIM_ONE {
  protected:
    unsigned short __x;

  public:
    CUSHIM_ONE() = default;
    CUSHIM_HOST_DEVICE_INLINE constexpr CUSHIM_ONE(const CUSHIM_RAW &raw) : __x(raw.x)
    {
    }
    CUSHIM_ASSIGNS_RAW(, const)
    CUSHIM_ASSIGNS_RAW(volatile, const)
    CUSHIM_ASSIGNS_RAW(volatile, const volatile)
    CUSHIM_HOST_DEVICE_INLINE operator CUSHIM_RAW() const
    {
        return {__x};
    }
    CUSHIM_HOST_DEVICE_INLINE operator CUSHIM_RAW() const volatile
    {
        return {__x};
    }

#ifdef CUSHIM_CONVERSIONS
    /* cuda_bf16.h defines this one. */
    __host__ __device__ explicit CUSHIM_ONE(CUSHIM_OTHER_FORMAT value);
    CUSHIM_CONVERTS_FROM(float, CUSHIM_FORMAT(cushim_f32_to_, ))
    CUSHIM_CONVERTS_FROM(double, CUSHIM_FORMAT(cushim_f64_to_, ))
    CUSHIM_CONVERTS_INTEGERS(short, CUSHIM_FORMAT(cushim_f32_to_, ), CUSHIM_FORMAT(cushim_f32_to_, ))
    CUSHIM_CONVERTS_INTEGERS(int, CUSHIM_FORMAT(cushim_s32_to_, ), CUSHIM_FORMAT(cushim_u32_to_, ))
    CUSHIM_CONVERTS_INTEGERS(long, CUSHIM_FORMAT(cushim_s64_to_, ), CUSHIM_FORMAT(cushim_u64_to_, ))
    CUSHIM_CONVERTS_INTEGERS(long long, CUSHIM_FORMAT(cushim_s64_to_, ), CUSHIM_FORMAT(cushim_u64_to_, ))
    CUSHIM_CONVERTS_TO(char)
    CUSHIM_CONVERTS_TO(signed char)
    CUSHIM_CONVERTS_TO(unsigned char)
    CUSHIM_HOST_DEVICE_INLINE operator float() const
    {
        return CUSHIM_WIDEN(__x);
    }
    CUSHIM_HOST_DEVICE_INLINE constexpr operator bool() const
    {
        return (__x & 0x7fff) != 0;
    }
#endif
};

struct __align__(4) CUSHIM_TWO {
    CUSHIM_ONE x, y;

    CUSHIM_TWO() = default;
    CUSHIM_HOST_DEVICE_INLINE constexpr CUSHIM_TWO(const CUSHIM_ONE &low, const CUSHIM_ONE &high) : x(low), y(high)
    {
    }
    CUSHIM_HOST_DEVICE_INLINE CUSHIM_TWO(const CUSHIM_TYPE(2_raw) & raw) : x(CUSHIM_RAW{raw.x}), y(CUSHIM_RAW{raw.y})
    {
    }
    CUSHIM_HOST_DEVICE_INLINE operator CUSHIM_TYPE(2_raw)() const
    {
        return cushim::bit_cast<CUSHIM_TYPE(2_raw)>(*this);
    }
};

#undef CUSHIM_CONVERTS_FROM
#undef CUSHIM_CONVERTS_TO
#undef CUSHIM_CONVERTS_INTEGERS
#undef CUSHIM_ASSIGNS_RAW

#include "float16_functions.h"

#undef CUSHIM_ONE
#undef CUSHIM_TWO
#undef CUSHIM_RAW
#undef CUSHIM_WIDEN

#endif

#undef CUSHIM_TYPE
#undef CUSHIM_NAME
#undef CUSHIM_FORMAT
#undef CUSHIM_OTHER_FORMAT
#undef CUSHIM_ARITHMETIC_INLINE
#undef CUSHIM_CONVERSIONS
#undef CUSHIM_OPERATORS
#undef CUSHIM_PAIR_OPERATORS
