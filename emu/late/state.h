/* state.h: what emu/late keeps of a module and of its kernels. */
#ifndef CUSHIM_LATE_STATE_H
#define CUSHIM_LATE_STATE_H

#include "emu/core/module/late.h"
#include "emu/late/module.h"

#include <pthread.h>

struct late_kernel {
    struct cushim_late_kernel shown; /* first, so that a listed kernel's `late` leads here */
    struct late_module *module;
    struct symbol *symbol;

    pthread_mutex_t lock;             /* held while a tool is at work on it, but never to wait for the loader's */
    struct version *_Atomic versions; /* the latest first; added to under the lock */
    atomic_int registers;             /* negative until ptxas has been asked */
    atomic_int virtual_registers;     /* negative until they have been counted */
};

/* Only its kernels change once it is loaded. */
struct late_module {
    struct cushim_module table; /* first, so that it leads here */
    struct ptx_module ptx;
    char *source;

    /* The table's rows. The first are in the order of ptx.kernels and ptx.variables, and the rest repeat one of those
     * under another handle. */
    LIST(struct cushim_kernel) kernel_rows;
    LIST(struct cushim_variable) variable_rows;
    struct late_kernel *kernels;
    size_t *row_of; /* by a kernel's or variable's index among the symbols */

    char *storage; /* of its variables */
    size_t storage_bytes;

    /* What its files were built with. */
    bool wants_fibers, wants_exact_math;
    char *cpu_option; /* or null */
};

static inline struct late_kernel *late_kernel_of(const struct cushim_kernel *kernel)
{
    return (struct late_kernel *)kernel->late->listed->late;
}

/* What the symbol's name means in device code. Null for one that is not defined. */
const void *cushim_late_address(const struct late_module *module, const struct symbol *symbol);

#endif
