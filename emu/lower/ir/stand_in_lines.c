/* stand_in_lines.c: from a unit's stand-ins back to the source's line numbers. */
#include "emu/lower/ir/stand_in_lines.h"

#include <string.h>

unsigned true_line(const struct true_lines *lines, size_t n)
{
    return n && n <= lines->numbers.count ? lines->numbers.items[n - 1] : 0;
}

char *fill_in_lines(const struct true_lines *lines, const char *text)
{
    const char *start = strstr(text, STAND_IN_OPENS);
    if (!start)
        return format_string("%s", text);
    char *end = NULL;
    size_t n = strtoul(start + 1, &end, 10);
    SCOPED char *rest = fill_in_lines(lines, end + starts_with(end, STAND_IN_CLOSES));
    return n ? format_string("%.*s%u%s", (int)(start - text), text, true_line(lines, n), rest)
             : format_string("%.*s%s%s", (int)(start - text), text, lines->kernel_site, rest);
}
