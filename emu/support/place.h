/* place.h: a place in the source, as messages show it. */
#ifndef CUSHIM_SUPPORT_PLACE_H
#define CUSHIM_SUPPORT_PLACE_H

#include "emu/abi/abi.h"

#include <stdio.h>

enum { CUSHIM_PLACE_BYTES = 4096 };

/* "file:line", or the file alone. Returns `text`. */
static inline const char *cushim_spell_place(const struct cushim_place *place, char text[CUSHIM_PLACE_BYTES])
{
    if (place->line)
        snprintf(text, CUSHIM_PLACE_BYTES, "%s:%u", place->file, place->line);
    else
        snprintf(text, CUSHIM_PLACE_BYTES, "%s", place->file);
    return text;
}

#endif
