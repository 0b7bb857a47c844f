/* block.c: the clocks of a block's threads, and the checks on where they meet. */
#include "emu/check/block.h"

#include "emu/check/lock.h"
#include "emu/check/report.h"
#include "emu/core/exec/runner.h"
#include "emu/core/os/pages.h"
#include "emu/support/arithmetic.h"

#include <string.h>

#define WINDOW_WORDS ((size_t)CUSHIM_SHARED_WINDOW_BYTES / CUSHIM_WORD_BYTES)
#define CELL_BYTES (CUSHIM_CELLS_PER_WORD * sizeof(uint64_t))
#define STATE_BYTES (sizeof(struct cushim_checked_block) + WINDOW_WORDS * (CELL_BYTES + 1))

__thread struct cushim_checked_block *cushim_checked_block;
static pthread_key_t state_key;

static void destroy_state(void *state)
{
    cushim_pages_unmap(state, STATE_BYTES);
}

static void create_key(void)
{
    pthread_key_create(&state_key, destroy_state);
}

static struct cushim_checked_block *create_state(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct cushim_checked_block *block = cushim_check_reserve(STATE_BYTES);
    block->shadow.cells = (uint64_t *)(block + 1);
    block->shadow.written = (uint8_t *)(block->shadow.cells + WINDOW_WORDS * CUSHIM_CELLS_PER_WORD);
    pthread_setspecific(state_key, block);
    return block;
}

/* The bytes are cleared too: what is not zero counts as written, in case the runtime wrote it unseen. */
static void clear_shared(struct cushim_checked_block *block, size_t start, size_t bytes, bool with_cells)
{
    size_t first = start / CUSHIM_WORD_BYTES, words = divide_up(bytes, CUSHIM_WORD_BYTES);
    memset(block->window + start, 0, bytes);
    memset(block->shadow.written + first, 0, words);
    if (with_cells)
        memset(block->shadow.cells + first * CUSHIM_CELLS_PER_WORD, 0, words * CELL_BYTES);
}

void cushim_block_starts(struct cushim_runner *runner)
{
    cushim_findings_release();
    if (!cushim_checked_block)
        cushim_checked_block = create_state();
    struct cushim_checked_block *block = cushim_checked_block;
    const struct cushim_grid *grid = runner->grid;
    const struct cushim_job *job = grid->annotation;
    const struct cushim_xyz index = runner->block.index;
    /* Within a job, a cell of an earlier block is known by its number. */
    bool numbers_may_repeat = block->job != job || !job->count;

    block->job = job;
    block->thread_count = job->block_threads;
    block->first = job->first;
    if (job->count)
        block->first += ((index.z * grid->size.y + index.y) * grid->size.x + index.x) * job->block_threads;
    block->bound = 0;
    block->publications = NULL;
    block->has_diverged = false;
    block->window = runner->block.shared;
    block->own_bytes = (uint64_t)grid->kernel->dynamic_shared_offset + grid->dynamic_shared_bytes;
    clear_shared(block, 0, block->own_bytes, numbers_may_repeat);
    clear_shared(block, CUSHIM_SHARED_COMMON_START, block->common_bytes, numbers_may_repeat);
    memset(block->threads, 0, block->thread_count * sizeof *block->threads);
    for (size_t i = 0; i < divide_up(block->thread_count, CUSHIM_WARP_SIZE); i++) {
        block->warps[i].bound = 0;
        block->warps[i].has_lane_bounds = block->warps[i].has_warp_bounds = false;
    }
}

uint32_t cushim_block_bound_of(uint32_t rank)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    uint32_t own = cushim_current_thread->rank;
    const struct cushim_checked_warp *warp = &block->warps[own / CUSHIM_WARP_SIZE];
    uint64_t bound = larger(block->bound, warp->has_warp_bounds ? warp->warp_bounds[rank / CUSHIM_WARP_SIZE] : 0);
    if (rank / CUSHIM_WARP_SIZE != own / CUSHIM_WARP_SIZE)
        return (uint32_t)bound;
    if (warp->has_lane_bounds)
        bound = larger(bound, warp->lane_bounds[own % CUSHIM_WARP_SIZE][rank % CUSHIM_WARP_SIZE]);
    return (uint32_t)larger(bound, warp->bound);
}

