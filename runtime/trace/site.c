/* site.c: picks the program's own call out of a stack that passes through allocators and their wrappers. */
#include "runtime/trace/site.h"

#include "emu/support/source_lines.h"

#include <execinfo.h>
#include <stdio.h>
#include <string.h>

void cushim_trace_capture_stack(struct call_stack *stack)
{
    stack->depth = backtrace(stack->frames, CALL_STACK_FRAMES);
}

/* The last frame with such a name, demangled, is the one that the program called. */
static bool is_allocator(const char *function)
{
    static const char *const names[] = {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister", "cudaCreate", "cushim_"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *at = strstr(function, names[i]);
        if (at && (at == function || at[-1] == ' ' || at[-1] == '_') && !memchr(function, '(', (size_t)(at - function)))
            return true;
    }
    return false;
}

struct search {
    char *site;
    size_t size;
    bool found;
};

static void consider_call(const char *function, const char *site, void *data)
{
    struct search *search = data;
    if (is_allocator(function)) {
        search->found = false;
    } else if (!search->found && site) {
        snprintf(search->site, search->size, "%s", site);
        search->found = true;
    }
}

bool cushim_trace_find_site(const struct call_stack *stack, char *site, size_t size)
{
    /* A frame holds the address that follows its call. */
    const void *calls[CALL_STACK_FRAMES];
    size_t depth = (size_t)stack->depth;
    for (size_t i = 0; i < depth; i++)
        calls[i] = (const char *)stack->frames[i] - 1;
    struct search search = {site, size, false};
    for (size_t next = 0; next < depth && !search.found;)
        next += cushim_visit_source_lines(calls + next, depth - next, consider_call, &search);
    return search.found;
}
