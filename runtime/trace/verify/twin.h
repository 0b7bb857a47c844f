/* twin.h: repeats one of the emulator's launches on code that reports its memory accesses.
 *
 * The twin is lowered on demand from the bitcode in the kernel's module, and linked into a shared object with an
 * emulator of its own. For a kernel of PTX that object holds only the emulator, which lowers the twin late. It runs in
 * a forked child, so it cannot disturb the program, even by crashing. */
#ifndef CUSHIM_TRACE_TWIN_H
#define CUSHIM_TRACE_TWIN_H

#include "emu/core/sched/queue.h"
#include "runtime/trace/verify/watch.h"

#define TWIN_ENTRY "cushim_twin_run"

struct twin_request {
    const struct cushim_grid *grid;
    const struct cushim_module *const *modules; /* the program's, from which the twin's were made, in order */
    size_t module_count, kernel_module;
    struct twin_watch *watch;
    unsigned patience; /* seconds without progress */
};

/* In the shared object. Sets watch->finished if the launch runs to its end. */
void cushim_twin_run(const struct twin_request *request);

#endif
