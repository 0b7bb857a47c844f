/* variadic.c: takes the next argument of a variadic device function. */
#include "emu/include/cushim/device_support.h"
#include "emu/support/arithmetic.h"

#include <stdarg.h>

_Static_assert(sizeof(va_list) <= CUSHIM_VA_LIST_BYTES, "device code leaves too little room for a va_list");

uint64_t cushim_next_integer(void *list, size_t bytes)
{
    return bytes == sizeof(uint64_t) ? va_arg(*(va_list *)list, uint64_t) : va_arg(*(va_list *)list, uint32_t);
}

uint64_t cushim_next_double_bits(void *list)
{
    double value = va_arg(*(va_list *)list, double);
    return BIT_CAST(uint64_t, value);
}
