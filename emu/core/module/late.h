/* late.h: what the core knows of code that comes only when it is needed. emu/late provides it. */
#ifndef CUSHIM_CORE_LATE_H
#define CUSHIM_CORE_LATE_H

#include "emu/core/module/module.h"

/* Modules that have been registered, and wait for their first use. */
struct cushim_loader {
    enum cushim_load_status (*load_owner)(const void *handle);
    void (*load_all)(bool only_with_variables);
};

extern const struct cushim_loader *_Atomic cushim_loader; /* null until there is one */

/* Tells too why a search by this handle has found nothing. */
static inline enum cushim_load_status cushim_load_owner(const void *handle)
{
    return cushim_loader ? cushim_loader->load_owner(handle) : CUSHIM_LOAD_UNKNOWN;
}

/* For whoever is about to go through the modules. */
static inline void cushim_load_all(bool only_with_variables)
{
    if (cushim_loader)
        cushim_loader->load_all(only_with_variables);
}

/* A module lists such a kernel without code. Each lowering makes a copy of that row which has some. */
struct cushim_late_kernel {
    const struct cushim_kernel *listed;
    /* The copy for blocks of this size in a grid this wide; or null, once it has said why. */
    const struct cushim_kernel *(*lower)(const struct cushim_kernel *listed, struct cushim_xyz block, uint32_t grid_x);
    /* How many a thread takes on the GPU; or 0 if that is unknown, or plainly no more than `harmless`. */
    uint32_t (*count_registers)(const struct cushim_kernel *listed, uint32_t harmless);
    struct cushim_xyz required_block, required_cluster; /* or zeros */

    /* Of a copy */
    struct cushim_reach constants; /* its code's own strings and tables */
    const char *obstacle;          /* why it runs on fibers, or null */
};

static inline const struct cushim_kernel *cushim_kernel_as_listed(const struct cushim_kernel *kernel)
{
    return kernel && kernel->late ? kernel->late->listed : kernel;
}

/* The kernel itself, unless it has no code yet. Null, once it has said why, if it cannot be lowered. */
static inline const struct cushim_kernel *cushim_kernel_with_code(const struct cushim_kernel *kernel,
                                                                  struct cushim_xyz block, uint32_t grid_x)
{
    return kernel->late && !kernel->run_thread ? kernel->late->lower(kernel, block, grid_x) : kernel;
}

/* How many tools are at work on kernels. Meanwhile the clocks of running kernels stand still: they may be waiting for
 * what is being lowered. */
extern atomic_uint cushim_lowerings_under_way;

#endif
