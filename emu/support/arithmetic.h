/* arithmetic.h: little sums on sizes, masks and the bits of numbers. */
#ifndef CUSHIM_SUPPORT_ARITHMETIC_H
#define CUSHIM_SUPPORT_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

/* In nanoseconds. */
#define MICROSECOND UINT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return divide_up(value, step) * step;
}

/* `alignment` is a power of two. */
static inline char *align_up(char *address, uintptr_t alignment)
{
    return address + (-(uintptr_t)address & (alignment - 1));
}

/* `mask` is not 0. */
static inline uint32_t lowest_bit(uint32_t mask)
{
    return (uint32_t)__builtin_ctz(mask);
}

/* `count` is from 1 to 32. */
static inline uint32_t low_bits(uint32_t count)
{
    return UINT32_MAX >> (32 - count);
}

/* The value of another type that has the same bits. */
#define BIT_CAST(type, value)                                                                                          \
    (((union {                                                                                                         \
         __typeof__(value) from;                                                                                       \
         type to;                                                                                                      \
     }){value})                                                                                                        \
         .to)

/* `exponent` is that of a normal double. */
static inline double power_of_two(int exponent)
{
    return BIT_CAST(double, (uint64_t)(exponent + 1023) << 52);
}

/* SplitMix64's finaliser: every bit of the result depends on every bit of `value`. */
static inline uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

#define FOR_EACH_BIT(bit, mask)                                                                                        \
    for (uint32_t bit##_rest = (mask), bit; bit##_rest && ((bit) = lowest_bit(bit##_rest), true);                      \
         bit##_rest &= bit##_rest - 1)

#endif
