/* fibers.h: runs a block with a fiber for each thread that has to wait.
 *
 * The lanes of a warp run in rising order, and a warp runs as far as it can before the next. Each lane that has not
 * exited is running, or is in exactly one of its warp's masks, or waits with its whole warp at a barrier. */
#ifndef CUSHIM_CORE_FIBERS_H
#define CUSHIM_CORE_FIBERS_H

#include "emu/core/exec/runner.h"

enum {
    CUSHIM_MAX_WARPS = CUSHIM_MAX_BLOCK_THREADS / CUSHIM_WARP_SIZE,
    CUSHIM_PREFETCHED_LANES = 3,
};

struct cushim_lane {
    struct cushim_thread thread;
    struct cushim_fiber *fiber; /* null until it starts */
    /* What it brings to a collective, and what it takes away. */
    uint64_t request; /* the operation above, the mask below */
    uint64_t value;
    uint32_t operand, result;
    uint32_t round; /* in which it last spun */
};

struct cushim_warp {
    uint32_t live;     /* have not exited */
    uint32_t ready;    /* can run */
    uint32_t waiting;  /* for other lanes, in a collective */
    uint32_t turning;  /* go on when no lane is ready */
    uint32_t counting; /* ask who is with them, and go on when no lane is ready or turning */
    uint32_t spinning; /* go on when the other warps have run */
    struct cushim_lane *lanes;
};

struct cushim_fibers {
    struct cushim_warp *warp;     /* the running one */
    uint32_t live_warps;          /* a mask, as is the next */
    uint32_t runnable_warps;      /* have lanes that are ready or spinning */
    uint64_t barriers_in_use;     /* a mask of those at which a warp has arrived */
    uint32_t round;               /* of spinning */
    bool starts_over;             /* a barrier has opened, so the lowest warp goes next */
    uint64_t random;              /* the state of the shuffle; 0 without one */
    struct cushim_xyz block_size; /* that the lanes are set up for */
    size_t stack_bytes;           /* of each fiber */
    struct cushim_fiber *all, *idle;
    struct cushim_warp warps[CUSHIM_MAX_WARPS];
    struct cushim_barrier barriers[CUSHIM_BARRIER_COUNT];
    size_t lane_count;
    struct cushim_lane lanes[]; /* whole warps, and CUSHIM_PREFETCHED_LANES more */
};

/* Before a launch's first block. */
void cushim_fibers_prepare(struct cushim_runner *runner);
void cushim_fibers_run_block(struct cushim_runner *runner);
/* Between blocks. */
void cushim_fibers_restart(struct cushim_fibers *fibers);
/* Takes null too. */
void cushim_fibers_destroy(struct cushim_fibers *fibers);

static inline struct cushim_lane *cushim_current_lane(void)
{
    return (struct cushim_lane *)cushim_current_thread;
}

static inline uint32_t cushim_lane_bit(const struct cushim_thread *thread)
{
    return UINT32_C(1) << thread->rank % CUSHIM_WARP_SIZE;
}

static inline uint32_t cushim_warp_bit(const struct cushim_fibers *fibers, const struct cushim_warp *warp)
{
    return UINT32_C(1) << (warp - fibers->warps);
}

/* Runs other lanes until the caller, which has put itself in a mask, is ready again. Returns its result. */
uint32_t cushim_fibers_yield(struct cushim_runner *runner);
/* Waits for the live lanes of `mask` to ask for the same, and returns the caller's result. */
uint32_t cushim_fibers_collective(enum cushim_operation operation, uint32_t variant, uint32_t mask, uint64_t value,
                                  uint32_t operand);
__attribute__((noreturn)) void cushim_fibers_exit(void);

#endif
