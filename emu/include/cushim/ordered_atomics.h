/* ordered_atomics.h: nvcc's __nv_atomic functions, which are GCC's __atomic builtins with a scope that we ignore. */
#ifndef CUSHIM_ORDERED_ATOMICS_H
#define CUSHIM_ORDERED_ATOMICS_H

#include <cushim/atomics.h>

enum {
    __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST,
};

enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM,
};

/* Each takes the order, or two, and then a scope if the caller likes. */
#define CUSHIM_FIRST(first, ...) first
#define CUSHIM_ORDER(...) CUSHIM_FIRST(__VA_ARGS__, 0)
#define __nv_atomic_thread_fence(...) __atomic_thread_fence(CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_load_n(address, ...) __atomic_load_n(address, CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_load(address, to, ...) __atomic_load(address, to, CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_store_n(address, value, ...) __atomic_store_n(address, value, CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_store(address, from, ...) __atomic_store(address, from, CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_exchange_n(address, value, ...) __atomic_exchange_n(address, value, CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_exchange(address, from, to, ...) __atomic_exchange(address, from, to, CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_compare_exchange_n(address, expected, value, weak, order, ...)                                     \
    __atomic_compare_exchange_n(address, expected, value, weak, order, CUSHIM_ORDER(__VA_ARGS__))
#define __nv_atomic_compare_exchange(address, expected, from, weak, order, ...)                                        \
    __atomic_compare_exchange(address, expected, from, weak, order, CUSHIM_ORDER(__VA_ARGS__))

#define CUSHIM_ORDERED_ATOMIC(name, relaxed)                                                                           \
    template <class T>                                                                                                 \
    CUSHIM_DEVICE_INLINE T __nv_atomic_fetch_##name(T *address, cushim::same<T> value, int order,                      \
                                                    int = __NV_THREAD_SCOPE_SYSTEM)                                    \
    {                                                                                                                  \
        __atomic_thread_fence(order);                                                                                  \
        T old = relaxed;                                                                                               \
        __atomic_thread_fence(order);                                                                                  \
        return old;                                                                                                    \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    CUSHIM_DEVICE_INLINE void __nv_atomic_##name(T *address, cushim::same<T> value, int order,                         \
                                                 int = __NV_THREAD_SCOPE_SYSTEM)                                       \
    {                                                                                                                  \
        __nv_atomic_fetch_##name(address, value, order);                                                               \
    }

CUSHIM_ORDERED_ATOMIC(add, cushim::atomic_add(address, value))
CUSHIM_ORDERED_ATOMIC(sub, cushim::atomic_add(address, static_cast<T>(-value)))
CUSHIM_ORDERED_ATOMIC(min, cushim::atomic_minimum(address, value))
CUSHIM_ORDERED_ATOMIC(max, cushim::atomic_maximum(address, value))
CUSHIM_ORDERED_ATOMIC(and, __atomic_fetch_and(address, value, __ATOMIC_RELAXED))
CUSHIM_ORDERED_ATOMIC(or, __atomic_fetch_or(address, value, __ATOMIC_RELAXED))
CUSHIM_ORDERED_ATOMIC(xor, __atomic_fetch_xor(address, value, __ATOMIC_RELAXED))
#undef CUSHIM_ORDERED_ATOMIC

#endif
