/* module.h: loaded device code. Each search returns null if it finds nothing.
 *
 * A struct cushim_module is the compiler's constant table. Loading makes an object of it, which owns what changes: its
 * kernels' attributes, each tenant's copy of its variables, and its part of the common shared memory. */
#ifndef CUSHIM_CORE_MODULE_H
#define CUSHIM_CORE_MODULE_H

#include "emu/abi/abi.h"

#include <stdatomic.h>
#include <stdbool.h>

struct cushim_loaded_module;

enum cushim_load_status {
    CUSHIM_LOADED,
    CUSHIM_LOAD_WRONG_VERSION,
    CUSHIM_LOAD_NO_MEMORY,
    CUSHIM_LOAD_NO_SHARED_MEMORY,
    /* Only for code that is loaded late. */
    CUSHIM_LOAD_UNKNOWN,
    CUSHIM_LOAD_NO_IMAGE,
    CUSHIM_LOAD_INVALID,
};

/* A failure leaves nothing behind. The table must outlive the object. */
enum cushim_load_status cushim_module_create(const struct cushim_module *module, struct cushim_loaded_module **out);
/* No queued work may use it: see cushim_gpu_wait_for_module. */
void cushim_module_destroy(struct cushim_loaded_module *loaded);
struct cushim_loaded_module *cushim_module_find(const struct cushim_module *module);

/* The tables of the loaded modules in the order of loading; null past the last. */
const struct cushim_module *cushim_module_at(size_t index);

/* For whoever keeps something by the address of a module or of what it holds, since another may be loaded there. */
struct cushim_unload_watcher {
    /* Called with no lock held, when the module's kernels have ended and before its memory goes. */
    void (*forget)(const struct cushim_module *module);
    struct cushim_unload_watcher *next; /* the core's own */
};

/* Adds a watcher for good, unless it has been added. */
void cushim_module_watch(struct cushim_unload_watcher *watcher);

/* Kernels */

enum { CUSHIM_FEATURE_BYTES = 32, CUSHIM_FUNCTION_ATTRIBUTES = 16 };

/* A kernel of a loaded module. */
struct cushim_function {
    const struct cushim_kernel *kernel;
    const struct cushim_module *module;
    /* For each device; null until one is set. The API numbers them, and the core only keeps them. */
    struct cushim_attributes {
        atomic_uint are_set, are_inherited; /* masks; setting one takes it out of the second */
        atomic_int values[CUSHIM_FUNCTION_ATTRIBUTES];
    } *_Atomic attributes;
};

/* A kernel's own record serves as a handle too. A search by handle loads the code that was registered for it. */
struct cushim_function *cushim_function_by_handle(const void *handle);

/* Fails if the host is out of memory. */
bool cushim_function_set_attribute(struct cushim_function *function, int device, unsigned which, int value);

static inline int cushim_function_attribute(const struct cushim_function *function, int device, unsigned which,
                                            int otherwise)
{
    const struct cushim_attributes *all = function->attributes;
    return all && all[device].are_set >> which & 1 ? all[device].values[which] : otherwise;
}

const struct cushim_module *cushim_kernel_module(const struct cushim_kernel *kernel);
/* Whether this CPU lacks any of a list such as cpu_features; if so, names one. */
bool cushim_find_missing_feature(const char *features, char feature[CUSHIM_FEATURE_BYTES]);
/* Whether it was compiled for a feature that this CPU lacks; if so, names one. */
bool cushim_kernel_needs_missing_feature(const struct cushim_kernel *kernel, char feature[CUSHIM_FEATURE_BYTES]);
/* Whether it has simd code that this CPU can run. It warns once of code that it cannot. */
bool cushim_kernel_has_usable_simd(const struct cushim_kernel *kernel);

/* Variables */

/* A variable has one address on all devices. Kernels, and copies and fills on a queue, see there the contents that
 * belong to their own tenant, so reach variables through a queue. Managed variables have one content. */
const struct cushim_variable *cushim_variable_by_handle(const void *handle);
/* The variable that holds this byte. */
const struct cushim_variable *cushim_variable_by_address(const void *address);

#endif
