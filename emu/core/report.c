/* report.c: writes the core's messages, and spells the names and addresses in them. */
#include "emu/core/report.h"

#include "emu/core/image.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 2048 };

/* Null in a program that links no C++ library. */
extern char *cxx_demangle(const char *name, char *buffer, size_t *bytes, int *status) __asm__("__cxa_demangle")
    __attribute__((weak));

__attribute__((format(printf, 3, 0))) static void report(const char *site, const char *severity, const char *format,
                                                         va_list arguments)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    fprintf(stderr, "%s: %s: %s\n", site ? site : "cushim", severity, message);
}

void cushim_report_error(const char *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(site, "error", format, arguments);
    va_end(arguments);
}

void cushim_report_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(NULL, "warning", format, arguments);
    va_end(arguments);
}

const char *cushim_report_name(const char *mangled_name, char *text, size_t text_bytes)
{
    /* Without the prefix, a C name such as "f" would be taken for a type's. */
    bool is_mangled = mangled_name[0] == '_' && mangled_name[1] == 'Z';
    char *plain = is_mangled && cxx_demangle ? cxx_demangle(mangled_name, NULL, NULL, NULL) : NULL;
    snprintf(text, text_bytes, "%s", plain ? plain : mangled_name);
    free(plain);
    return text;
}

const char *cushim_report_code_address(const void *address, char *text, size_t text_bytes)
{
    struct cushim_image_place place;
    if (cushim_image_locate(address, &place))
        snprintf(text, text_bytes, "%s+0x%zx", place.file, place.offset);
    else
        snprintf(text, text_bytes, "%p", address);
    return text;
}
