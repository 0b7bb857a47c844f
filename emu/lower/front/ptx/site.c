/* site.c: giving up on an asm statement. */
#include "emu/lower/front/ptx/site.h"

#include "emu/lower/ir/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>

void reject(struct asm_site *site, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report_error(site->call, "inline PTX: %s", message);
    longjmp(site->escape, 1);
}
