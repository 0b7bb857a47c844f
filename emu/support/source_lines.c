/* source_lines.c: has GCC's libbacktrace read the line tables, only when a report needs them. local.mk folds that
 * library into this file's object. */
#include "config.h"

#include "emu/support/source_lines.h"

#if HAVE_LIBBACKTRACE

#include "emu/support/place.h"
#include "emu/support/users_file.h"

#include <backtrace.h>
#include <link.h>
#include <stdlib.h>

/* libbacktrace reads the files that are loaded when it is first asked, and can neither add to them nor free them. */
struct tables {
    struct backtrace_state *state;
    unsigned long long loader_changes;
};

struct lookup {
    struct backtrace_state *state;
    cushim_line_visitor *visit;
    void *data;
};

/* A report without a line is still worth printing. */
static void ignore_error(void *data, const char *message, int number)
{
    (void)data, (void)message, (void)number;
}

static int count_loader_changes(struct dl_phdr_info *file, size_t info_bytes, void *count)
{
    (void)info_bytes;
    *(unsigned long long *)count = file->dlpi_adds + file->dlpi_subs;
    return 1;
}

static struct backtrace_state *current_state(void)
{
    static struct tables *_Atomic latest;
    unsigned long long changes = 0;
    dl_iterate_phdr(count_loader_changes, &changes);
    struct tables *tables = latest;
    if (tables && tables->loader_changes == changes)
        return tables->state;
    if (!(tables = malloc(sizeof *tables)))
        return NULL;
    *tables = (struct tables){backtrace_create_state(NULL, true, ignore_error, NULL), changes};
    latest = tables;
    return tables->state;
}

static void keep_symbol(void *place, uintptr_t instruction, const char *symbol, uintptr_t start, uintptr_t bytes)
{
    (void)instruction, (void)start, (void)bytes;
    ((struct cushim_place *)place)->function = symbol;
}

static int visit_line(void *data, uintptr_t instruction, const char *path, int line, const char *function)
{
    const struct lookup *lookup = data;
    struct cushim_place place = {.function = function};
    /* Line tables alone name only the functions that were inlined, or had others inlined. */
    if (!function)
        backtrace_syminfo(lookup->state, instruction, keep_symbol, ignore_error, &place);
    if (path && line > 0 && cushim_is_users_file(path)) {
        place.file = cushim_without_current_folder(path);
        place.path = *path == '/' ? path : NULL;
        place.line = (uint32_t)line;
    }
    lookup->visit(&place, lookup->data);
    return 0;
}

void cushim_visit_source_lines(const void *const *instructions, size_t count, cushim_line_visitor *visit, void *data)
{
    struct lookup lookup = {current_state(), visit, data};
    for (size_t i = 0; i < count && lookup.state; i++)
        backtrace_pcinfo(lookup.state, (uintptr_t)instructions[i], visit_line, ignore_error, &lookup);
}

#else

void cushim_visit_source_lines(const void *const *instructions, size_t count, cushim_line_visitor *visit, void *data)
{
    (void)instructions, (void)count, (void)visit, (void)data;
}

#endif
