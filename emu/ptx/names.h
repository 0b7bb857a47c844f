/* names.h: a hash table from texts to anything. */
#ifndef CUSHIM_PTX_NAMES_H
#define CUSHIM_PTX_NAMES_H

#include "emu/ptx/arena.h"

#include <stdint.h>

struct ptx_name {
    void *value;
    uint32_t hash, length;
    unsigned variants; /* how many of text$1, text$2, ... are known to be taken */
    char text[];
};

struct ptx_names {
    struct ptx_arena *memory; /* all else starts as zeros */
    struct ptx_name **slots;
    size_t count, capacity;
};

/* Null if it is absent. */
void *cushim_ptx_value_of(const struct ptx_names *names, const char *text, size_t length);

/* These return null if memory is short. The first adds the text, with a null value, if it is absent. The second gives
 * the value to the first of text, text$1, text$2, ... that has none. */
struct ptx_name *cushim_ptx_intern(struct ptx_names *names, const char *text, size_t length);
struct ptx_name *cushim_ptx_claim(struct ptx_names *names, const char *text, size_t length, void *value);

#endif
