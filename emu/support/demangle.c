/* demangle.c: asks the C++ library, which a program in C need not link for the sake of a message. */
#include "emu/support/demangle.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#pragma weak __cxa_demangle

typedef __typeof__(__cxa_demangle) demangler;

/* No lock, since a caller may hold the loader's. */
static demangler *find_demangler(void)
{
    static demangler *_Atomic found = __cxa_demangle;
    static _Atomic bool has_looked;
    void *library = found || has_looked ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        found = dlsym(library, "__cxa_demangle");
    has_looked = true;
    return found;
}

/* Without this test, a C name such as "f" would be taken for a type's. */
static bool is_mangled(const char *symbol)
{
    return strncmp(symbol, "_Z", 2) == 0;
}

/* nvcc writes __nv_static_LENGTH_FILE_SYMBOL, and clang SYMBOL__intern__HASH or SYMBOL__static__HASH. */
char *cushim_unmarked_symbol(const char *symbol)
{
    static const char prefix[] = "__nv_static_";
    if (strncmp(symbol, prefix, strlen(prefix)) == 0) {
        char *file;
        size_t length = strtoul(symbol + strlen(prefix), &file, 10), left = strlen(file);
        symbol = left > 2 && length < left - 2 ? file + length + 2 : symbol;
    }
    const char *suffix = strstr(symbol, "__intern__") ? strstr(symbol, "__intern__") : strstr(symbol, "__static__");
    return suffix && is_mangled(symbol) ? strndup(symbol, (size_t)(suffix - symbol)) : strdup(symbol);
}

char *cushim_demangle(const char *symbol)
{
    char *unmarked = cushim_unmarked_symbol(symbol);
    demangler *demangle = unmarked && is_mangled(unmarked) ? find_demangler() : NULL;
    char *plain = demangle ? demangle(unmarked, NULL, NULL, NULL) : NULL;
    if (!plain)
        return unmarked;
    free(unmarked);
    return plain;
}
