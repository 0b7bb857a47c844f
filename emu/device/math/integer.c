/* integer.c: operations on the bits, bytes and halves of a word. */
#include "emu/device/math/real.h"

#include <stdlib.h>

#define UNROLLED _Pragma("GCC unroll 8")

uint32_t cushim_reverse_bits(uint32_t x)
{
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}

uint32_t cushim_permute_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t result = 0;
    UNROLLED
    for (int i = 0; i < 4; i++, selector >>= 4)
        result |= ((selector & 4 ? high : low) >> (selector & 3) * 8 & 0xff) << i * 8;
    return result;
}

uint32_t cushim_find_set_bit(uint32_t mask, uint32_t base, int32_t offset)
{
    base &= 31;
    uint32_t wanted = offset < 0 ? -(uint32_t)offset : (uint32_t)offset;
    uint32_t ahead = offset < 0 ? cushim_reverse_bits(mask) >> (31 - base) : mask >> base;
    if (offset == 0)
        return ahead & 1 ? base : UINT32_MAX;

    /* Bisect for the longest run of low bits in which fewer than `wanted` are set. */
    uint32_t distance = 0;
    UNROLLED
    for (uint32_t step = 16; step; step /= 2)
        distance += (uint32_t)__builtin_popcount(ahead << (32 - distance - step)) < wanted ? step : 0;
    uint32_t position = offset < 0 ? base - distance : base + distance;
    return (uint32_t)__builtin_popcount(ahead) < wanted ? UINT32_MAX : position;
}

INLINE int lane_of(uint32_t word, int lane, int bits, bool is_signed)
{
    uint32_t at_top = word << (32 - bits - lane * bits);
    return is_signed ? (int32_t)at_top >> (32 - bits) : (int)(at_top >> (32 - bits));
}

INLINE uint32_t dot(int lanes, uint32_t x, bool x_is_signed, uint32_t y, bool y_is_signed)
{
    int sum = 0;
    UNROLLED
    for (int i = 0; i < lanes; i++)
        sum += lane_of(x, i, 32 / lanes, x_is_signed) * lane_of(y, i, 8, y_is_signed);
    return (uint32_t)sum;
}

uint32_t cushim_dot4(uint32_t x, bool x_is_signed, uint32_t y, bool y_is_signed)
{
    return dot(4, x, x_is_signed, y, y_is_signed);
}

uint32_t cushim_dot2(uint32_t x, bool x_is_signed, uint32_t y, bool y_is_signed)
{
    return dot(2, x, x_is_signed, y, y_is_signed);
}

/* The SIMD-video intrinsics */

INLINE int saturated(int value, int bits, bool is_signed)
{
    int lowest = is_signed ? -(1 << (bits - 1)) : 0, highest = lowest + (1 << bits) - 1;
    return value < lowest ? lowest : value > highest ? highest : value;
}

#define SATURATE(value) saturated(value, bits, has_sign)
#define IN_PLACE(value) (((uint32_t)(value) & ((1U << bits) - 1)) << i * bits)

#define DEFINE_VIDEO(name, lanes, parameters, y, is_signed, term)                                                      \
    uint32_t cushim_##name##lanes parameters                                                                           \
    {                                                                                                                  \
        const int bits = 32 / (lanes);                                                                                 \
        const bool has_sign = is_signed;                                                                               \
        uint32_t result = 0;                                                                                           \
        UNROLLED                                                                                                       \
        for (int i = 0; i < (lanes); i++) {                                                                            \
            __attribute__((unused)) int a = lane_of(x, i, bits, has_sign), b = lane_of(y, i, bits, has_sign);          \
            result += (term);                                                                                          \
        }                                                                                                              \
        return result;                                                                                                 \
    }
#define DEFINE_BOTH_WIDTHS(name, ...) DEFINE_VIDEO(name, 2, __VA_ARGS__) DEFINE_VIDEO(name, 4, __VA_ARGS__)

#define CUSHIM_VIDEO_UNARY(name, is_signed, lane) DEFINE_BOTH_WIDTHS(name, (uint32_t x), 0, is_signed, IN_PLACE(lane))
#define CUSHIM_VIDEO_SUM(name, is_signed, lane) DEFINE_BOTH_WIDTHS(name, (uint32_t x, uint32_t y), y, is_signed, lane)
#define CUSHIM_VIDEO_BINARY(name, is_signed, lane) CUSHIM_VIDEO_SUM(name, is_signed, IN_PLACE(lane))
#include <cushim/video.def>
