/* module.c: the registry of loaded modules. Its index is built when it is first needed, so loading costs little. */
#include "emu/core/module/module.h"

#include "emu/core/module/variables.h"
#include "emu/core/os/cpu/cpu.h"
#include "emu/core/report.h"
#include "emu/core/sched/wait.h"
#include "emu/support/arithmetic.h"
#include "emu/support/ranges.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Leads from a handle, or from a kernel's own record, to the record. */
struct key {
    struct cushim_range range;
    const void *record;
    const struct cushim_module *module;
};

struct loaded {
    TAILQ_ENTRY(loaded) link;
    const struct cushim_module *module;
    struct key keys[];
};

static struct {
    pthread_mutex_t lock; /* guards the rest */
    TAILQ_HEAD(, loaded) modules;
    struct loaded *first_unindexed;
    struct cushim_ranges kernels, variables;
    uint64_t common_shared_end;
} registry = {
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .modules = TAILQ_HEAD_INITIALIZER(registry.modules),
    .common_shared_end = CUSHIM_SHARED_COMMON_START,
};

static void (*_Atomic loader)(const void *handle);
static struct cushim_unload_watcher *_Atomic watchers; /* added to under the lock */
static atomic_bool any_is_for_another_cpu;

/* A constructor has nobody to return an error to. */
__attribute__((noreturn)) static void refuse(const struct cushim_module *module, const char *reason)
{
    cushim_report_error(NULL, "cannot load the device code of %s: %s", module->source, reason);
    fflush(NULL);
    _Exit(2);
}

static void place_common_shared(const struct cushim_module *module)
{
    for (uint32_t i = 0; i < module->variable_count; i++) {
        const struct cushim_variable *variable = &module->variables[i];
        uint32_t *offset = variable->address;
        if (variable->kind != CUSHIM_VARIABLE_COMMON_SHARED || *offset)
            continue;
        *offset = (uint32_t)round_up(registry.common_shared_end, larger(variable->alignment, 1));
        registry.common_shared_end = *offset + variable->size;
        if (registry.common_shared_end > CUSHIM_SHARED_SCRATCH_START)
            refuse(module, "the program has too many __shared__ variables in functions that are not inlined");
    }
}

static bool find_missing_feature(const char *features, char feature[CUSHIM_FEATURE_BYTES])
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
    return module && find_missing_feature(module->cpu_features, feature);
}

bool cushim_kernel_has_usable_simd(const struct cushim_kernel *kernel)
{
    static atomic_bool has_warned;
    char feature[CUSHIM_FEATURE_BYTES];
    const struct cushim_module *module = any_is_for_another_cpu ? cushim_kernel_module(kernel) : NULL;
    if (!module || !kernel->find_block_entry || !find_missing_feature(module->simd_cpu_features, feature))
        return kernel->find_block_entry;
    if (!atomic_exchange(&has_warned, true))
        cushim_report_warning("%s was compiled for a CPU with %s, which this one lacks, so its kernels run on fibers; "
                              "rebuild it here, or with --cpu",
                              module->source, feature);
    return false;
}

