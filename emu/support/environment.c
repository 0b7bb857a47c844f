/* environment.c: notices misspelt variables, which would otherwise do nothing in silence. */
#include "emu/support/environment.h"
#include "emu/support/list.h"
#include "emu/support/spelling.h"

#include <ctype.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PREFIX "CUSHIM_"

enum { NAME_BYTES = 64 };

static const char *const names[] = {
#define VARIABLE(name, value, help) PREFIX #name,
#include "emu/support/environment.def"
#undef VARIABLE
};

static bool takes_path(const char *setting)
{
    static const char *const values[] = {
#define VARIABLE(name, value, help) value,
#include "emu/support/environment.def"
#undef VARIABLE
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] == setting)
            return strstr(values[i], "FILE") || strstr(values[i], "FOLDER");
    return false;
}

static void warn_if_unknown(const char *entry)
{
    int length = (int)strcspn(entry, "=");
    char capitals[NAME_BYTES] = "";
    for (int i = 0; i < length && i < NAME_BYTES - 1; i++)
        capitals[i] = (char)toupper((unsigned char)entry[i]);
    const char *nearest = cushim_nearest_word(capitals, names, COUNT_OF(names));
    if (nearest && strlen(nearest) == (size_t)length && strncmp(entry, nearest, (size_t)length) == 0)
        return;
    /* Scripts keep the place of an installation in CUSHIM_HOME and the like. */
    if (strchr(entry + length, '/') && !takes_path(nearest))
        return;
    if (nearest)
        fprintf(stderr, "cushim: warning: %.*s is not a setting; did you mean %s?\n", length, entry, nearest);
    else
        fprintf(stderr, "cushim: warning: %.*s is not a setting; cushim --help lists them\n", length, entry);
}

static void warn_of_each(void)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (strncasecmp(*entry, PREFIX, strlen(PREFIX)) == 0)
            warn_if_unknown(*entry);
}

void cushim_warn_of_unknown_variables(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, warn_of_each);
}
