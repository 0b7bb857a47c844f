/* print_lines.c: writes what debug.c reads. */
#include "emu/ptx/printer.h"

#include <string.h>

static size_t number_of(struct printer *printer, struct numbering *numbering, const char *text)
{
    struct ptx_name *name = cushim_ptx_intern(&numbering->numbers, (const char *)&text, sizeof text);
    if (name && name->value)
        return *(const size_t *)name->value;
    size_t *number = name ? cushim_ptx_allocate(&printer->memory, sizeof *number) : NULL;
    if (!number || !TRY_APPEND(&numbering->texts, text)) {
        printer->lacks_memory = true;
        return 0;
    }
    name->value = number;
    return *number = numbering->texts.count;
}

/* Its text is "file line column". */
static struct ptx_name *position_of(struct printer *printer, const struct ptx_location *location)
{
    char text[64];
    size_t length = snprintf(text, sizeof text, "%zu %u %u", number_of(printer, &printer->files, location->file),
                             location->line, location->column);
    struct ptx_name *position = cushim_ptx_intern(&printer->positions, text, length);
    printer->lacks_memory |= !position;
    return position;
}

void cushim_ptx_print_location(struct printer *printer, const struct ptx_location *location)
{
    const struct ptx_location *caller = location->inlined_at;
    const struct ptx_name *call = caller ? position_of(printer, caller) : NULL;
    struct ptx_name *position = position_of(printer, location);
    if (printer->lacks_memory)
        return;
    if (call && call->value != caller)
        cushim_ptx_print_location(printer, caller);
    position->value = (void *)location;
    fprintf(printer->out, ".loc %s", position->text);
    if (call)
        fprintf(printer->out, ", function_name $string%zu, inlined_at %s",
                number_of(printer, &printer->strings, location->function ? location->function : ""), call->text);
    fputc('\n', printer->out);
}

void cushim_ptx_print_sources(const struct printer *printer)
{
    FILE *out = printer->out;
    FOR_EACH (path, printer->files.texts) {
        fprintf(out, ".file %zu \"", path_index + 1);
        for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
            if (*at < ' ' || *at == '"' || *at == '\\')
                fprintf(out, "\\%03o", *at);
            else
                fputc(*at, out);
        }
        fputs("\"\n", out);
    }
    if (!printer->strings.texts.count)
        return;
    fputs(".section .debug_str {\n", out);
    FOR_EACH (string, printer->strings.texts) {
        fprintf(out, "$string%zu: .b8 ", string_index + 1);
        for (const unsigned char *at = (const unsigned char *)string; *at; at++)
            fprintf(out, "%u,", *at);
        fputs("0\n", out);
    }
    fputs("}\n", out);
}
