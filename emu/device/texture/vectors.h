/* vectors.h: the types in which the sampler computes, for the file that includes this after defining
 *
 *   LANES       how many reads it makes at once
 *   WIDTH       how many of those fit a register; at 1 the types are plain numbers
 *   EXTENSIONS  what it needs of an x86-64 CPU, if anything
 *
 * A condition is a mask, with all of a lane's bits set or none. Each stage of a read is a loop over the VECTORS of a
 * warp: so it tests the texture's description once, and the CPU has several chains of latencies to overlap. */
#ifndef CUSHIM_DEVICE_TEXTURE_VECTORS_H
#define CUSHIM_DEVICE_TEXTURE_VECTORS_H

#include "emu/support/arithmetic.h"

#include <string.h>

#ifdef EXTENSIONS
#include <immintrin.h>
#define FOR_THIS_CPU __attribute__((target(EXTENSIONS)))
#else
#define FOR_THIS_CPU
#endif

#define INLINE static inline __attribute__((always_inline)) FOR_THIS_CPU
#define STAGE static FOR_THIS_CPU
#define RARE_STAGE STAGE __attribute__((noinline))

enum { VECTORS = LANES / WIDTH };
#define FOR_EACH_VECTOR(v) for (int v = 0; v < VECTORS; v++)
#define UNROLLED _Pragma("GCC unroll 4")
/* For a body that is hardly longer than a loop's own instructions. */
#ifdef EXTENSIONS
#define IN_EVERY_VECTOR(v) UNROLLED FOR_EACH_VECTOR (v)
#else
#define IN_EVERY_VECTOR FOR_EACH_VECTOR
#endif

#if WIDTH == 1
#define VECTOR_OF(type) type __attribute__((may_alias))
#define WHERE(comparison) (-(int32_t)(comparison))
#define CONVERT(type, value) ((type)(value))
typedef int64_t distance;
#else
#define VECTOR_OF(type) type __attribute__((vector_size(WIDTH * sizeof(type)), may_alias))
#define WHERE(comparison) ((ints)(comparison))
#define CONVERT(type, value) __builtin_convertvector(value, type)
typedef int32_t distance; /* in bytes, within an image */
#endif

typedef VECTOR_OF(int32_t) ints;
typedef VECTOR_OF(uint32_t) words;
typedef VECTOR_OF(float) floats;
typedef VECTOR_OF(distance) distances;
/* These two take two registers, so no function may take or return them. */
typedef VECTOR_OF(double) doubles;
typedef VECTOR_OF(uint64_t) longs;

/* One element of a vector, or of an array of them. */
#define IN_LANE(type, vectors, lane) (((type __attribute__((may_alias)) *)(vectors))[lane])

#if WIDTH == 8
#define X86(name) _mm256_##name
typedef __m256i x86_ints;
#elif WIDTH == 16
#define X86(name) _mm512_##name
typedef __m512i x86_ints;
#endif

INLINE ints all(int32_t value)
{
    return (ints){0} + value;
}

INLINE floats all_floats(float value)
{
    return value - (floats){0};
}

INLINE ints bits_of(floats value)
{
    return BIT_CAST(ints, value);
}

INLINE floats from_bits(ints bits)
{
    return BIT_CAST(floats, bits);
}

INLINE floats magnitude_of(floats value)
{
    return from_bits(bits_of(value) & INT32_MAX);
}

INLINE ints choose(ints mask, ints yes, ints no)
{
#if WIDTH == 1
    return mask ? yes : no;
#else
    return (yes & mask) | (no & ~mask);
#endif
}

INLINE floats choose_floats(ints mask, floats yes, floats no)
{
    return from_bits(choose(mask, bits_of(yes), bits_of(no)));
}

/* These wrap around. */
INLINE ints times(ints a, ints b)
{
    return (ints)((words)a * (words)b);
}

INLINE ints plus(ints a, ints b)
{
    return (ints)((words)a + (words)b);
}

INLINE ints minus(ints a, ints b)
{
    return (ints)((words)a - (words)b);
}

