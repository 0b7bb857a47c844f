/* place.h: a place in the source, as messages show it. */
#ifndef CUSHIM_SUPPORT_PLACE_H
#define CUSHIM_SUPPORT_PLACE_H

#include "emu/abi/abi.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CUSHIM_PLACE_BYTES = 4096 };

static inline const char *cushim_without_current_folder(const char *path)
{
    char folder[PATH_MAX];
    size_t length = *path == '/' && getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    return length && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

/* "file:line", or the file alone. Returns `text`. */
static inline const char *cushim_spell_place(const struct cushim_place *place, char text[CUSHIM_PLACE_BYTES])
{
    const char *file = cushim_without_current_folder(place->file);
    if (place->line)
        snprintf(text, CUSHIM_PLACE_BYTES, "%s:%u", file, place->line);
    else
        snprintf(text, CUSHIM_PLACE_BYTES, "%s", file);
    return text;
}

#endif
