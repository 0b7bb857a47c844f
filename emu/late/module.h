/* module.h: PTX as a loaded module. Its kernels are lowered when they are launched, so loading starts no process. */
#ifndef CUSHIM_LATE_MODULE_H
#define CUSHIM_LATE_MODULE_H

#include "emu/abi/abi.h"
#include "emu/ptx/module.h"

/* Takes a module that was linked whole, and leaves it empty even on failure. `source` names it in messages. */
const struct cushim_module *cushim_late_load(struct ptx_module *linked, const char *source, struct ptx_error *error);

/* What a program's host code calls a kernel or a variable. */
struct cushim_late_handle {
    const char *name;
    bool is_variable;
    const void *handle;
    void **managed; /* in place of a handle: where the host keeps a managed variable's address, which is set too */
};

/* The same, for a module whose kernels and variables are to be found by their handles. */
const struct cushim_module *cushim_late_load_with_handles(struct ptx_module *linked, const char *source,
                                                          const struct cushim_late_handle *handles, size_t count,
                                                          struct ptx_error *error);

/* Waits for the work that uses it. */
void cushim_late_unload(const struct cushim_module *table);

#endif
