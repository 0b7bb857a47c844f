/* demangle.h: a symbol as its source spells it. */
#ifndef CUSHIM_SUPPORT_DEMANGLE_H
#define CUSHIM_SUPPORT_DEMANGLE_H

#include <stddef.h>

/* Both return text to be freed, or null if memory is short. */

/* The symbol without what nvcc or clang adds under -rdc to make a file-local one unique. */
char *cushim_unmarked_symbol(const char *symbol);
/* That, demangled if it is C++'s and the host has a C++ library. Only the first call on a mangled symbol may need the
 * dynamic loader. */
char *cushim_demangle(const char *symbol);

/* The C++ library's, whose header is not for C. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

#endif
