/* crew.h: the blocks of a launch that are resident on one pthread, each with a runner of its own.
 *
 * Most blocks run to their end, so one runner serves them all. A block that waits is suspended, and keeps its runner:
 *
 *                               running   ready   held
 *     A spins                   A
 *     it adds B, and yields     B         A
 *     B comes to a barrier      A                 B
 *     A comes too, and opens it A         B
 *     A ends                    B                        and A's runner is spare
 *
 * A block never moves to another pthread, since compiled code keeps the addresses of thread-local variables. When to
 * add, yield and hold is for the scheduler and for the barriers to say. */
#ifndef CUSHIM_CORE_CREW_H
#define CUSHIM_CORE_CREW_H

#include "emu/core/exec/runner.h"
#include "emu/support/list.h"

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
struct cushim_crew {
    const struct cushim_grid *grid;
    int device;
    cushim_block_entry *block_entry; /* the simd code, if that is the choice */
    void (*serve)(void *runner);     /* what each runner's large stack runs */
    size_t stack_bytes;              /* and how large the launch needs it */
    bool (*take_chunk)(struct cushim_crew *crew);
    struct cushim_chunk chunk;                      /* the blocks that it has taken and not yet started */
    struct cushim_recent_reaches recent_reaches[2]; /* for reading, and for writing */
    uint32_t exits;                                 /* of blocks and of fibers' threads, ever */

    uint32_t resident;   /* the blocks that are running, ready or held */
    uint32_t prefetched; /* of the ready ones */
    struct cushim_runners ready, held, spare;
    LIST(struct cushim_runner *) runners; /* all of them */

    struct cushim_context home; /* the pthread's stack */
    void *signal_stack;
    bool is_abandoned;
    struct cushim_stop stop;
};

/* Makes a spare runner, or else a new one, the first that is ready, to start the chunk's next block. Fails if the host
 * is out of memory. */
bool cushim_crew_add(struct cushim_crew *crew);

/* Goes from the pthread's stack to the first ready runner. Returns when none is left, or one has abandoned. */
void cushim_crew_enter(struct cushim_crew *crew);

/* These are for the running one, and let the first ready one run. For the first two there must be one. */
void cushim_crew_yield(struct cushim_runner *runner);  /* it is ready again, after the others */
void cushim_crew_hold(struct cushim_runner *runner);   /* it waits until it is released */
void cushim_crew_retire(struct cushim_runner *runner); /* it is spare */

/* Makes the held ones ready. So does the retirement of the last that was not held, so each must look why. */
static inline void cushim_crew_release(struct cushim_crew *crew)
{
    STAILQ_CONCAT(&crew->ready, &crew->held);
}

static inline bool cushim_crew_has_ready(const struct cushim_crew *crew)
{
    return !STAILQ_EMPTY(&crew->ready);
}

static inline bool cushim_chunk_is_empty(struct cushim_chunk chunk)
{
    return chunk.next == chunk.end;
}

/* After a launch: the first keeps one runner and leaves the rest to any crew; the second destroys them all. */
void cushim_crew_trim(struct cushim_crew *crew);
void cushim_crew_dismiss(struct cushim_crew *crew);

#endif
