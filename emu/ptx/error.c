/* error.c: the wording of a log. */
#include "emu/ptx/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 256 };

bool cushim_ptx_fail(struct ptx_error *error, enum ptx_status status, const char *input, unsigned line,
                     const char *format, ...)
{
    *error = (struct ptx_error){.status = status, .line = line};
    if (input && line)
        snprintf(error->log, sizeof error->log, "%.*s, line %u: ", LONGEST_NAME, input, line);
    else if (input)
        snprintf(error->log, sizeof error->log, "%.*s: ", LONGEST_NAME, input);
    size_t used = strlen(error->log);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->log + used, sizeof error->log - used, format, arguments);
    va_end(arguments);
    return false;
}

bool cushim_ptx_fail_for_memory(struct ptx_error *error)
{
    return cushim_ptx_fail(error, PTX_OUT_OF_MEMORY, NULL, 0, "out of memory while reading PTX");
}