/* What threads that meet learn from one another. */
struct knowledge {
    uint32_t clock, observed;
    bool has_fenced[CUSHIM_SCOPE_COUNT];
};

static void gather(struct knowledge *pooled, const struct cushim_checked_thread *thread)
{
    pooled->clock = (uint32_t)larger(pooled->clock, thread->clock + 1);
    pooled->observed = (uint32_t)larger(pooled->observed, thread->observed);
    for (int scope = 0; scope < CUSHIM_SCOPE_COUNT; scope++)
        pooled->has_fenced[scope] |= thread->fenced[scope] != 0;
}

/* One thread may fence and another set the flag, with a barrier between. */
static void teach(const struct knowledge *pooled, struct cushim_checked_thread *thread)
{
    thread->clock = pooled->clock;
    thread->observed = pooled->observed;
    for (int scope = 0; scope < CUSHIM_SCOPE_COUNT; scope++)
        if (pooled->has_fenced[scope])
            thread->fenced[scope] = pooled->clock;
}

static void sync_some_lanes(struct cushim_checked_warp *warp, uint32_t lanes, uint32_t clock)
{
    if (!warp->has_lane_bounds)
        memset(warp->lane_bounds, 0, sizeof warp->lane_bounds);
    warp->has_lane_bounds = true;
    uint32_t pooled[CUSHIM_WARP_SIZE] = {0};
    FOR_EACH_BIT (lane, lanes) {
        for (int other = 0; other < CUSHIM_WARP_SIZE; other++)
            pooled[other] = (uint32_t)larger(pooled[other], warp->lane_bounds[lane][other]);
        pooled[lane] = clock;
    }
    FOR_EACH_BIT (lane, lanes)
        memcpy(warp->lane_bounds[lane], pooled, sizeof pooled);
}

void cushim_block_lanes_met(const struct cushim_fibers *fibers, enum cushim_operation operation, uint32_t lanes)
{
    struct cushim_checked_block *block = cushim_checked_block;
    size_t number = (size_t)(fibers->warp - fibers->warps);
    struct cushim_checked_thread *threads = &block->threads[number * CUSHIM_WARP_SIZE];
    if (operation == CUSHIM_OPERATION_SHUFFLE) {
        FOR_EACH_BIT (lane, lanes) {
            uint32_t source = fibers->warp->lanes[lane].operand;
            threads[lane].received = lanes >> source & 1 ? threads[source].offered : threads[lane].waits_at;
        }
    } else if (operation == CUSHIM_OPERATION_SYNC) {
        /* A mask may name lanes that have exited, and waits for that. */
        uint32_t named = (uint32_t)fibers->warp->lanes[lowest_bit(lanes)].request;
        uint32_t present =
            low_bits((uint32_t)smaller(block->thread_count - number * CUSHIM_WARP_SIZE, CUSHIM_WARP_SIZE));
        struct knowledge pooled = {0};
        FOR_EACH_BIT (lane, named & present)
            gather(&pooled, &threads[lane]);
        FOR_EACH_BIT (lane, lanes)
            teach(&pooled, &threads[lane]);
        if ((named & present) == present)
            block->warps[number].bound = pooled.clock;
        else
            sync_some_lanes(&block->warps[number], named & present, pooled.clock);
    }
}

void cushim_block_lanes_stuck(const struct cushim_thread *waiter, uint32_t missing)
{
    const struct cushim_checked_thread *threads = cushim_checked_block->threads;
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_WARP_MASK, threads[waiter->rank].waits_at, false);
    if (!finding)
        return;
    struct cushim_thread *running = cushim_current_thread;
    cushim_current_thread = (struct cushim_thread *)waiter;
    cushim_finding_state(finding, "the mask names lanes 0x%08x, which never come", missing);
    cushim_current_thread = running;
    uint32_t first_lane = waiter->rank - waiter->rank % CUSHIM_WARP_SIZE;
    cushim_finding_relate(finding, threads[first_lane + lowest_bit(missing)].waits_at, "lane %u waits here meanwhile",
                          lowest_bit(missing));
    cushim_finding_advise(finding,
                          "take the mask from __ballot_sync of the condition, or let the whole warp make the call");
}

