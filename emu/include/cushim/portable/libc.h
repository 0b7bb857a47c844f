/* libc.h: what cushim-cc calls in place of the C library, in the portable engine's device functions. */
#ifndef CUSHIM_PORTABLE_LIBC_H
#define CUSHIM_PORTABLE_LIBC_H

#include <cushim/portable/threads.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

extern "C" {
int cushim_vprintf(const char *format, va_list arguments);
__attribute__((noreturn)) void __assert_fail(const char *, const char *, unsigned int, const char *) noexcept;
}

namespace cushim
{
namespace portable
{

__attribute__((format(printf, 1, 2))) inline int printf(const char *format, ...)
{
    va_list arguments;
    take_turns();
    va_start(arguments, format);
    int result = cushim_current_thread ? cushim_vprintf(format, arguments) : vprintf(format, arguments);
    va_end(arguments);
    return result;
}

inline void *malloc(size_t bytes)
{
    return cushim_current_thread ? cushim_device_malloc(bytes) : ::malloc(bytes);
}

inline void free(void *address)
{
    cushim_current_thread ? cushim_device_free(address) : ::free(address);
}

inline clock_t clock()
{
    return cushim_current_thread ? static_cast<int32_t>(cushim_clock()) : ::clock();
}

[[noreturn]] inline void __assert_fail(const char *expression, const char *file, unsigned int line,
                                       const char *function)
{
    if (cushim_current_thread)
        cushim_assert_fail(expression, file, line, function);
    ::__assert_fail(expression, file, line, function);
}

} // namespace portable
} // namespace cushim

#endif
