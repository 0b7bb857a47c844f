/* block.h: what the checker knows of each resident block.
 *
 * Each thread has a clock, which ticks when it synchronises, and stamps its accesses with it. An access is ordered
 * before a thread if its stamp is below a bound that the thread has learnt: from a barrier, from __syncwarp, or from a
 * fence and a flag. */
#ifndef CUSHIM_CHECK_BLOCK_H
#define CUSHIM_CHECK_BLOCK_H

#include "emu/check/objects.h"
#include "emu/check/streams.h"
#include "emu/core/exec/readers.h"

enum {
    CUSHIM_BLOCK_WARPS = CUSHIM_MAX_BLOCK_THREADS / CUSHIM_WARP_SIZE,
    CUSHIM_WIDEST_SCALAR_BYTES = 128,
    CUSHIM_MOST_SHORTFALLS = 32,
};

enum cushim_scope { CUSHIM_SCOPE_BLOCK, CUSHIM_SCOPE_DEVICE, CUSHIM_SCOPE_COUNT };

struct cushim_checked_thread {
    uint32_t clock;
    uint32_t fenced[CUSHIM_SCOPE_COUNT]; /* its clock after its last fence of at least this scope, or 0 */
    uint32_t observed;                   /* the latest publication that it has seen; see fences.h */
    struct cushim_site *waits_at;        /* its latest barrier or collective */
    uint32_t mask, source;               /* that it gave there */
    uint64_t offered, received;          /* the taints in a shuffle */
};

/* A collective that went ahead without some lanes of its mask. That is right if they exit. */
struct cushim_shortfall {
    struct cushim_site *site;
    uint32_t lanes, absent;
};

struct cushim_checked_warp {
    uint32_t bound;   /* from syncing all its lanes */
    uint32_t waiting; /* the lanes that are still at their `waits_at` */
    uint32_t shortfall_count;
    bool has_lane_bounds, has_warp_bounds;
    uint32_t lane_bounds[CUSHIM_WARP_SIZE][CUSHIM_WARP_SIZE];   /* what each lane knows of each, from syncing some */
    uint32_t warp_bounds[CUSHIM_BLOCK_WARPS];                   /* what it knows of each warp, from named barriers */
    struct cushim_shortfall shortfalls[CUSHIM_MOST_SHORTFALLS]; /* since the last barrier */
};

/* Where a site last read bytes that nothing had written. */
struct cushim_unwritten_read {
    const struct cushim_site *site;
    const char *address;
};

struct cushim_checked_block {
    uint32_t rank;                    /* of the thread that is being checked */
    const struct cushim_event *event; /* that holds its lane, or null if it came alone */
    const struct cushim_job *job;
    const struct cushim_grid *grid;
    struct cushim_xyz index;
    uint32_t first, thread_count; /* its threads' numbers */
    uint32_t bound;               /* from barriers */
    char *window;
    uint64_t own_bytes;    /* the kernel's variables and the dynamic bytes end here */
    uint64_t common_bytes; /* how far into the common part the shadow is in use */
    struct cushim_shadow shadow;
    struct cushim_publications *publications;
    bool has_diverged, holds_findings;
    struct cushim_checked_thread threads[CUSHIM_MAX_BLOCK_THREADS];
    struct cushim_checked_warp warps[CUSHIM_BLOCK_WARPS];
    struct cushim_unwritten_read unwritten_reads[251]; /* by a hash of the site */
    _Alignas(CUSHIM_WIDEST_SCALAR_BYTES) char nowhere[CUSHIM_WARP_SIZE][CUSHIM_WIDEST_SCALAR_BYTES];
};

extern __thread struct cushim_checked_block *cushim_checked_block; /* the running one */

static inline struct cushim_checked_thread *cushim_checked_thread(void)
{
    return &cushim_checked_block->threads[cushim_checked_block->rank];
}

/* The index of the thread or block that comes at this position, x fastest. */
static inline struct cushim_xyz cushim_index_at(uint32_t position, struct cushim_xyz size)
{
    return (struct cushim_xyz){position % size.x, position / size.x % size.y, position / size.x / size.y};
}

/* What the thread that is being checked has learnt of another in its block, without fences. */
uint32_t cushim_block_bound_of(uint32_t rank);

__attribute__((cold)) void cushim_block_report_omitted(struct cushim_site *site, uint32_t mask);

/* That thread comes to a barrier or a collective. */
static inline void cushim_block_arrive(struct cushim_checked_block *block, struct cushim_site *site, uint32_t mask,
                                       uint32_t source, uint64_t offered)
{
    struct cushim_checked_thread *thread = &block->threads[block->rank];
    uint32_t bit = UINT32_C(1) << block->rank % CUSHIM_WARP_SIZE;
    block->warps[block->rank / CUSHIM_WARP_SIZE].waiting |= bit;
    thread->waits_at = site;
    thread->mask = mask;
    thread->source = source % CUSHIM_WARP_SIZE;
    thread->offered = offered;
    if (!(mask & bit))
        cushim_block_report_omitted(site, mask);
}

/* The reader's hooks. */
void cushim_block_starts(const struct cushim_grid *grid, const struct cushim_block *running, const void *note,
                         void **state);
void cushim_block_resumes(void *state);
void cushim_block_forget(void *state);
void cushim_block_collective_ends(const struct cushim_collective *collective);
void cushim_block_barrier_opens(const struct cushim_opening *opening);

#endif