void cushim_module_load(const struct cushim_module *module)
{
    if (module->abi_version != CUSHIM_ABI_VERSION)
        refuse(module, "another version of cushim compiled it; rebuild it");
    char feature[CUSHIM_FEATURE_BYTES];
    if (find_missing_feature(module->cpu_features, feature) || find_missing_feature(module->simd_cpu_features, feature))
        any_is_for_another_cpu = true;
    size_t key_count = 2 * (size_t)module->kernel_count + module->variable_count;
    struct loaded *loaded = malloc(sizeof *loaded + key_count * sizeof *loaded->keys);
    if (!loaded || !cushim_variables_add(module))
        refuse(module, "out of memory");
    loaded->module = module;
    pthread_mutex_lock(&registry.lock);
    place_common_shared(module);
    TAILQ_INSERT_TAIL(&registry.modules, loaded, link);
    if (!registry.first_unindexed)
        registry.first_unindexed = loaded;
    pthread_mutex_unlock(&registry.lock);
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

void cushim_module_unload(const struct cushim_module *module)
{
    if (!cushim_wait_before_unloading(module))
        return;
    for (const struct cushim_unload_watcher *watcher = watchers; watcher; watcher = watcher->next)
        watcher->forget(module);
    cushim_variables_remove(module);
    pthread_mutex_lock(&registry.lock);
    struct loaded *loaded = TAILQ_FIRST(&registry.modules);
    while (loaded && loaded->module != module)
        loaded = TAILQ_NEXT(loaded, link);
    if (loaded) {
        TAILQ_REMOVE(&registry.modules, loaded, link);
        free(loaded);
        registry.kernels.root = registry.variables.root = NULL;
        registry.first_unindexed = TAILQ_FIRST(&registry.modules);
    }
    pthread_mutex_unlock(&registry.lock);
}

/* Modules share the handle of a template's instance, and then the first keeps it. */
static void add_key(struct cushim_ranges *index, struct key *key, const void *handle, const void *record,
                    const struct cushim_module *module)
{
    *key = (struct key){.record = record, .module = module};
    if (handle)
        cushim_ranges_add(index, &key->range, handle, 1);
}

static void index_module(struct loaded *loaded)
{
    const struct cushim_module *module = loaded->module;
    struct key *key = loaded->keys;
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        const struct cushim_kernel *kernel = &module->kernels[i];
        add_key(&registry.kernels, key++, kernel, kernel, module);
        add_key(&registry.kernels, key++, kernel->handle, kernel, module);
    }
    for (uint32_t i = 0; i < module->variable_count; i++)
        add_key(&registry.variables, key++, module->variables[i].handle, &module->variables[i], module);
}

static struct key look_up(const struct cushim_ranges *index, const void *handle)
{
    pthread_mutex_lock(&registry.lock);
    for (; registry.first_unindexed; registry.first_unindexed = TAILQ_NEXT(registry.first_unindexed, link))
        index_module(registry.first_unindexed);
    const struct key *found = cushim_ranges_find(index, handle);
    struct key key = found ? *found : (struct key){.record = NULL};
    pthread_mutex_unlock(&registry.lock);
    return key;
}

static const void *look_up_or_load(const struct cushim_ranges *index, const void *handle)
{
    const void *record = look_up(index, handle).record;
    void (*load)(const void *) = loader;
    if (record || !load)
        return record;
    load(handle);
    return look_up(index, handle).record;
}

void cushim_module_set_loader(void (*load)(const void *handle))
{
    loader = load;
}

const struct cushim_kernel *cushim_kernel_by_handle(const void *handle)
{
    return look_up_or_load(&registry.kernels, handle);
}

const struct cushim_variable *cushim_variable_by_handle(const void *handle)
{
    return look_up_or_load(&registry.variables, handle);
}

const struct cushim_module *cushim_kernel_module(const struct cushim_kernel *kernel)
{
    return look_up(&registry.kernels, kernel).module;
}

const struct cushim_module *cushim_module_at(size_t index)
{
    pthread_mutex_lock(&registry.lock);
    const struct loaded *loaded = TAILQ_FIRST(&registry.modules);
    for (; loaded && index; index--)
        loaded = TAILQ_NEXT(loaded, link);
    const struct cushim_module *module = loaded ? loaded->module : NULL;
    pthread_mutex_unlock(&registry.lock);
    return module;
}

const struct cushim_kernel *cushim_kernel_by_name(const char *mangled_name)
{
    const struct cushim_module *module;
    for (size_t index = 0; (module = cushim_module_at(index)); index++)
        for (uint32_t i = 0; i < module->kernel_count; i++)
            if (strcmp(module->kernels[i].name, mangled_name) == 0)
                return &module->kernels[i];
    return NULL;
}

const struct cushim_variable *cushim_variable_by_name(const char *mangled_name)
{
    const struct cushim_module *module;
    for (size_t index = 0; (module = cushim_module_at(index)); index++)
        for (uint32_t i = 0; i < module->variable_count; i++)
            if (strcmp(module->variables[i].name, mangled_name) == 0)
                return &module->variables[i];
    return NULL;
}
