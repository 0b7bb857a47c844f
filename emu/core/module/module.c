/* module.c: the loaded modules. Their index is built when it is first needed, so loading costs little. */
#include "emu/core/module/module.h"

#include "emu/core/module/common_shared.h"
#include "emu/core/module/late.h"
#include "emu/core/module/variables.h"
#include "emu/core/os/cpu/cpu.h"
#include "emu/core/os/report.h"
#include "emu/core/os/settings.h"
#include "emu/support/list.h"
#include "emu/support/ranges.h"

#include <pthread.h>
#include <string.h>

/* Leads from a handle to a function or a variable. */
struct key {
    struct cushim_range range;
    void *found;
};

struct cushim_loaded_module {
    const struct cushim_module *module;
    struct key *keys; /* behind the functions: two for each, and one for each variable */
    struct cushim_function functions[];
};

static struct {
    pthread_mutex_t lock; /* guards the rest, and the common shared memory */
    LIST(struct cushim_loaded_module *) modules;
    size_t indexed; /* how many of them */
    struct cushim_ranges functions, variables;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct cushim_unload_watcher *_Atomic watchers; /* added to under the lock */
static atomic_bool any_is_for_another_cpu;

const struct cushim_loader *_Atomic cushim_loader;
atomic_uint cushim_lowerings_under_way;

/* The host's processor */

bool cushim_find_missing_feature(const char *features, char feature[CUSHIM_FEATURE_BYTES])
{
    for (const char *rest = features; rest && *rest;) {
        size_t length = strcspn(rest, ",");
        snprintf(feature, CUSHIM_FEATURE_BYTES, "%.*s", (int)length, rest);
        if (cushim_cpu_lacks(feature))
            return true;
        rest += length + (rest[length] == ',');
    }
    return false;
}

bool cushim_kernel_needs_missing_feature(const struct cushim_kernel *kernel, char feature[CUSHIM_FEATURE_BYTES])
{
    const struct cushim_module *module = any_is_for_another_cpu ? cushim_kernel_module(kernel) : NULL;
    return module && cushim_find_missing_feature(module->cpu_features, feature);
}

bool cushim_kernel_has_usable_simd(const struct cushim_kernel *kernel)
{
    static atomic_bool has_warned;
    char feature[CUSHIM_FEATURE_BYTES];
    const struct cushim_module *module = any_is_for_another_cpu ? cushim_kernel_module(kernel) : NULL;
    if (!module || !kernel->find_block_entry || !cushim_find_missing_feature(module->simd_cpu_features, feature))
        return kernel->find_block_entry;
    if (!atomic_exchange(&has_warned, true))
        cushim_report_warning("%s was compiled for a CPU with %s, which this one lacks, so its kernels run on fibers; "
                              "rebuild it here, or with --cpu",
                              module->source, feature);
    return false;
}

/* Loading and unloading */

static enum cushim_load_status enrol(struct cushim_loaded_module *loaded)
{
    pthread_mutex_lock(&registry.lock);
    enum cushim_load_status status =
        RESERVE(&registry.modules, 1) ? cushim_common_shared_place(loaded->module) : CUSHIM_LOAD_NO_MEMORY;
    if (status == CUSHIM_LOADED)
        registry.modules.items[registry.modules.count++] = loaded;
    pthread_mutex_unlock(&registry.lock);
    return status;
}

enum cushim_load_status cushim_module_create(const struct cushim_module *module, struct cushim_loaded_module **out)
{
    if (module->abi_version != CUSHIM_ABI_VERSION)
        return CUSHIM_LOAD_WRONG_VERSION;
    char feature[CUSHIM_FEATURE_BYTES];
    if (cushim_find_missing_feature(module->cpu_features, feature) ||
        cushim_find_missing_feature(module->simd_cpu_features, feature))
        any_is_for_another_cpu = true;
    size_t count = module->kernel_count;
    struct cushim_loaded_module *loaded = malloc(sizeof *loaded + count * sizeof *loaded->functions +
                                                 (2 * count + module->variable_count) * sizeof *loaded->keys);
    if (!loaded)
        return CUSHIM_LOAD_NO_MEMORY;
    loaded->module = module;
    loaded->keys = (struct key *)&loaded->functions[count];
    for (size_t i = 0; i < count; i++)
        loaded->functions[i] = (struct cushim_function){.kernel = &module->kernels[i], .module = module};
    enum cushim_load_status status = cushim_variables_add(module) ? enrol(loaded) : CUSHIM_LOAD_NO_MEMORY;
    if (status == CUSHIM_LOADED) {
        *out = loaded;
    } else {
        cushim_variables_remove(module);
        free(loaded);
    }
    return status;
}

/* A constructor has nobody to return an error to. Launches of the module's kernels will fail. */
void cushim_module_load(const struct cushim_module *module)
{
    static const char *const reasons[] = {
        [CUSHIM_LOAD_WRONG_VERSION] = "another version of cushim compiled it; rebuild it",
        [CUSHIM_LOAD_NO_MEMORY] = "out of memory",
        [CUSHIM_LOAD_NO_SHARED_MEMORY] =
            "the program has too many __shared__ variables in functions that are not inlined",
    };
    struct cushim_loaded_module *loaded;
    enum cushim_load_status status = cushim_module_create(module, &loaded);
    if (status != CUSHIM_LOADED)
        cushim_report_error(NULL, "cannot load the device code of %s: %s", module->source, reasons[status]);
}

void cushim_module_watch(struct cushim_unload_watcher *watcher)
{
    pthread_mutex_lock(&registry.lock);
    const struct cushim_unload_watcher *known = watchers;
    while (known && known != watcher)
        known = known->next;
    if (!known) {
        watcher->next = watchers;
        watchers = watcher;
    }
    pthread_mutex_unlock(&registry.lock);
}

void cushim_module_destroy(struct cushim_loaded_module *loaded)
{
    const struct cushim_module *module = loaded->module;
    for (const struct cushim_unload_watcher *watcher = watchers; watcher; watcher = watcher->next)
        watcher->forget(module);
    cushim_variables_remove(module);
    pthread_mutex_lock(&registry.lock);
    cushim_common_shared_release(module);
    REMOVE(&registry.modules, loaded);
    /* Another module may have a handle that this one kept from it. */
    registry.functions.root = registry.variables.root = NULL;
    registry.indexed = 0;
    pthread_mutex_unlock(&registry.lock);
    for (uint32_t i = 0; i < module->kernel_count; i++)
        free(loaded->functions[i].attributes);
    free(loaded);
}

/* Searching */

struct cushim_loaded_module *cushim_module_find(const struct cushim_module *module)
{
    struct cushim_loaded_module *found = NULL;
    pthread_mutex_lock(&registry.lock);
    for (size_t i = registry.modules.count; !found && i--;)
        if (registry.modules.items[i]->module == module)
            found = registry.modules.items[i];
    pthread_mutex_unlock(&registry.lock);
    return found;
}

const struct cushim_module *cushim_module_at(size_t index)
{
    pthread_mutex_lock(&registry.lock);
    const struct cushim_module *module = index < registry.modules.count ? registry.modules.items[index]->module : NULL;
    pthread_mutex_unlock(&registry.lock);
    return module;
}

/* Modules share the handle of a template's instance, and then the first keeps it. */
static void add_key(struct cushim_ranges *index, struct key *key, const void *handle, const void *found)
{
    key->found = (void *)found;
    if (handle)
        cushim_ranges_add(index, &key->range, handle, 1);
}

static void index_module(struct cushim_loaded_module *loaded)
{
    const struct cushim_module *module = loaded->module;
    struct key *key = loaded->keys;
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        add_key(&registry.functions, key++, &module->kernels[i], &loaded->functions[i]);
        add_key(&registry.functions, key++, module->kernels[i].handle, &loaded->functions[i]);
    }
    for (uint32_t i = 0; i < module->variable_count; i++)
        add_key(&registry.variables, key++, module->variables[i].handle, &module->variables[i]);
}

