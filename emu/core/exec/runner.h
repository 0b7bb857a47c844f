/* runner.h: the means of running one block at a time: a large stack, a shared-memory window and fibers.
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
#include <sys/queue.h>

enum cushim_engine { CUSHIM_ENGINE_CALLS, CUSHIM_ENGINE_FIBERS, CUSHIM_ENGINE_SIMD };

enum { CUSHIM_CACHE_LINE_BYTES = 64 };

/* Only its crew's pthread touches it. */
struct cushim_runner {
    _Alignas(CUSHIM_CACHE_LINE_BYTES) struct cushim_block block;
    struct cushim_thread thread; /* for the engines without fibers */
    struct cushim_crew *crew;

    /* What a switch between blocks needs, in one cache line. */
    STAILQ_ENTRY(cushim_runner) link;       /* in one of the crew's queues, unless it is running */
    struct cushim_thread *suspended_thread; /* that ran last; null until the block is first suspended */
    struct cushim_context *context;         /* the large stack or a fiber's, whichever is in use */
    enum cushim_engine engine;
    uint32_t spins_in_round;
    struct cushim_context main;

    /* What it runs. */
    const struct cushim_grid *grid;
    int device;
    uint32_t block_threads;
    uint64_t seed;           /* shuffles the order of blocks and warps, unless 0 */
    uint64_t blocks_started; /* ever */
    volatile sig_atomic_t is_shielded;

    struct cushim_window window;
    struct cushim_fibers *fibers;
    void *reader_states[CUSHIM_MOST_READERS];
    uint32_t *last_errors;         /* of each thread's calls to the API, or null */
    uint64_t block_of_last_errors; /* as blocks_started counts */
    sigjmp_buf next_call;          /* where a plain call that exits goes on */
};

STAILQ_HEAD(cushim_runners, cushim_runner);

static inline struct cushim_runner *cushim_runners_take_first(struct cushim_runners *queue)
{
    struct cushim_runner *first = STAILQ_FIRST(queue);
    STAILQ_REMOVE_HEAD(queue, link);
    return first;
}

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
