/* variadic.h: <stdarg.h> for device code.
 *
 * clang refuses va_arg there, and its va_list is a mere pointer, whereas the lowered function is called by the host's
 * rules. So that pointer points to a va_list of the host's kind, which the emulator's archive walks. */
#ifndef CUSHIM_VARIADIC_H
#define CUSHIM_VARIADIC_H

#if defined(__clang__) && defined(__CUDA_ARCH__)

#include <cushim/device_support.h>
#include <host_defines.h>

namespace cushim
{

/* Defined nowhere. Host functions are parsed in this pass too, so only code that reaches the device may fail. */
extern "C" __device__ void *va_arg_of_this_type();

template <class T> CUSHIM_HOST_DEVICE_INLINE T next_argument(void *list)
{
    if (!__is_scalar(T) || sizeof(T) > sizeof(uint64_t))
        return *static_cast<T *>(va_arg_of_this_type());
    alignas(T) char bytes[sizeof(T) + sizeof(uint64_t)];
    uint64_t bits = __is_floating_point(T) ? cushim_next_double_bits(list) : cushim_next_integer(list, sizeof(T));
    __builtin_memcpy(bytes, &bits, sizeof bits);
    return *reinterpret_cast<T *>(bytes);
}

} // namespace cushim

#define CUSHIM_NEW_VA_LIST(list) ((list) = static_cast<__builtin_va_list>(__builtin_alloca(CUSHIM_VA_LIST_BYTES)))
#define __builtin_va_start(list, ...)                                                                                  \
    __builtin_va_start(*reinterpret_cast<__builtin_va_list *>(CUSHIM_NEW_VA_LIST(list)), __VA_ARGS__)
#define __builtin_va_copy(to, from) ((void)__builtin_memcpy(CUSHIM_NEW_VA_LIST(to), from, CUSHIM_VA_LIST_BYTES))
#define __builtin_va_arg(list, ...) cushim::next_argument<__VA_ARGS__>(list)
#define __builtin_va_end(list) ((void)(list))

#endif
#endif
