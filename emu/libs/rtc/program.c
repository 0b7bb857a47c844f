/* program.c: a program's memory, which lasts as long as it does. */
#include "emu/libs/rtc/program.h"

#include <stdarg.h>
#include <string.h>

const char *cushim_rtc_keep(nvrtcProgram program, char *allocated)
{
    if (allocated && TRY_APPEND(&program->memory, allocated))
        return allocated;
    free(allocated);
    program->lacks_memory = true;
    return "";
}

const char *cushim_rtc_format(nvrtcProgram program, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return cushim_rtc_keep(program, length < 0 ? NULL : text);
}

void cushim_rtc_set_text(nvrtcProgram program, enum rtc_product product, const char *text)
{
    program->products[product].bytes = text;
    program->products[product].size = strlen(text) + 1;
}

nvrtcResult cushim_rtc_fail(nvrtcProgram program, nvrtcResult result, const char *what, const char *detail)
{
    cushim_rtc_set_text(program, RTC_LOG, cushim_rtc_format(program, "nvrtc: error: %s %s\n", what, detail));
    return result;
}
