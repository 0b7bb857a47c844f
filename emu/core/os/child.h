/* child.h: running a tool from inside somebody else's program. */
#ifndef CUSHIM_CORE_CHILD_H
#define CUSHIM_CORE_CHILD_H

#include <stddef.h>
#include <stdint.h>

struct cushim_child {
    const char *const *words, *const *environment; /* both end in null; the first word is a path */
    const char *input;
    size_t input_bytes;
    uint64_t patience;  /* in nanoseconds */
    const char *excuse; /* the warning to give if it takes longer */

    /* What it wrote to its standard output and error. Each ends in a zero, and is to be freed. */
    char *output, *log;
    size_t output_bytes;
};

/* Waits for it to end. Returns 0, or an errno and nothing to free. There is no exit status, since the program may
 * ignore or reap its children. */
int cushim_child_run(struct cushim_child *child);

#endif
