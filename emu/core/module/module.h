/* module.h: finds the kernels and variables of the loaded modules. Each search returns null if there is none. */
#ifndef CUSHIM_CORE_MODULE_H
#define CUSHIM_CORE_MODULE_H

#include "emu/abi/abi.h"

#include <stdbool.h>

enum { CUSHIM_FEATURE_BYTES = 32 };

/* A kernel's own record serves as a handle too. */
const struct cushim_kernel *cushim_kernel_by_handle(const void *handle);
/* File-local kernels may share a name; this finds the one that was loaded first. */
const struct cushim_kernel *cushim_kernel_by_name(const char *mangled_name);
const struct cushim_module *cushim_kernel_module(const struct cushim_kernel *kernel);
/* Whether it was compiled for a feature that this CPU lacks; if so, names one. */
bool cushim_kernel_needs_missing_feature(const struct cushim_kernel *kernel, char feature[CUSHIM_FEATURE_BYTES]);
/* Whether it has simd code that this CPU can run. It warns once of code that it cannot. */
bool cushim_kernel_has_usable_simd(const struct cushim_kernel *kernel);

/* A variable has one address on all devices. Kernels, and copies and fills on a queue, see there the contents that
 * belong to their own device, so reach variables through a queue. Managed variables have one content. */
const struct cushim_variable *cushim_variable_by_handle(const void *handle);
const struct cushim_variable *cushim_variable_by_name(const char *mangled_name);
/* The variable that holds this byte. */
const struct cushim_variable *cushim_variable_by_address(const void *address);

/* The loaded modules in the order of loading; null past the last. */
const struct cushim_module *cushim_module_at(size_t index);

/* For whoever keeps something by the address of a module or of what it holds, since another may be loaded there. */
struct cushim_unload_watcher {
    /* Called with no lock held, when the module's kernels have ended and before its memory goes. */
    void (*forget)(const struct cushim_module *module);
    struct cushim_unload_watcher *next; /* the core's own */
};

/* Adds a watcher for good, unless it has been added. */
void cushim_module_watch(struct cushim_unload_watcher *watcher);

/* Lets an engine that has no constructors load modules on demand. When a search by handle fails, `load` is called, with
 * no lock held, and the search is tried once more. */
void cushim_module_set_loader(void (*load)(const void *handle));

#endif