static void *look_up_loaded(const struct cushim_ranges *index, const void *handle)
{
    pthread_mutex_lock(&registry.lock);
    while (registry.indexed < registry.modules.count)
        index_module(registry.modules.items[registry.indexed++]);
    const struct key *key = cushim_ranges_find(index, handle);
    void *found = key ? key->found : NULL;
    pthread_mutex_unlock(&registry.lock);
    return found;
}

static void *look_up(const struct cushim_ranges *index, const void *handle)
{
    void *found = look_up_loaded(index, handle);
    return found || cushim_load_owner(handle) != CUSHIM_LOADED ? found : look_up_loaded(index, handle);
}

struct cushim_function *cushim_function_by_handle(const void *handle)
{
    return look_up(&registry.functions, handle);
}

const struct cushim_variable *cushim_variable_by_handle(const void *handle)
{
    return look_up(&registry.variables, handle);
}

const struct cushim_module *cushim_kernel_module(const struct cushim_kernel *kernel)
{
    const struct cushim_function *function = cushim_function_by_handle(cushim_kernel_as_listed(kernel));
    return function ? function->module : NULL;
}

bool cushim_function_set_attribute(struct cushim_function *function, int device, unsigned which, int value)
{
    pthread_mutex_lock(&registry.lock);
    if (!function->attributes)
        function->attributes = calloc(cushim_settings()->devices, sizeof(struct cushim_attributes));
    struct cushim_attributes *all = function->attributes;
    if (all) {
        all[device].values[which] = value;
        all[device].are_set |= 1U << which;
        all[device].are_inherited &= ~(1U << which);
    }
    pthread_mutex_unlock(&registry.lock);
    return all;
}
