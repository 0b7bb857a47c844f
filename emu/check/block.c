/* block.c: the clocks of a block's threads, and the checks on their barriers and collectives.
 *
 *     if (lane < 16) sum += __shfl_down_sync(0xffffffff, sum, 8);
 *     __syncthreads();
 *
 * This hangs a GPU, though it would not if the upper lanes exited instead. Fibers wait to see which they do, and say
 * that they are stuck. Lockstep goes ahead at once, so the shuffle is noted as a shortfall, and reported if one of the
 * absent lanes turns up at a barrier, or at a collective that waits for the lanes which went without it. */
#include "emu/check/block.h"

#include "emu/check/lock.h"
#include "emu/check/report.h"
#include "emu/core/os/pages.h"
#include "emu/support/arithmetic.h"

#include <string.h>

#define WINDOW_WORDS ((size_t)CUSHIM_SHARED_WINDOW_BYTES / CUSHIM_WORD_BYTES)
#define CELL_BYTES (CUSHIM_CELLS_PER_WORD * sizeof(uint64_t))
#define STATE_BYTES (sizeof(struct cushim_checked_block) + WINDOW_WORDS * (CELL_BYTES + 1))

__thread struct cushim_checked_block *cushim_checked_block;

static struct cushim_checked_block *create_state(void)
{
    struct cushim_checked_block *block = cushim_check_reserve(STATE_BYTES);
    block->shadow.cells = (uint64_t *)(block + 1);
    block->shadow.written = (uint8_t *)(block->shadow.cells + WINDOW_WORDS * CUSHIM_CELLS_PER_WORD);
    return block;
}

void cushim_block_resumes(void *state)
{
    cushim_checked_block = state;
}

void cushim_block_forget(void *state)
{
    if (!state)
        return;
    cushim_checked_block = state;
    cushim_findings_release();
    cushim_checked_block = NULL;
    cushim_pages_unmap(state, STATE_BYTES);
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

void cushim_block_starts(const struct cushim_grid *grid, const struct cushim_block *running, const void *note,
                         void **state)
{
    if (!*state)
        *state = create_state();
    struct cushim_checked_block *block = cushim_checked_block = *state;
    const struct cushim_job *job = note;
    const struct cushim_xyz index = running->index;
    /* Within a job, a cell of an earlier block is known by its number. */
    bool numbers_may_repeat = block->job != job || !job->count;

    block->event = NULL;
    block->job = job;
    block->grid = grid;
    block->index = index;
    block->thread_count = job->block_threads;
    block->first = job->first;
    if (job->count)
        block->first += ((index.z * grid->size.y + index.y) * grid->size.x + index.x) * job->block_threads;
    block->bound = 0;
    block->publications = NULL;
    block->has_diverged = false;
    block->window = running->shared;
    block->own_bytes = (uint64_t)grid->kernel->dynamic_shared_offset + grid->dynamic_shared_bytes;
    clear_shared(block, 0, block->own_bytes, numbers_may_repeat);
    clear_shared(block, CUSHIM_SHARED_COMMON_START, block->common_bytes, numbers_may_repeat);
    memset(block->threads, 0, block->thread_count * sizeof *block->threads);
    for (size_t i = 0; i < divide_up(block->thread_count, CUSHIM_WARP_SIZE); i++) {
        block->warps[i].bound = block->warps[i].waiting = block->warps[i].shortfall_count = 0;
        block->warps[i].has_lane_bounds = block->warps[i].has_warp_bounds = false;
    }
}

uint32_t cushim_block_bound_of(uint32_t rank)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    uint32_t own = block->rank;
    const struct cushim_checked_warp *warp = &block->warps[own / CUSHIM_WARP_SIZE];
    uint64_t bound = larger(block->bound, warp->has_warp_bounds ? warp->warp_bounds[rank / CUSHIM_WARP_SIZE] : 0);
    if (rank / CUSHIM_WARP_SIZE != own / CUSHIM_WARP_SIZE)
        return (uint32_t)bound;
    if (warp->has_lane_bounds)
        bound = larger(bound, warp->lane_bounds[own % CUSHIM_WARP_SIZE][rank % CUSHIM_WARP_SIZE]);
    return (uint32_t)larger(bound, warp->bound);
}

