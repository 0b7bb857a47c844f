/* report.c: writes the core's messages, and spells the names and addresses in them. */
#include "emu/core/os/report.h"

#include "emu/core/os/image.h"
#include "emu/support/demangle.h"
#include "emu/support/place.h"
#include "emu/support/source_lines.h"

#include <execinfo.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 2048 };

void cushim_report(const char *severity, const struct cushim_place *place, const char *format, ...)
{
    char message[MESSAGE_BYTES], where[CUSHIM_PLACE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s: %s\n", place ? cushim_spell_place(place, where) : "cushim", severity, message);
}

void cushim_trail_follow(struct cushim_trail *trail, const void *instruction)
{
    enum { MOST = sizeof trail->instructions / sizeof *trail->instructions };
    trail->instructions[0] = instruction;
    trail->count = instruction != NULL;
    void *frames[MOST];
    int depth = backtrace(frames, MOST), first = 0;
    while (instruction && first < depth && (uintptr_t)frames[first++] - (uintptr_t)instruction > 1)
        continue;
    /* A frame holds the address that follows its call. */
    for (int i = first; i < depth; i++)
        trail->instructions[trail->count++] = (const char *)frames[i] - 1;
}

void cushim_report_prepare(void)
{
    free(cushim_demangle("_Z1fv"));
    backtrace(&(void *){NULL}, 1);
}

const char *cushim_report_name(const char *mangled_name, char *text, size_t text_bytes)
{
    char *plain = cushim_demangle(mangled_name);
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

static void keep_first_line(const struct cushim_place *place, void *data)
{
    struct cushim_place *kept = data;
    if (!kept->line)
        *kept = *place;
}

struct cushim_place cushim_report_code_place(const void *const *instructions, size_t count)
{
    struct cushim_place place = {0};
    cushim_visit_source_lines(instructions, count, keep_first_line, &place);
    return place;
}
