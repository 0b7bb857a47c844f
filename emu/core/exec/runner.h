/* runner.h: a pthread's means of running blocks: a large stack, a shared-memory window and fibers.
 *
 * Kernels never run on the pthread's own stack. So leaving one from any depth, even from a signal handler, is just a
 * switch back to that stack; whatever was suspended on the others is then forgotten. */
#ifndef CUSHIM_CORE_RUNNER_H
#define CUSHIM_CORE_RUNNER_H

#include "emu/core/exec/gpu.h"
#include "emu/core/exec/window.h"
#include "emu/core/os/context.h"
#include "emu/core/os/report.h"

#include <setjmp.h>
#include <signal.h>

enum cushim_engine { CUSHIM_ENGINE_CALLS, CUSHIM_ENGINE_FIBERS, CUSHIM_ENGINE_SIMD };

/* A run of a launch's blocks, or of a copy's pieces. */
struct cushim_chunk {
    uint64_t next, end;
};

struct cushim_crash {
    enum cushim_fault fault; /* none if the runner was only asked to stop */
    const void *instruction, *address;
    bool has_address;
};

enum { CUSHIM_SAMPLES = 8, CUSHIM_RECENT_REACHES = 8 };

/* How a kernel is cut short, and what other threads ask of it; crash.c keeps this. */
struct cushim_stop {
    struct cushim_crash crash;
    struct cushim_trail trail;
    atomic_bool has_timed_out;
    atomic_bool is_suspect; /* of a deadlock, so that it should say where it spins */
    /* Where it was when it was interrupted and went on. */
    const void *samples[CUSHIM_SAMPLES];
    atomic_size_t sample_count;
    const struct cushim_place *_Atomic sampled_place;
};

/* What the running launch has been allowed to use beyond its block's reach. */
struct cushim_recent_reaches {
    struct cushim_reach reaches[CUSHIM_RECENT_REACHES];
    size_t count;
};

/* All zeros is a new one. Only its own pthread touches what is not atomic. */
struct cushim_runner {
    /* What it runs. */
    struct cushim_block block;
    struct cushim_thread thread; /* for the engines without fibers */
    const struct cushim_grid *grid;
    int device;
    uint32_t block_threads;
    uint64_t seed; /* shuffles the order of blocks and warps, unless 0 */
    enum cushim_engine engine;
    bool (*take_chunk)(struct cushim_runner *runner);
    struct cushim_chunk chunk;                      /* the blocks that it has taken and not yet started */
    uint64_t blocks_started;                        /* ever */
    struct cushim_recent_reaches recent_reaches[2]; /* for reading, and for writing */

    /* What it runs on. */
    struct cushim_window window;
    struct cushim_fibers *fibers;
    struct cushim_context home, main, *context; /* the pthread's stack, the large one, and whichever is running */
    sigjmp_buf next_call;                       /* where a plain call that exits goes on */
    void *signal_stack;

    volatile sig_atomic_t is_shielded;
    bool is_abandoned;
    struct cushim_stop stop;
};

/* For the functions that device code calls. */
static inline struct cushim_runner *cushim_current_runner(void)
{
    return (struct cushim_runner *)cushim_current_thread->block;
}

/* Device code may be interrupted anywhere, so what takes locks or allocates on its behalf must be shielded. */
static inline void cushim_runner_shield(struct cushim_runner *runner, bool is_shielded)
{
    atomic_signal_fence(memory_order_seq_cst);
    runner->is_shielded = is_shielded;
    atomic_signal_fence(memory_order_seq_cst);
}

static inline uint32_t cushim_runner_switch(struct cushim_runner *runner, struct cushim_context *to, uint32_t message)
{
    struct cushim_context *from = runner->context;
    runner->context = to;
    return cushim_context_switch(from, to, message);
}

/* Leaves the kernel for good, after a fault. */
__attribute__((noreturn)) void cushim_runner_abandon(struct cushim_runner *runner);
/* Raises a fault, explains it with the kernel's name and the running thread if it is the first, and abandons. */
__attribute__((noreturn, format(printf, 4, 5))) void cushim_runner_fail(struct cushim_runner *runner,
                                                                        enum cushim_fault fault,
                                                                        const struct cushim_place *place,
                                                                        const char *format, ...);

/* Says what went wrong in the running block. `thread` is null when no one thread is to blame. */
void cushim_runner_explain(const struct cushim_runner *runner, const struct cushim_thread *thread,
                           const struct cushim_place *place, const char *what);

#endif
