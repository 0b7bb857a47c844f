/* atomics.h: atomicAdd and its family. All are relaxed, as on the GPU, and every scope is the whole system's. */
#ifndef CUSHIM_ATOMICS_H
#define CUSHIM_ATOMICS_H

#include <cushim/abi.h>
#include <cushim/bits.h>
#include <cushim/device_support.h>
#include <vector_types.h>

#include <type_traits>

namespace cushim
{

template <class T> CUSHIM_DEVICE_INLINE T atomic_compare_exchange(T *address, T expected, T value)
{
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

template <class T> CUSHIM_DEVICE_INLINE T atomic_exchange(T *address, T value)
{
    using word = word_for<T>;
    return bit_cast<T>(__atomic_exchange_n(reinterpret_cast<word *>(address), bit_cast<word>(value), __ATOMIC_RELAXED));
}

/* Replaces the value at `address` by change(value) in one step, and returns the old one. */
template <class T, class Change> CUSHIM_DEVICE_INLINE T atomic_update(T *address, Change change)
{
    using word = word_for<T>;
    word *cell = reinterpret_cast<word *>(address), old = __atomic_load_n(cell, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(cell, &old, bit_cast<word>(static_cast<T>(change(bit_cast<T>(old)))), false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return bit_cast<T>(old);
}

/* clang has builtins for these three, which the simd engine understands; g++ does not. */
#ifdef __clang__
#define CUSHIM_FETCH(builtin, changed) builtin(address, value, __ATOMIC_RELAXED)
#else
#define CUSHIM_FETCH(builtin, changed) atomic_update(address, [value](T old) { return changed; })
#endif

template <class T> CUSHIM_DEVICE_INLINE T atomic_minimum(T *address, T value)
{
    return CUSHIM_FETCH(__atomic_fetch_min, value < old ? value : old);
}

template <class T> CUSHIM_DEVICE_INLINE T atomic_maximum(T *address, T value)
{
    return CUSHIM_FETCH(__atomic_fetch_max, value > old ? value : old);
}

template <class T> CUSHIM_DEVICE_INLINE T atomic_add(T *address, T value)
{
    return CUSHIM_FETCH(__atomic_fetch_add, old + value);
}

#undef CUSHIM_FETCH

/* Each element is an atomic of its own. */
CUSHIM_DEVICE_INLINE float2 atomic_add(float2 *address, float2 value)
{
    return {cushim_atomic_add_float(&address->x, value.x), cushim_atomic_add_float(&address->y, value.y)};
}

CUSHIM_DEVICE_INLINE float4 atomic_add(float4 *address, float4 value)
{
    return {cushim_atomic_add_float(&address->x, value.x), cushim_atomic_add_float(&address->y, value.y),
            cushim_atomic_add_float(&address->z, value.z), cushim_atomic_add_float(&address->w, value.w)};
}

/* Names T if the 128-bit atomics take it. */
template <class T>
struct if_wide : std::enable_if<sizeof(T) == 16 && alignof(T) >= 16 && std::is_trivially_copyable<T>::value, T> {
};

} // namespace cushim

#define CUSHIM_IN_EVERY_SCOPE(DEFINE, name, ...)                                                                       \
    DEFINE(name, __VA_ARGS__) DEFINE(name##_block, __VA_ARGS__) DEFINE(name##_system, __VA_ARGS__)

#define CUSHIM_ATOMIC(name, T, result)                                                                                 \
    CUSHIM_DEVICE_INLINE T name(T *address, T value)                                                                   \
    {                                                                                                                  \
        return result;                                                                                                 \
    }

/* Programs written before Pascal define this one themselves, and their function wins over a template. */
#define CUSHIM_REPLACEABLE_ATOMIC(name, T, result) template <class = void> CUSHIM_ATOMIC(name, T, result)

#define CUSHIM_ATOMIC_CAS(name, T)                                                                                     \
    CUSHIM_DEVICE_INLINE T name(T *address, T expected, T value)                                                       \
    {                                                                                                                  \
        return cushim::atomic_compare_exchange(address, expected, value);                                              \
    }

#define CUSHIM_WIDE_ATOMIC_CAS(name, T)                                                                                \
    template <class T> CUSHIM_DEVICE_INLINE typename cushim::if_wide<T>::type name(T *address, T expected, T value)    \
    {                                                                                                                  \
        cushim_atomic_compare_exchange_128(address, &expected, &value);                                                \
        return expected;                                                                                               \
    }

#define CUSHIM_WIDE_ATOMIC_EXCHANGE(name, T)                                                                           \
    template <class T> CUSHIM_DEVICE_INLINE typename cushim::if_wide<T>::type name(T *address, T value)                \
    {                                                                                                                  \
        cushim_atomic_exchange_128(address, &value);                                                                   \
        return value;                                                                                                  \
    }

#define CUSHIM_ATOMICS(name, T, function) CUSHIM_IN_EVERY_SCOPE(CUSHIM_ATOMIC, name, T, function(address, value))
#define CUSHIM_BUILTIN_ATOMICS(name, T, builtin)                                                                       \
    CUSHIM_IN_EVERY_SCOPE(CUSHIM_ATOMIC, name, T, builtin(address, value, __ATOMIC_RELAXED))

/* What all four integer types have, and what all but long long have besides. */
#define CUSHIM_COMPARING_AND_BITWISE_ATOMICS(T)                                                                        \
    CUSHIM_ATOMICS(atomicMin, T, cushim::atomic_minimum)                                                               \
    CUSHIM_ATOMICS(atomicMax, T, cushim::atomic_maximum)                                                               \
    CUSHIM_BUILTIN_ATOMICS(atomicAnd, T, __atomic_fetch_and)                                                           \
    CUSHIM_BUILTIN_ATOMICS(atomicOr, T, __atomic_fetch_or)                                                             \
    CUSHIM_BUILTIN_ATOMICS(atomicXor, T, __atomic_fetch_xor)

#define CUSHIM_INTEGER_ATOMICS(T)                                                                                      \
    CUSHIM_COMPARING_AND_BITWISE_ATOMICS(T)                                                                            \
    CUSHIM_BUILTIN_ATOMICS(atomicAdd, T, __atomic_fetch_add)                                                           \
    CUSHIM_BUILTIN_ATOMICS(atomicExch, T, __atomic_exchange_n)                                                         \
    CUSHIM_IN_EVERY_SCOPE(CUSHIM_ATOMIC_CAS, atomicCAS, T)

CUSHIM_INTEGER_ATOMICS(int)
CUSHIM_INTEGER_ATOMICS(unsigned int)
CUSHIM_INTEGER_ATOMICS(unsigned long long)
CUSHIM_COMPARING_AND_BITWISE_ATOMICS(long long)
CUSHIM_BUILTIN_ATOMICS(atomicSub, int, __atomic_fetch_sub)
CUSHIM_BUILTIN_ATOMICS(atomicSub, unsigned int, __atomic_fetch_sub)
CUSHIM_ATOMICS(atomicInc, unsigned int, cushim_atomic_increment)
CUSHIM_ATOMICS(atomicDec, unsigned int, cushim_atomic_decrement)
CUSHIM_ATOMICS(atomicExch, float, cushim::atomic_exchange)
CUSHIM_ATOMICS(atomicAdd, float, cushim_atomic_add_float)
CUSHIM_ATOMICS(atomicAdd, float2, cushim::atomic_add)
CUSHIM_ATOMICS(atomicAdd, float4, cushim::atomic_add)
CUSHIM_IN_EVERY_SCOPE(CUSHIM_REPLACEABLE_ATOMIC, atomicAdd, double, cushim::atomic_add(address, value))
CUSHIM_IN_EVERY_SCOPE(CUSHIM_ATOMIC_CAS, atomicCAS, unsigned short)
CUSHIM_IN_EVERY_SCOPE(CUSHIM_WIDE_ATOMIC_CAS, atomicCAS, T)
CUSHIM_IN_EVERY_SCOPE(CUSHIM_WIDE_ATOMIC_EXCHANGE, atomicExch, T)

#undef CUSHIM_INTEGER_ATOMICS
#undef CUSHIM_COMPARING_AND_BITWISE_ATOMICS
#undef CUSHIM_BUILTIN_ATOMICS
#undef CUSHIM_ATOMICS
#undef CUSHIM_WIDE_ATOMIC_EXCHANGE
#undef CUSHIM_WIDE_ATOMIC_CAS
#undef CUSHIM_ATOMIC_CAS
#undef CUSHIM_REPLACEABLE_ATOMIC
#undef CUSHIM_ATOMIC
#undef CUSHIM_IN_EVERY_SCOPE

#endif
