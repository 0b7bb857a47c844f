/* block.h: what the checker knows of the block that this pthread runs.
 *
 * Each thread has a clock, which ticks when it synchronises, and stamps its accesses with it. An access is ordered
 * before a thread if its stamp is below a bound that the thread has learnt: from a barrier, from __syncwarp, or from a
 * fence and a flag. */
#ifndef CUSHIM_CHECK_BLOCK_H
#define CUSHIM_CHECK_BLOCK_H

#include "emu/check/objects.h"
#include "emu/check/streams.h"
#include "emu/core/exec/monitor.h"

enum cushim_scope { CUSHIM_SCOPE_BLOCK, CUSHIM_SCOPE_DEVICE, CUSHIM_SCOPE_COUNT };

struct cushim_checked_thread {
    uint32_t clock;
    uint32_t fenced[CUSHIM_SCOPE_COUNT]; /* its clock after its last fence of at least this scope, or 0 */
    uint32_t observed;                   /* the latest publication that it has seen; see fences.h */
    struct cushim_site *waits_at;
    cushim_taint offered, received; /* in a shuffle */
};

struct cushim_checked_warp {
    uint32_t bound; /* from syncing all its lanes */
    bool has_lane_bounds, has_warp_bounds;
    uint32_t lane_bounds[CUSHIM_WARP_SIZE][CUSHIM_WARP_SIZE]; /* what each lane knows of each, from syncing some */
    uint32_t warp_bounds[CUSHIM_MAX_WARPS];                   /* what it knows of each warp, from named barriers */
};

/* Where a site last read bytes that nothing had written. */
struct cushim_unwritten_read {
    const struct cushim_site *site;
    const char *address;
};

struct cushim_checked_block {
    const struct cushim_job *job;
    uint32_t first, thread_count; /* its threads' numbers */
    uint32_t bound;               /* from barriers */
    char *window;
    uint64_t own_bytes;    /* the kernel's variables and the dynamic bytes end here */
    uint64_t common_bytes; /* how far into the common part the shadow is in use */
    struct cushim_shadow shadow;
    struct cushim_publications *publications;
    bool has_diverged;
    struct cushim_checked_thread threads[CUSHIM_MAX_BLOCK_THREADS];
    struct cushim_checked_warp warps[CUSHIM_MAX_WARPS];
    struct cushim_unwritten_read unwritten_reads[251]; /* by a hash of the site */
};

extern __thread struct cushim_checked_block *cushim_checked_block;

static inline struct cushim_checked_thread *cushim_checked_thread(void)
{
    return &cushim_checked_block->threads[cushim_current_thread->rank];
}

/* What the running thread has learnt of another in its block, without fences. */
uint32_t cushim_block_bound_of(uint32_t rank);

/* The monitor's hooks. */
void cushim_block_starts(struct cushim_runner *runner);
void cushim_block_lanes_met(const struct cushim_fibers *fibers, enum cushim_operation operation, uint32_t lanes);
void cushim_block_lanes_stuck(const struct cushim_thread *waiter, uint32_t missing);
void cushim_block_barrier_opens(const struct cushim_fibers *fibers, uint32_t id);

#endif
