/* unit.h: the contract between the runtime and a kernel that `cushim-lower --late` has made a shared object of.
 *
 * The object takes nothing of the emulator's from the dynamic loader, which may not see the emulator at all. It reaches
 * the runtime's functions and its module's variables through links, which are filled in once it is loaded. */
#ifndef CUSHIM_UNIT_H
#define CUSHIM_UNIT_H

#include "emu/abi/abi.h"

#define CUSHIM_UNIT_SYMBOL "cushim_unit"

struct cushim_link {
    const void *address;
    const char *name;
    uint64_t is_runtimes; /* else it is a name in the PTX */
};

struct cushim_unit {
    uint32_t abi_version;
    _Atomic uint32_t is_taken; /* the links of this copy serve some module */
    /* As in struct cushim_kernel. */
    cushim_thread_entry *run_thread;
    cushim_block_entry *(*find_block_entry)(uint32_t x, uint32_t y, uint32_t z, uint32_t grid_x);
    uint32_t dynamic_shared_offset, local_bytes, flags;
    uint32_t link_count;
    struct cushim_link *links;
    /* Why it has code for fibers in place of simd code, or null. With simd code, run_thread only traps. */
    const char *obstacle;
    /* As in struct cushim_module. */
    const char *constants, *constants_end, *simd_cpu_features;
};

/* A unit cannot name another file's thread-local variable, so it asks for the address of cushim_current_thread. */
struct cushim_thread **cushim_locate_thread(void);

/* Stands in for the target of a call through a pointer to none of the module's functions, and ends the launch. */
__attribute__((noreturn)) void cushim_stray_call(void);

#endif
