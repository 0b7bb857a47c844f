/* printf.h: device printf for an engine whose kernels are compiled by the host's compiler. */
#ifndef CUSHIM_DEVICE_PRINTF_H
#define CUSHIM_DEVICE_PRINTF_H

#include <stdarg.h>

/* cushim_printf, with the arguments of a variadic call. */
int cushim_vprintf(const char *format, va_list arguments);

#endif
