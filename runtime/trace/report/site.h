/* site.h: the line of the program that allocated a buffer. */
#ifndef CUSHIM_TRACE_SITE_H
#define CUSHIM_TRACE_SITE_H

#include <stdbool.h>
#include <stddef.h>

enum { CALL_STACK_FRAMES = 16 };

struct call_stack {
    void *frames[CALL_STACK_FRAMES];
    int depth;
};

void cushim_trace_capture_stack(struct call_stack *stack);

/* "file:line" of the innermost call that is the program's own. Slow. Fails without line tables. */
bool cushim_trace_find_site(const struct call_stack *stack, char *site, size_t size);

#endif