/* What threads that synchronise learn from one another. */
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

static void report_shortfall(uint32_t warp, const struct cushim_shortfall *shortfall, uint32_t stuck)
{
    struct cushim_checked_block *block = cushim_checked_block;
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_WARP_MASK, shortfall->site);
    if (!finding)
        return;
    uint32_t first_lane = warp * CUSHIM_WARP_SIZE, checked = block->rank;
    block->rank = first_lane + lowest_bit(shortfall->lanes);
    cushim_finding_state(finding, "the mask names lanes 0x%08x, which never come", stuck);
    block->rank = checked;
    const struct cushim_site *other = block->threads[first_lane + lowest_bit(stuck)].waits_at;
    cushim_finding_relate(finding, other ? other->place : NULL, "lane %u waits here meanwhile", lowest_bit(stuck));
    cushim_finding_advise(finding,
                          "take the mask from __ballot_sync of the condition, or let the whole warp make the call");
}

/* Reports and drops the shortfalls whose absent lanes now wait for those that went without them. */
static void judge_shortfalls(uint32_t number)
{
    struct cushim_checked_warp *warp = &cushim_checked_block->warps[number];
    const struct cushim_checked_thread *threads = &cushim_checked_block->threads[(size_t)number * CUSHIM_WARP_SIZE];
    uint32_t kept = 0;
    for (const struct cushim_shortfall *each = warp->shortfalls; each < warp->shortfalls + warp->shortfall_count;
         each++) {
        uint32_t stuck = 0;
        FOR_EACH_BIT (lane, each->absent & warp->waiting)
            if (threads[lane].mask & each->lanes && threads[lane].mask >> lane & 1)
                stuck |= UINT32_C(1) << lane;
        if (stuck)
            report_shortfall(number, each, stuck);
        else
            warp->shortfalls[kept++] = *each;
    }
    warp->shortfall_count = kept;
}

/* A loop may repeat one many times. */
static void note_shortfall(struct cushim_checked_warp *warp, const struct cushim_shortfall *shortfall)
{
    for (uint32_t i = 0; i < warp->shortfall_count; i++)
        if (memcmp(&warp->shortfalls[i], shortfall, sizeof *shortfall) == 0)
            return;
    if (warp->shortfall_count < CUSHIM_MOST_SHORTFALLS)
        warp->shortfalls[warp->shortfall_count++] = *shortfall;
}

void cushim_block_collective_ends(const struct cushim_collective *collective)
{
    struct cushim_checked_block *block = cushim_checked_block;
    struct cushim_checked_warp *warp = &block->warps[collective->warp];
    uint32_t first_lane = collective->warp * CUSHIM_WARP_SIZE, lanes = collective->lanes;
    struct cushim_checked_thread *threads = &block->threads[first_lane];
    uint32_t present = low_bits((uint32_t)smaller(block->thread_count - first_lane, CUSHIM_WARP_SIZE));
    uint32_t named = collective->mask & present;

    if (warp->shortfall_count)
        judge_shortfalls(collective->warp);
    warp->waiting &= ~lanes;
    struct cushim_shortfall shortfall = {threads[lowest_bit(lanes)].waits_at, lanes, named & ~lanes};
    if (collective->stuck)
        report_shortfall(collective->warp, &shortfall, collective->stuck);
    else if (shortfall.absent)
        note_shortfall(warp, &shortfall);

    if (collective->operation == CUSHIM_OPERATION_SHUFFLE) {
        FOR_EACH_BIT (lane, lanes) {
            uint32_t source = threads[lane].source;
            threads[lane].received = lanes >> source & 1 ? threads[source].offered : (uintptr_t)threads[lane].waits_at;
        }
    } else if (collective->operation == CUSHIM_OPERATION_SYNC) {
        /* A mask may name lanes that have exited, and waits for that. */
        struct knowledge pooled = {0};
        FOR_EACH_BIT (lane, named)
            gather(&pooled, &threads[lane]);
        FOR_EACH_BIT (lane, lanes)
            teach(&pooled, &threads[lane]);
        if (named == present)
            warp->bound = pooled.clock;
        else
            sync_some_lanes(warp, named, pooled.clock);
    }
}

