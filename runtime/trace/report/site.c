/* site.c: picks the program's own call out of a stack that passes through allocators and their wrappers. */
#include "emu/support/demangle.h"
#include "emu/support/list.h"
#include "emu/support/source_lines.h"
#include "runtime/trace/report/reporter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The last frame with such a name, demangled, is the one that the program called. */
static bool is_allocator(const char *symbol)
{
    static const char *const names[] = {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister", "cudaCreate", "cushim_"};
    char *function = symbol ? cushim_demangle(symbol) : NULL;
    bool found = false;
    for (size_t i = 0; function && !found && i < COUNT_OF(names); i++) {
        const char *at = strstr(function, names[i]);
        found =
            at && (at == function || at[-1] == ' ' || at[-1] == '_') && !memchr(function, '(', (size_t)(at - function));
    }
    free(function);
    return found;
}

static void consider_call(const struct cushim_place *place, void *data)
{
    struct cushim_place *kept = data;
    if (is_allocator(place->function))
        kept->line = 0;
    else if (!kept->line)
        *kept = *place;
}

bool cushim_trace_find_site(const struct call_stack *stack, char *site, size_t size)
{
    /* A frame holds the address that follows its call. */
    const void *calls[CALL_STACK_FRAMES];
    size_t depth = (size_t)stack->depth;
    for (size_t i = 0; i < depth; i++)
        calls[i] = (const char *)stack->frames[i] - 1;
    struct cushim_place place = {0};
    cushim_visit_source_lines(calls, depth, consider_call, &place);
    return place.line && snprintf(site, size, "%s:%u", place.file, place.line) > 0;
}
