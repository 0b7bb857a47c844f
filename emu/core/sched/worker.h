/* worker.h: a pthread that runs commands: one of the pool's own, or a host thread that waits. */
#ifndef CUSHIM_CORE_WORKER_H
#define CUSHIM_CORE_WORKER_H

#include "emu/core/sched/command.h"

/* A worker that ends a block in a state past RUNNING asks for a slot again before it takes another. */
enum cushim_worker_state {
    CUSHIM_WORKER_IDLE,
    CUSHIM_WORKER_RUNNING,
    CUSHIM_WORKER_STALLED, /* its block seems only to spin */
    CUSHIM_WORKER_BLOCKED, /* at a grid barrier or in a host function; it has no slot */
};

/* What the supervisor last saw of a worker, and since when. */
struct cushim_watch {
    uint64_t since, chunks;
    bool had_faulted;
};

/* How the running block has been spinning. */
struct cushim_spinning {
    uint64_t count, timed_at, waited, cpu_time;
    uint32_t exits;
};

struct cushim_worker {
    /* The pthread's own. */
    struct cushim_runner runner;
    uint64_t blocks_taken, first_taken_at; /* of the running launch */
    struct cushim_spinning spinning;
    uint32_t grid_arrival;    /* the counter in the grid's workspace, as its block last found it */
    bool has_checked_signals; /* since the program last had a chance to change them */
    uint64_t signal_doubts, last_signal_doubt;

    /* The lock guards these. */
    LIST_ENTRY(cushim_worker) link;
    struct cushim_command *command;
    _Atomic enum cushim_worker_state state;
    bool uses_turn;
    struct cushim_watch watch;
    pthread_t pthread;

    atomic_uint_fast64_t chunks; /* of blocks, ever */
};

/* None of these needs the lock. */
struct cushim_worker *cushim_worker_of_thread(void);

/* For the functions that device code calls. */
static inline struct cushim_worker *cushim_current_worker(void)
{
    return (struct cushim_worker *)cushim_current_runner();
}

/* Says that the program has run, and may have changed its signal handlers or its mask. */
void cushim_worker_doubt_signals(struct cushim_worker *worker);

/* More of its command. Fails when none is left, the device has faulted, or the worker has given up its slot. */
bool cushim_worker_take(struct cushim_worker *worker, struct cushim_chunk *chunk);

#endif