/* at + index * stride, which may wrap too. */
INLINE distances advance(distances at, ints index, distance stride)
{
#if WIDTH == 1
    return at + index * stride;
#else
    return plus(at, times(index, all(stride)));
#endif
}

INLINE ints shifted_left(ints a, uint32_t count)
{
    return (ints)((words)a << count);
}

INLINE ints shifted_right(ints a, uint32_t count)
{
    return (ints)((words)a >> count);
}

#ifdef X86
#define DEFINE_EXTREME(name, type, compared, low, high, instruction, x86_type)                                         \
    INLINE type name(type a, type b)                                                                                   \
    {                                                                                                                  \
        return (type)X86(instruction)((x86_type)a, (x86_type)b);                                                       \
    }
#elif WIDTH == 1
#define DEFINE_EXTREME(name, type, compared, low, high, instruction, x86_type)                                         \
    INLINE type name(type a, type b)                                                                                   \
    {                                                                                                                  \
        return (compared)(low) < (compared)(high) ? a : b;                                                             \
    }
#else
#define DEFINE_EXTREME(name, type, compared, low, high, instruction, x86_type)                                         \
    INLINE type name(type a, type b)                                                                                   \
    {                                                                                                                  \
        return (type)choose(WHERE((compared)(low) < (compared)(high)), (ints)a, (ints)b);                              \
    }
#endif
DEFINE_EXTREME(least, ints, ints, a, b, min_epi32, x86_ints)
DEFINE_EXTREME(greatest, ints, ints, b, a, max_epi32, x86_ints)
DEFINE_EXTREME(least_unsigned, ints, words, a, b, min_epu32, x86_ints)
DEFINE_EXTREME(greatest_unsigned, ints, words, b, a, max_epu32, x86_ints)
/* These give the second value if one is NaN. */
DEFINE_EXTREME(least_float, floats, floats, a, b, min_ps, floats)
DEFINE_EXTREME(greatest_float, floats, floats, b, a, max_ps, floats)
#undef DEFINE_EXTREME

INLINE ints clamped(ints value, int32_t low, int32_t high)
{
    return greatest(least(value, all(high)), all(low));
}

INLINE floats clamped_floats(floats value, float low, float high)
{
    return greatest_float(least_float(value, all_floats(high)), all_floats(low));
}

/* The value, or 0 where the weight is. No weight is negative. */
INLINE ints if_weighed(ints value, ints weight)
{
#if WIDTH == 8
    return (ints)_mm256_sign_epi32((x86_ints)value, (x86_ints)weight);
#else
    return value & WHERE(weight > 0);
#endif
}

