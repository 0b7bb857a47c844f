/* functions.c: a table of them, which also keeps them in a program that is linked with our archive. local.mk reads the
 * names from the objects, and sorts them. */
#include "emu/late/functions.h"

#include "emu/support/list.h"

#include <string.h>

/* Their types do not matter here. An optional one is there if its part of the runtime was linked. */
#define REQUIRED(name) extern void function_##name(void) __asm__(#name);
#define OPTIONAL(name) extern void function_##name(void) __asm__(#name) __attribute__((weak));
#include "emu/late/functions.inc"
#undef REQUIRED
#undef OPTIONAL

static const struct function {
    const char *name;
    void (*address)(void);
} functions[] = {
#define REQUIRED(name) {#name, function_##name},
#define OPTIONAL REQUIRED
#include "emu/late/functions.inc"
};

static int by_name(const void *name, const void *function)
{
    return strcmp(name, ((const struct function *)function)->name);
}

const void *cushim_late_find_function(const char *name)
{
    const struct function *found = bsearch(name, functions, COUNT_OF(functions), sizeof *functions, by_name);
    return found ? (const void *)found->address : NULL;
}
