/* worker.h: a pthread that runs commands: one of the pool's own, or a host thread that waits. */
#ifndef CUSHIM_CORE_WORKER_H
#define CUSHIM_CORE_WORKER_H

#include "emu/core/sched/command.h"

/* A worker that ends a block in a state past RUNNING asks for a slot again before it takes another. */
enum cushim_worker_state {
    CUSHIM_WORKER_IDLE,
    CUSHIM_WORKER_RUNNING,
    CUSHIM_WORKER_STALLED, /* its blocks seem only to spin */
    CUSHIM_WORKER_BLOCKED, /* at a grid barrier or in a host function; it has no slot */
};

/* What the supervisor last saw of a worker, and since when. */
struct cushim_watch {
    uint64_t since, chunks;
    bool had_faulted;
};

/* How its blocks have been spinning. */
struct cushim_spinning {
    uint64_t count, timed_at, waited, cpu_time;
    uint32_t exits, arrivals; /* as they were last found */
    uint32_t starts;          /* how many more blocks to make resident */
    bool switches;            /* each round makes way for the next block */
};

/* How far its blocks have come at their grid's barriers. */
struct cushim_arrivals {
    atomic_uint_fast64_t passed; /* barriers */
    uint64_t passed_awake;       /* the last at which spinning was enough */
    uint32_t waiting, reported;  /* blocks at the next one, and how many of them the launch knows of */
    uint32_t arrivals;           /* at any of them */
};

struct cushim_worker {
    /* The pthread's own. */
    struct cushim_crew crew;
    uint64_t blocks_taken, first_taken_at; /* of the running launch, as are the next three */
    uint64_t sharers;                      /* how many workers it expects the resident blocks to be shared among */
    struct cushim_spinning spinning;
    struct cushim_arrivals grid_barrier;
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
    return (struct cushim_worker *)cushim_current_runner()->crew;
}

/* The schedule's lock, for device code, which must not be interrupted while it holds it. */
void cushim_worker_lock(void);
void cushim_worker_unlock(void);

/* Says that the program has run, and may have changed its signal handlers or its mask. */
void cushim_worker_doubt_signals(struct cushim_worker *worker);

/* More of its command. Fails when none is left, the device has faulted, or the worker has given up its slot. */
bool cushim_worker_take(struct cushim_worker *worker, struct cushim_chunk *chunk);

#endif