INLINE ints floor_to_ints(floats value)
{
#if WIDTH == 8
    return CONVERT(ints, (floats)_mm256_floor_ps(value));
#elif WIDTH == 16
    return (ints)_mm512_cvt_roundps_epi32(value, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#else
    ints whole = CONVERT(ints, value);
    return whole + WHERE(CONVERT(floats, whole) > value);
#endif
}

/* The bits that any lane has. */
INLINE uint32_t union_of(ints sets)
{
    uint32_t bits = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        bits |= IN_LANE(uint32_t, &sets, lane);
    return bits;
}

INLINE bool any(ints mask)
{
#if WIDTH == 8
    return _mm256_movemask_ps((floats)mask);
#elif WIDTH == 16
    return _mm512_movepi32_mask((x86_ints)mask);
#else
    return union_of(mask);
#endif
}

/* The mask of the lanes that have a bit in `lanes`, from the lowest on. */
INLINE ints mask_of(uint32_t lanes)
{
    static const int32_t bits[]
        __attribute__((aligned(64))) = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    ints bit = *(const ints *)bits;
    return WHERE((bit & (int32_t)lanes) == bit);
}

/* Loads. Each takes the distances of its lanes' data from `base`. */

INLINE ints load_words(const char *base, const distances *at)
{
    /* A gather waits for its register's last value, which the compiler clears only if the mask may keep some. */
#if WIDTH == 8
    ints mask = all(-1);
    __asm__("" : "+v"(mask));
    return (ints)_mm256_mask_i32gather_epi32((x86_ints)all(0), (const int *)base, (x86_ints)*at, (x86_ints)mask, 1);
#elif WIDTH == 16
    __mmask16 mask = UINT16_MAX;
    __asm__("" : "+r"(mask));
    return (ints)_mm512_mask_i32gather_epi32((x86_ints)all(0), mask, (x86_ints)*at, base, 1);
#else
    ints loaded;
    for (int lane = 0; lane < WIDTH; lane++)
        memcpy(&IN_LANE(int32_t, &loaded, lane), base + IN_LANE(distance, at, lane), sizeof(int32_t));
    return loaded;
#endif
}

/* One or two bytes, with anything above them. The aligned word that holds them lies in the same page. */
INLINE ints load_short(const char *base, const distances *at, uint32_t bytes)
{
#ifdef X86
    (void)bytes;
    int32_t skew = (int32_t)((uintptr_t)base % sizeof(int32_t));
    distances exact = *at + skew, aligned = exact & -4;
    return (ints)((words)load_words(base - skew, &aligned) >> (words)((exact & 3) << 3));
#else
    ints loaded;
    for (int lane = 0; lane < WIDTH; lane++) {
        const void *address = base + IN_LANE(distance, at, lane);
        IN_LANE(int32_t, &loaded, lane) = bytes == 1 ? *(const uint8_t *)address : IN_LANE(uint16_t, address, 0);
    }
    return loaded;
#endif
}

#ifdef X86
/* Two or four words of lane `first`, and of the next lane after them if they are two. */
INLINE __m128 load_quarter(const char *base, const distances *at, int first, int count)
{
    /* Or the compiler would extract each distance from a register, which takes longer. */
    const volatile uint32_t __attribute__((may_alias)) *distance_of = (const volatile void *)at;
    if (count == 4)
        return _mm_loadu_ps((const void *)(base + distance_of[first]));
    __m128 low = (__m128)_mm_loadl_epi64((const void *)(base + distance_of[first]));
    return _mm_loadh_pi(low, (const void *)(base + distance_of[first + 1]));
}

/* The same for every fourth lane from `first` on. */
INLINE floats load_quarters(const char *base, const distances *at, int first, int count)
{
#if WIDTH == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(load_quarter(base, at, first, count)),
                                load_quarter(base, at, first + 4, count), 1);
#else
    __m512 loaded = _mm512_castps128_ps512(load_quarter(base, at, first, count));
    loaded = _mm512_insertf32x4(loaded, load_quarter(base, at, first + 4, count), 1);
    loaded = _mm512_insertf32x4(loaded, load_quarter(base, at, first + 8, count), 2);
    return _mm512_insertf32x4(loaded, load_quarter(base, at, first + 12, count), 3);
#endif
}
#endif

/* Two or four words for each lane, which is quicker than a gather of each. */
INLINE void load_records(ints members[4], const char *base, const distances *at, int count)
{
#ifdef X86
    enum { EVENS = 0x88, ODDS = 0xdd };
    floats a = load_quarters(base, at, 0, count), c = load_quarters(base, at, 2, count);
    if (count == 4) {
        floats b = load_quarters(base, at, 1, count), d = load_quarters(base, at, 3, count);
        floats upper_ab = X86(shuffle_ps)(a, b, 0xee), upper_cd = X86(shuffle_ps)(c, d, 0xee);
        members[2] = (ints)X86(shuffle_ps)(upper_ab, upper_cd, EVENS);
        members[3] = (ints)X86(shuffle_ps)(upper_ab, upper_cd, ODDS);
        a = X86(shuffle_ps)(a, b, 0x44);
        c = X86(shuffle_ps)(c, d, 0x44);
    }
    members[0] = (ints)X86(shuffle_ps)(a, c, EVENS);
    members[1] = (ints)X86(shuffle_ps)(a, c, ODDS);
#else
    UNROLLED
    for (int i = 0; i < count; i++)
        members[i] = load_words(base + i * sizeof(int32_t), at);
#endif
}

#endif
