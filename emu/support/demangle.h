/* demangle.h: a C++ symbol as its source spells it. */
#ifndef CUSHIM_SUPPORT_DEMANGLE_H
#define CUSHIM_SUPPORT_DEMANGLE_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Returns text to be freed; or null if the name is not mangled, or the host has no C++ library. A program in C need not
 * link that library for the sake of a message. Only a file's first call on a mangled name needs the dynamic loader. */
static inline char *cushim_demangle(const char *name)
{
    static char *(*_Atomic demangle)(const char *, char *, size_t *, int *);
    static _Atomic bool has_looked;
    /* Without the prefix, a C name such as "f" would be taken for a type's. */
    if (strncmp(name, "_Z", 2) != 0)
        return NULL;
    void *library = has_looked ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        demangle = dlsym(library, "__cxa_demangle");
    has_looked = true;
    return demangle ? demangle(name, NULL, NULL, NULL) : NULL;
}

#endif