static void report_divergence(const struct cushim_thread *first, const struct cushim_thread *other)
{
    const struct cushim_checked_thread *threads = cushim_checked_block->threads;
    struct cushim_thread *running = cushim_current_thread;
    struct cushim_finding *finding =
        cushim_finding_begin(CUSHIM_KIND_BARRIER_DIVERGENCE, threads[first->rank].waits_at, false);
    if (!finding)
        return;
    cushim_current_thread = (struct cushim_thread *)first;
    cushim_finding_state(finding, "threads of one block wait at different barriers");
    cushim_current_thread = running;
    cushim_finding_relate(finding, threads[other->rank].waits_at, "thread [%u,%u,%u] waits here meanwhile",
                          other->index.x, other->index.y, other->index.z);
    cushim_finding_advise(finding,
                          "move the barrier out of the branch, or make the condition the same for the whole block");
}

static void check_convergence(const struct cushim_fibers *fibers)
{
    const struct cushim_checked_thread *threads = cushim_checked_block->threads;
    const struct cushim_thread *first = NULL;
    FOR_EACH_BIT (warp, fibers->live_warps)
        FOR_EACH_BIT (lane, fibers->warps[warp].live) {
            const struct cushim_thread *thread = &fibers->warps[warp].lanes[lane].thread;
            first = first ? first : thread;
            if (threads[thread->rank].waits_at != threads[first->rank].waits_at && threads[thread->rank].waits_at &&
                threads[first->rank].waits_at) {
                cushim_checked_block->has_diverged = true;
                report_divergence(first, thread);
                return;
            }
        }
}

static void sync_some_warps(struct cushim_checked_block *block, const struct cushim_barrier *barrier, uint32_t clock)
{
    uint32_t pooled[CUSHIM_MAX_WARPS] = {0};
    FOR_EACH_BIT (warp, barrier->arrived) {
        for (int other = 0; block->warps[warp].has_warp_bounds && other < CUSHIM_MAX_WARPS; other++)
            pooled[other] = (uint32_t)larger(pooled[other], block->warps[warp].warp_bounds[other]);
        pooled[warp] = clock;
    }
    FOR_EACH_BIT (warp, barrier->waiting) {
        memcpy(block->warps[warp].warp_bounds, pooled, sizeof pooled);
        block->warps[warp].has_warp_bounds = true;
    }
}

void cushim_block_barrier_opens(const struct cushim_fibers *fibers, uint32_t id)
{
    struct cushim_checked_block *block = cushim_checked_block;
    const struct cushim_barrier *barrier = &fibers->barriers[id];
    bool is_for_all = barrier->waiting == fibers->live_warps;
    if (id == 0 && is_for_all)
        check_convergence(fibers);
    cushim_findings_release();

    struct knowledge pooled = {0};
    for (uint32_t rank = 0; rank < block->thread_count; rank++)
        if (is_for_all || barrier->arrived >> rank / CUSHIM_WARP_SIZE & 1)
            gather(&pooled, &block->threads[rank]);
    for (uint32_t rank = 0; rank < block->thread_count; rank++)
        if (barrier->arrived >> rank / CUSHIM_WARP_SIZE & 1)
            teach(&pooled, &block->threads[rank]);
    if (is_for_all)
        block->bound = pooled.clock;
    else
        sync_some_warps(block, barrier, pooled.clock);
}

void cushim_check_meet(struct cushim_site *site, uint32_t mask, cushim_taint offered)
{
    struct cushim_checked_thread *thread = cushim_checked_thread();
    thread->waits_at = site;
    thread->offered = offered;
    uint32_t lane = cushim_current_thread->rank % CUSHIM_WARP_SIZE;
    struct cushim_finding *finding = mask >> lane & 1 ? NULL : cushim_finding_begin(CUSHIM_KIND_WARP_MASK, site, false);
    if (!finding)
        return;
    cushim_finding_state(finding, "lane %u calls with mask 0x%08x, which leaves it out", lane, mask);
    cushim_finding_advise(
        finding, "name every caller in the mask (the whole warp is 0xffffffff), or keep the others from calling");
}

cushim_taint cushim_check_shuffled(void)
{
    return cushim_checked_thread()->received;
}
