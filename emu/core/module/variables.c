/* variables.c: swaps tenants' contents in and out of variables, restores initial values, and finds by address. */
#include "emu/core/module/variables.h"

#include "emu/core/module/module.h"
#include "emu/core/module/tenant.h"
#include "emu/core/os/image.h"
#include "emu/support/list.h"
#include "emu/support/ranges.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Who has contents of their own. */
enum scope { OF_PROCESS, OF_DEVICE, OF_TENANT, SCOPE_COUNT };

struct contents {
    struct cushim_range range;
    LIST_ENTRY(contents) link;
    const struct cushim_variable *variable;
    enum scope scope;
    char *initial;      /* null for zeros */
    LIST(char *) aside; /* by owner; null or absent for the initial value, and stale for the resident one */
};

static struct {
    pthread_mutex_t lock; /* guards the rest */
    LIST_HEAD(, contents) all;
    struct cushim_ranges by_address;
    int resident;
} variables = {.lock = PTHREAD_MUTEX_INITIALIZER};

static atomic_size_t counts[SCOPE_COUNT];

static int owner_for(const struct contents *contents, int tenant)
{
    if (contents->scope == OF_PROCESS)
        return 0;
    return contents->scope == OF_DEVICE ? cushim_tenant_device(tenant) : tenant;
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
    FOR_EACH (value, contents->aside)
        free(value);
    CLEAR(&contents->aside);
    counts[contents->scope]--;
    free(contents->initial);
    free(contents);
}

static bool add(const struct cushim_module *module, const struct cushim_variable *variable)
{
    struct contents *contents = calloc(1, sizeof *contents);
    if (!contents)
        return false;
    contents->variable = variable;
    contents->scope = variable->kind == CUSHIM_VARIABLE_MANAGED ? OF_PROCESS : OF_TENANT;
    counts[contents->scope]++;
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

static struct contents *contents_of(const struct cushim_variable *variable)
{
    struct contents *contents = cushim_ranges_find(&variables.by_address, variable->address);
    return contents && contents->variable == variable ? contents : NULL;
}

void cushim_variables_remove(const struct cushim_module *module)
{
    pthread_mutex_lock(&variables.lock);
    for (uint32_t i = 0; i < module->variable_count; i++) {
        struct contents *contents = contents_of(&module->variables[i]);
        if (!contents)
            continue;
        cushim_ranges_remove(&variables.by_address, &contents->range);
        LIST_REMOVE(contents, link);
        discard(contents);
    }
    pthread_mutex_unlock(&variables.lock);
}

void cushim_variables_keep_by_device(const struct cushim_module *module)
{
    pthread_mutex_lock(&variables.lock);
    for (uint32_t i = 0; i < module->variable_count; i++) {
        struct contents *contents = contents_of(&module->variables[i]);
        if (!contents || contents->scope != OF_TENANT)
            continue;
        contents->scope = OF_DEVICE;
        counts[OF_DEVICE]++;
        counts[OF_TENANT]--;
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
    return counts[OF_TENANT] || (counts[OF_DEVICE] && cushim_settings()->devices > 1);
}

static void bring_in(const struct contents *contents, size_t owner)
{
    bool is_aside = owner < contents->aside.count && contents->aside.items[owner];
    const char *value = is_aside ? contents->aside.items[owner] : contents->initial;
    if (value)
        memcpy(contents->variable->address, value, contents->variable->size);
    else
        memset(contents->variable->address, 0, contents->variable->size);
}

static bool put_aside(struct contents *contents, size_t owner)
{
    while (contents->aside.count <= owner)
        if (!TRY_APPEND(&contents->aside, NULL))
            return false;
    char **aside = &contents->aside.items[owner];
    if (!*aside)
        *aside = malloc(contents->variable->size);
    if (*aside)
        memcpy(*aside, contents->variable->address, contents->variable->size);
    return *aside;
}

static bool changes_hands(const struct contents *contents, int tenant)
{
    return owner_for(contents, tenant) != owner_for(contents, variables.resident);
}

static bool swap_in(int tenant)
{
    struct contents *each;
    LIST_FOREACH (each, &variables.all, link)
        if (changes_hands(each, tenant) && !put_aside(each, owner_for(each, variables.resident)))
            return false;
    LIST_FOREACH (each, &variables.all, link)
        if (changes_hands(each, tenant))
            bring_in(each, owner_for(each, tenant));
    variables.resident = tenant;
    return true;
}

bool cushim_variables_make_resident(int tenant)
{
    pthread_mutex_lock(&variables.lock);
    bool is_resident = variables.resident == tenant || swap_in(tenant);
    pthread_mutex_unlock(&variables.lock);
    return is_resident;
}

static void reset(enum scope scope, int tenant)
{
    pthread_mutex_lock(&variables.lock);
    struct contents *each;
    LIST_FOREACH (each, &variables.all, link) {
        size_t owner = owner_for(each, tenant);
        if (each->scope != scope)
            continue;
        if (owner < each->aside.count) {
            free(each->aside.items[owner]);
            each->aside.items[owner] = NULL;
        }
        if (!changes_hands(each, tenant))
            bring_in(each, owner);
    }
    pthread_mutex_unlock(&variables.lock);
}

void cushim_variables_reset_tenant(int tenant)
{
    reset(OF_TENANT, tenant);
}

void cushim_variables_reset(int device)
{
    reset(OF_TENANT, device);
    reset(OF_DEVICE, device);
    /* Other devices go on using a managed variable. */
    if (cushim_settings()->devices == 1)
        reset(OF_PROCESS, device);
}
