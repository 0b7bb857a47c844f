/* shared_memory.h: the portable engine's shared memory.
 *
 * A block has its pthread to itself, so its __shared__ variables are thread-local ones, and lie outside the core's
 * window.
 */
#ifndef CUSHIM_PORTABLE_SHARED_MEMORY_H
#define CUSHIM_PORTABLE_SHARED_MEMORY_H

#include <cushim/abi.h>
#include <cushim/device_support.h>
#include <host_defines.h>

#pragma GCC visibility push(hidden)

namespace cushim
{
namespace portable
{

/* What every `extern __shared__` refers to. */
inline char &dynamic_shared()
{
    enum { MOST_DYNAMIC_BYTES = 227 * 1024 };
    alignas(1024) static __thread char bytes[MOST_DYNAMIC_BYTES];
    return bytes[0];
}

inline cushim_extent shared_memory()
{
    static __thread cushim_extent extent;
    if (!extent.start)
        extent = cushim_thread_storage(&extent);
    return extent;
}

CUSHIM_INLINE bool is_shared(const void *address)
{
    cushim_extent extent = shared_memory();
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(extent.start) < extent.bytes;
}

CUSHIM_INLINE uint32_t space_of(const void *address)
{
    return is_shared(address) ? static_cast<uint32_t>(CUSHIM_SPACE_SHARED) : cushim_space_of(address);
}

CUSHIM_INLINE float atomic_add_float(float *address, float value)
{
    if (!is_shared(address))
        return cushim_atomic_add_float(address, value);
    float old = *address;
    *address = old + value;
    return old;
}

} // namespace portable
} // namespace cushim

#pragma GCC visibility pop

#define cushim_space_of cushim::portable::space_of
#define cushim_atomic_add_float cushim::portable::atomic_add_float

#endif
