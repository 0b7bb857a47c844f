/* race.c: finding accesses that nothing orders.
 *
 * Each access is compared with the three that its word remembers, and then takes a cell. Writing thread@clock:
 *
 *                                       last write   reads        the block's bound
 *     thread 1:  s[0] = 5;              1@0                       0
 *     all:       __syncthreads();                                 1
 *     thread 2:  x = s[0];              1@0          2@1          1      the write's stamp is below the bound
 *     thread 3:  y = s[0];              1@0          2@1  3@1     1
 *     thread 3:  s[0] = 6;              3@1          2@1  3@1     1      a race: 2@1 is not, nor is it its own
 *
 * The bound decides most pairs. Only for the rest are streams, __syncwarp, named barriers and fences consulted. */
#include "emu/check/race.h"

#include "emu/check/describe.h"
#include "emu/check/fences.h"
#include "emu/core/os/report.h"

/* The bytes that each part stands for. */
static const uint8_t bytes_of_part[8] = {0xf, 0x3, 0xc, 0x1, 0x2, 0x4, 0x8, 0x6};

static uint32_t thread_of(uint64_t cell)
{
    return (uint32_t)(cell >> 32);
}

static unsigned bytes_of(uint64_t cell)
{
    return bytes_of_part[cell >> CUSHIM_CELL_PART_SHIFT & 7];
}

static const struct cushim_job *job_of(const struct cushim_touch *touch, uint32_t number)
{
    static __thread const struct cushim_job *recent, *asked_by;
    if (number - touch->job->first < touch->job->count || touch->is_shared)
        return touch->job;
    if (asked_by != touch->job || number - recent->first >= recent->count)
        recent = cushim_job_of_thread(number);
    asked_by = touch->job;
    return recent;
}

/* Stamps keep only a clock's low bits, which makes old accesses of a very long block look older still. */
__attribute__((noinline)) static bool is_ordered_slowly(const struct cushim_touch *touch, uint64_t cell)
{
    uint32_t number = thread_of(cell), stamp = (uint32_t)cell >> CUSHIM_CELL_STAMP_SHIFT;
    const struct cushim_job *job = job_of(touch, number);
    if (job != touch->job && cushim_job_follows(touch->job, job))
        return true;
    if (!touch->job->kernel || !job->kernel)
        return false;
    uint32_t rank = number - cushim_checked_block->first;
    return (rank < cushim_checked_block->thread_count && stamp < cushim_block_bound_of(rank)) ||
           cushim_fences_order(job, number, stamp);
}

static struct cushim_horizon horizon_of(const struct cushim_touch *touch)
{
    uint32_t own = thread_of(touch->cell);
    if (touch->job->kernel)
        return cushim_horizon_of(cushim_checked_block, own, touch->is_shared);
    return (struct cushim_horizon){own, own, .count = 1, .others_below = touch->job->all_ordered_below};
}

static const char *advice_for(const struct cushim_touch *touch, const struct cushim_job *job, uint32_t number)
{
    if (job != touch->job)
        return "put both in one stream, or record an event after one and make the other's stream wait for it";
    uint32_t rank = number - cushim_checked_block->first;
    if (rank >= cushim_checked_block->thread_count)
        return "blocks cannot wait for each other at __syncthreads: use a second buffer or launch, an atomic, or "
               "__threadfence before a flag";
    if (rank / CUSHIM_WARP_SIZE != cushim_checked_block->rank / CUSHIM_WARP_SIZE)
        return "put __syncthreads between the two accesses, or use an atomic";
    return "put __syncthreads or __syncwarp between the two accesses, or use an atomic; lanes do not run in lockstep";
}

static const char *verb_of(uint64_t cell)
{
    return cell & CUSHIM_CELL_WRITES ? "write" : "read";
}

__attribute__((cold)) static void report(const struct cushim_touch *touch, uint64_t cell)
{
    const struct cushim_place *other = cushim_place_numbered(cell % (1 << CUSHIM_PLACE_NUMBER_BITS));
    if (other && cushim_is_suppressed(CUSHIM_KIND_RACE, other))
        return;
    const struct cushim_job *job = job_of(touch, thread_of(cell));
    const struct cushim_object *object = touch->is_shared ? NULL : cushim_object_find(touch->address);
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_RACE, touch->site);
    if (!finding)
        return;
    char text[CUSHIM_DESCRIPTION_BYTES];
    cushim_finding_state(finding, "%s of %s is not ordered with a %s by %s", verb_of(touch->cell),
                         cushim_describe_memory(touch->site, object, text), verb_of(cell),
                         job == touch->job ? "another thread" : "another stream");
    if (job->kernel) {
        uint32_t number = thread_of(cell) - job->first;
        struct cushim_xyz thread = cushim_index_at(number % job->block_threads, job->block_size);
        struct cushim_xyz block = cushim_index_at(number / job->block_threads, job->grid_size);
        cushim_finding_relate(finding, other, "that %s, by thread [%u,%u,%u] of block [%u,%u,%u] in %s", verb_of(cell),
                              thread.x, thread.y, thread.z, block.x, block.y, block.z,
                              cushim_report_name(job->kernel->name, text, sizeof text));
    } else {
        cushim_finding_relate(finding, other, "that %s, by a copy or fill", verb_of(cell));
    }
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding, advice_for(touch, job, thread_of(cell)));
}

static inline bool conflicts(const struct cushim_touch *touch, uint64_t cell, unsigned bytes)
{
    uint64_t either = touch->cell | cell, both = touch->cell & cell;
    return either & CUSHIM_CELL_WRITES && !(both & CUSHIM_CELL_STRONG) && bytes_of(cell) & bytes &&
           !(both & CUSHIM_CELL_WRITES && touch->changes_nothing);
}

void cushim_race_check(uint64_t *cells, const struct cushim_touch *touch, unsigned bytes)
{
    uint64_t old[CUSHIM_CELLS_PER_WORD];
    bool has_raced = false;
    const struct cushim_horizon horizon = horizon_of(touch);
    for (int i = 0; i < CUSHIM_CELLS_PER_WORD; i++) {
        old[i] = __atomic_load_n(&cells[i], __ATOMIC_RELAXED);
        if (!has_raced && conflicts(touch, old[i], bytes) && !cushim_is_behind(&horizon, old[i]) &&
            !is_ordered_slowly(touch, old[i])) {
            report(touch, old[i]);
            has_raced = true;
        }
    }

    uint64_t cell = touch->cell | cushim_cell_part(bytes);
    uint64_t *second = &cells[cushim_is_behind(&horizon, old[1]) ? 1 : 2];
    if (!(cell & CUSHIM_CELL_WRITES)) {
        __atomic_store_n(second, cell, __ATOMIC_RELAXED);
        return;
    }
    if (bytes_of(old[0]) & ~bytes && old[0])
        __atomic_store_n(second, old[0], __ATOMIC_RELAXED);
    __atomic_store_n(&cells[0], cell, __ATOMIC_RELAXED);
}
