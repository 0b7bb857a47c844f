/* variables.c: swaps devices' contents in and out of variables, restores initial values, and finds by address. */
#include "emu/core/module/variables.h"

#include "emu/core/module/module.h"
#include "emu/core/os/image.h"
#include "emu/core/os/settings.h"
#include "emu/support/ranges.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct contents {
    struct cushim_range range;
    LIST_ENTRY(contents) link;
    const struct cushim_variable *variable;
    char *initial;                   /* null for zeros */
    char *aside[CUSHIM_MAX_DEVICES]; /* null for the initial value; stale for the resident device */
};

static struct {
    pthread_mutex_t lock; /* guards the rest */
    LIST_HEAD(, contents) all;
    struct cushim_ranges by_address;
    int resident;
} variables = {.lock = PTHREAD_MUTEX_INITIALIZER};

static atomic_bool any_is_per_device;

static bool is_per_device(const struct cushim_variable *variable)
{
    return variable->kind != CUSHIM_VARIABLE_MANAGED;
}

/* A large array is nearly always in .bss, where reading it would touch every page. */
static bool starts_as_zeros(const struct cushim_module *module, const struct cushim_variable *variable)
{
    if (module->zeros)
        return (const char *)variable->address >= module->zeros;
    struct cushim_image_place place;
    return cushim_image_locate(variable->address, &place) && place.starts_as_zeros;
}

static bool remember_initial_value(const struct cushim_module *module, struct contents *contents)
{
    const struct cushim_variable *variable = contents->variable;
    if (starts_as_zeros(module, variable))
        return true;
    contents->initial = malloc(variable->size);
    if (contents->initial)
        memcpy(contents->initial, variable->address, variable->size);
    return contents->initial;
}

static void discard(struct contents *contents)
{
    for (int device = 0; device < CUSHIM_MAX_DEVICES; device++)
        free(contents->aside[device]);
    free(contents->initial);
    free(contents);
}

static bool add(const struct cushim_module *module, const struct cushim_variable *variable)
{
    struct contents *contents = calloc(1, sizeof *contents);
    if (!contents)
        return false;
    contents->variable = variable;
    if (!remember_initial_value(module, contents)) {
        discard(contents);
        return false;
    }
    pthread_mutex_lock(&variables.lock);
    /* Modules that were linked together may each list the same variable. */
    if (cushim_ranges_add(&variables.by_address, &contents->range, variable->address, variable->size))
        LIST_INSERT_HEAD(&variables.all, contents, link);
    else
        discard(contents);
    pthread_mutex_unlock(&variables.lock);
    if (is_per_device(variable))
        any_is_per_device = true;
    return true;
}

bool cushim_variables_add(const struct cushim_module *module)
{
    for (uint32_t i = 0; i < module->variable_count; i++) {
        const struct cushim_variable *variable = &module->variables[i];
        if (variable->kind != CUSHIM_VARIABLE_COMMON_SHARED && variable->size && !add(module, variable))
            return false;
    }
    return true;
}

void cushim_variables_remove(const struct cushim_module *module)
{
    pthread_mutex_lock(&variables.lock);
    for (uint32_t i = 0; i < module->variable_count; i++) {
        struct contents *contents = cushim_ranges_find(&variables.by_address, module->variables[i].address);
        if (!contents || contents->variable != &module->variables[i])
            continue;
        cushim_ranges_remove(&variables.by_address, &contents->range);
        LIST_REMOVE(contents, link);
        discard(contents);
    }
    pthread_mutex_unlock(&variables.lock);
}

const struct cushim_variable *cushim_variable_by_address(const void *address)
{
    pthread_mutex_lock(&variables.lock);
    const struct contents *contents = cushim_ranges_find(&variables.by_address, address);
    const struct cushim_variable *variable = contents ? contents->variable : NULL;
    pthread_mutex_unlock(&variables.lock);
    return variable;
}

bool cushim_variables_differ(void)
{
    return any_is_per_device && cushim_settings()->devices > 1;
}

static void bring_in(const struct contents *contents, int device)
{
    const char *value = contents->aside[device] ? contents->aside[device] : contents->initial;
    if (value)
        memcpy(contents->variable->address, value, contents->variable->size);
    else
        memset(contents->variable->address, 0, contents->variable->size);
}

static bool put_resident_aside(void)
{
    struct contents *each;
    LIST_FOREACH (each, &variables.all, link) {
        if (!is_per_device(each->variable))
            continue;
        char **aside = &each->aside[variables.resident];
        if (!*aside)
            *aside = malloc(each->variable->size);
        if (!*aside)
            return false;
        memcpy(*aside, each->variable->address, each->variable->size);
    }
    return true;
}

bool cushim_variables_make_resident(int device)
{
    pthread_mutex_lock(&variables.lock);
    if (variables.resident != device && put_resident_aside()) {
        struct contents *each;
        LIST_FOREACH (each, &variables.all, link)
            if (is_per_device(each->variable))
                bring_in(each, device);
        variables.resident = device;
    }
    bool is_resident = variables.resident == device;
    pthread_mutex_unlock(&variables.lock);
    return is_resident;
}

void cushim_variables_reset(int device)
{
    pthread_mutex_lock(&variables.lock);
    struct contents *each;
    LIST_FOREACH (each, &variables.all, link) {
        free(each->aside[device]);
        each->aside[device] = NULL;
        /* Other devices go on using a managed variable. */
        if (is_per_device(each->variable) ? variables.resident == device : cushim_settings()->devices == 1)
            bring_in(each, device);
    }
    pthread_mutex_unlock(&variables.lock);
}