static void report_divergence(uint32_t first, uint32_t other)
{
    struct cushim_checked_block *block = cushim_checked_block;
    block->has_diverged = true;
    struct cushim_finding *finding =
        cushim_finding_begin(CUSHIM_KIND_BARRIER_DIVERGENCE, block->threads[first].waits_at);
    if (!finding)
        return;
    block->rank = first;
    cushim_finding_state(finding, "threads of one block wait at different barriers");
    struct cushim_xyz index = cushim_index_at(other, block->grid->block_size);
    cushim_finding_relate(finding, block->threads[other].waits_at->place, "thread [%u,%u,%u] waits here meanwhile",
                          index.x, index.y, index.z);
    cushim_finding_advise(finding,
                          "move the barrier out of the branch, or make the condition the same for the whole block");
}

static void check_convergence(const struct cushim_checked_block *block)
{
    const struct cushim_site *expected = NULL;
    uint32_t first = 0;
    for (uint32_t warp = 0; warp < divide_up(block->thread_count, CUSHIM_WARP_SIZE); warp++)
        FOR_EACH_BIT (lane, block->warps[warp].waiting) {
            uint32_t rank = warp * CUSHIM_WARP_SIZE + lane;
            const struct cushim_site *site = block->threads[rank].waits_at;
            if (site == expected || !(site->flags & CUSHIM_SITE_BLOCK_BARRIER))
                continue;
            if (expected) {
                report_divergence(first, rank);
                return;
            }
            expected = site;
            first = rank;
        }
}

static void sync_some_warps(struct cushim_checked_block *block, const struct cushim_opening *opening, uint32_t clock)
{
    uint32_t pooled[CUSHIM_BLOCK_WARPS] = {0};
    FOR_EACH_BIT (warp, opening->arrived) {
        for (int other = 0; block->warps[warp].has_warp_bounds && other < CUSHIM_BLOCK_WARPS; other++)
            pooled[other] = (uint32_t)larger(pooled[other], block->warps[warp].warp_bounds[other]);
        pooled[warp] = clock;
    }
    FOR_EACH_BIT (warp, opening->waiting) {
        memcpy(block->warps[warp].warp_bounds, pooled, sizeof pooled);
        block->warps[warp].has_warp_bounds = true;
    }
}

void cushim_block_barrier_opens(const struct cushim_opening *opening)
{
    struct cushim_checked_block *block = cushim_checked_block;
    if (opening->id == 0 && opening->is_for_all)
        check_convergence(block);
    FOR_EACH_BIT (warp, opening->arrived & low_bits((uint32_t)divide_up(block->thread_count, CUSHIM_WARP_SIZE))) {
        judge_shortfalls(warp);
        block->warps[warp].shortfall_count = 0;
        if (opening->waiting >> warp & 1)
            block->warps[warp].waiting = 0;
    }
    cushim_findings_release();

    struct knowledge pooled = {0};
    for (uint32_t rank = 0; rank < block->thread_count; rank++)
        if (opening->is_for_all || opening->arrived >> rank / CUSHIM_WARP_SIZE & 1)
            gather(&pooled, &block->threads[rank]);
    for (uint32_t rank = 0; rank < block->thread_count; rank++)
        if (opening->arrived >> rank / CUSHIM_WARP_SIZE & 1)
            teach(&pooled, &block->threads[rank]);
    if (opening->is_for_all)
        block->bound = pooled.clock;
    else
        sync_some_warps(block, opening, pooled.clock);
}

void cushim_block_report_omitted(struct cushim_site *site, uint32_t mask)
{
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_WARP_MASK, site);
    if (!finding)
        return;
    cushim_finding_state(finding, "lane %u calls with mask 0x%08x, which leaves it out",
                         cushim_checked_block->rank % CUSHIM_WARP_SIZE, mask);
    cushim_finding_advise(
        finding, "name every caller in the mask (the whole warp is 0xffffffff), or keep the others from calling");
}
