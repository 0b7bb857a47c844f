/* device_libc.h: the parts of the C library that device code may call, and the clock, traps and hints.
 *
 * Under clang each is a __device__ overload of the host's function. Plain C++ cannot overload by side, so the portable
 * engine renames the calls in device functions instead (portable/libc.h). */
#ifndef CUSHIM_DEVICE_LIBC_H
#define CUSHIM_DEVICE_LIBC_H

#include <cushim/abi.h>
#include <host_defines.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined(__clang__) && defined(__CUDA__)
/* cushim-lower binds these to the emulator's own. clang's <new> builds the device's new and delete on them. */
extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t bytes) __attribute__((nothrow));
__device__ void free(void *address) __attribute__((nothrow));
__device__ void __assert_fail(const char *expression, const char *file, unsigned int line, const char *function)
    __attribute__((nothrow, noreturn));
}

CUSHIM_DEVICE_INLINE void *memcpy(void *to, const void *from, size_t bytes)
{
    return __builtin_memcpy(to, from, bytes);
}

CUSHIM_DEVICE_INLINE void *memset(void *to, int byte, size_t bytes)
{
    return __builtin_memset(to, byte, bytes);
}

/* The GPU's counter has 32 bits, and clock_t extends their sign. */
CUSHIM_DEVICE_INLINE clock_t clock()
{
    return static_cast<int32_t>(cushim_clock());
}

namespace std
{
using ::free;
using ::malloc;
} // namespace std
#endif

CUSHIM_DEVICE_INLINE long long clock64()
{
    return static_cast<long long>(cushim_clock());
}

/* The GPU may sleep for anything from no time at all to twice what was asked. */
CUSHIM_DEVICE_INLINE void __nanosleep(unsigned int)
{
    cushim_spin();
}

__attribute__((noreturn)) CUSHIM_DEVICE_INLINE void __trap()
{
    cushim_trap();
}

/* Without a debugger, a breakpoint ends the launch. */
CUSHIM_DEVICE_INLINE void __brkpt(int = 0)
{
    cushim_trap();
}

CUSHIM_DEVICE_INLINE void __prof_trigger(int)
{
}

CUSHIM_DEVICE_INLINE void __assume(bool)
{
}

#ifndef __clang__
#define __builtin_assume(condition) __assume(condition)
#endif

#endif
