/* collective.c: warp operations and barriers, with Volta's rules.
 *
 * Lanes take part in one collective if they make the same request, which is the operation and the mask, wherever in
 * the code they make it. Take a warp of four lanes, of which lane 3 has exited:
 *
 *     lane 0   shuffle, mask 0b0011   waits
 *     lane 1   shuffle, mask 0b0011   is the last of 0b0011: computes both results, and both are ready
 *     lane 2   ballot,  mask 0b1100   is the last live lane of 0b1100, so it goes on alone
 *
 * A barrier is a collective of each whole warp, after which the warp arrives as one, as in the hardware. */
#include "emu/core/exec/collective.h"

#include "emu/core/exec/readers.h"
#include "emu/support/arithmetic.h"
#include "emu/support/place.h"

#include <stdio.h>

static uint32_t lanes_requesting(const struct cushim_warp *warp, uint32_t among, uint64_t request)
{
    uint32_t found = 0;
    FOR_EACH_BIT (i, among)
        found |= (uint32_t)(warp->lanes[i].request == request) << i;
    return found;
}

static void tell_all(struct cushim_lane *lanes, uint32_t group, uint32_t result)
{
    FOR_EACH_BIT (i, group)
        lanes[i].result = result;
}

/* Barriers */

uint32_t cushim_barrier_check_id(uint32_t id)
{
    if (id >= CUSHIM_BARRIER_COUNT)
        cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_INSTRUCTION, cushim_current_thread->place,
                           "there is no barrier %u", id);
    return id;
}

bool cushim_barrier_try_opening(const struct cushim_barrier *barrier, uint32_t id, uint32_t live_warps)
{
    if (barrier->expected ? (uint32_t)__builtin_popcount(barrier->arrived) < barrier->expected
                          : live_warps & ~barrier->arrived)
        return false;
    CUSHIM_TELL_READERS(barrier_opens, &(struct cushim_opening){id, barrier->arrived, barrier->waiting,
                                                                barrier->waiting == live_warps});
    return true;
}

static void open_if_complete(struct cushim_fibers *fibers, uint32_t id)
{
    const struct cushim_barrier *barrier = &fibers->barriers[id];
    if (!cushim_barrier_try_opening(barrier, id, fibers->live_warps))
        return;
    FOR_EACH_BIT (i, barrier->waiting) {
        fibers->warps[i].ready = fibers->warps[i].live;
        if (barrier->votes)
            tell_all(fibers->warps[i].lanes, fibers->warps[i].live, barrier->votes);
    }
    fibers->runnable_warps |= barrier->waiting;
    fibers->barriers_in_use &= ~(UINT64_C(1) << id);
    /* Starting over after a barrier of part of the block could starve the rest. */
    if (barrier->waiting == fibers->live_warps)
        fibers->starts_over = true;
    else
        fibers->runnable_warps &= ~cushim_warp_bit(fibers, fibers->warp);
}

static void arrive(struct cushim_fibers *fibers, const struct cushim_lane *lane, uint32_t votes)
{
    uint32_t id = cushim_request_variant(lane->request);
    struct cushim_barrier *barrier = &fibers->barriers[id];
    if (!(fibers->barriers_in_use >> id & 1))
        *barrier = (struct cushim_barrier){.expected = (uint32_t)divide_up(lane->operand, CUSHIM_WARP_SIZE)};
    fibers->barriers_in_use |= UINT64_C(1) << id;
    uint32_t bit = cushim_warp_bit(fibers, fibers->warp);
    barrier->arrived |= bit;
    barrier->votes += votes;
    if (cushim_request_operation(lane->request) == CUSHIM_OPERATION_BARRIER)
        barrier->waiting |= bit;
    else
        fibers->warp->ready = fibers->warp->live;
    open_if_complete(fibers, id);
}

/* Warp operations */

static uint32_t combine(enum cushim_reduction reduction, uint32_t a, uint32_t b)
{
    switch (reduction) {
    case CUSHIM_REDUCE_ADD:
        return a + b;
    case CUSHIM_REDUCE_MIN:
        return (int32_t)a < (int32_t)b ? a : b;
    case CUSHIM_REDUCE_MAX:
        return (int32_t)a > (int32_t)b ? a : b;
    case CUSHIM_REDUCE_UMIN:
        return a < b ? a : b;
    case CUSHIM_REDUCE_UMAX:
        return a > b ? a : b;
    case CUSHIM_REDUCE_AND:
        return a & b;
    case CUSHIM_REDUCE_OR:
        return a | b;
    case CUSHIM_REDUCE_XOR:
        break;
    }
    return a ^ b;
}

static uint32_t reduce(const struct cushim_lane *lanes, uint32_t group, enum cushim_reduction reduction)
{
    uint32_t total = (uint32_t)lanes[lowest_bit(group)].value;
    FOR_EACH_BIT (i, group & (group - 1))
        total = combine(reduction, total, (uint32_t)lanes[i].value);
    return total;
}

static uint32_t lanes_holding(const struct cushim_lane *lanes, uint32_t group, uint64_t value)
{
    uint32_t found = 0;
    FOR_EACH_BIT (i, group)
        found |= (uint32_t)(lanes[i].value == value) << i;
    return found;
}

void cushim_collective_compute(uint64_t request, struct cushim_lane *lanes, uint32_t group)
{
    switch (cushim_request_operation(request)) {
    case CUSHIM_OPERATION_SHUFFLE:
        FOR_EACH_BIT (i, group)
            lanes[i].result = group >> lanes[i].operand & 1 ? (uint32_t)lanes[lanes[i].operand].value : 0;
        break;
    case CUSHIM_OPERATION_BALLOT:
        tell_all(lanes, group, lanes_holding(lanes, group, true));
        break;
    case CUSHIM_OPERATION_MATCH:
        FOR_EACH_BIT (i, group)
            lanes[i].result = lanes_holding(lanes, group, lanes[i].value);
        break;
    case CUSHIM_OPERATION_REDUCE:
        tell_all(lanes, group, reduce(lanes, group, cushim_request_variant(request)));
        break;
    default:
        break;
    }
}

void cushim_collective_tell_readers(uint64_t request, uint32_t warp, uint32_t group, uint32_t live)
{
    uint32_t mask = (uint32_t)request;
    CUSHIM_TELL_READERS(collective_ends, &(struct cushim_collective){cushim_request_operation(request), warp, group,
                                                                     mask, .stuck = mask & live & ~group});
}

__attribute__((noinline)) static void complete(struct cushim_fibers *fibers, uint32_t group,
                                               const struct cushim_lane *member)
{
    struct cushim_warp *warp = fibers->warp;
    warp->waiting &= ~group;
    if (cushim_request_operation(member->request) >= CUSHIM_OPERATION_BARRIER) {
        arrive(fibers, member, (uint32_t)__builtin_popcount(lanes_holding(warp->lanes, group, true)));
        return;
    }
    cushim_collective_compute(member->request, warp->lanes, group);
    if (cushim_readers.count)
        cushim_collective_tell_readers(member->request, member->thread.rank / CUSHIM_WARP_SIZE, group, warp->live);
    warp->ready |= group;
}

void cushim_collective_try(struct cushim_fibers *fibers, const struct cushim_lane *member)
{
    const struct cushim_warp *warp = fibers->warp;
    uint32_t group = (uint32_t)member->request & warp->live;
    if (!(group & ~warp->waiting) && lanes_requesting(warp, group, member->request) == group)
        complete(fibers, group, member);
}

void cushim_collective_note_exit(struct cushim_fibers *fibers)
{
    const struct cushim_warp *warp = fibers->warp;
    FOR_EACH_BIT (i, warp->waiting)
        if (warp->waiting >> i & 1)
            cushim_collective_try(fibers, &warp->lanes[i]);
    if (warp->live)
        return;
    fibers->live_warps &= ~cushim_warp_bit(fibers, warp);
    for (uint64_t rest = fibers->barriers_in_use; rest; rest &= rest - 1)
        open_if_complete(fibers, (uint32_t)__builtin_ctzll(rest));
}

void cushim_collective_count_active(struct cushim_warp *warp)
{
    while (warp->counting) {
        uint32_t group = lanes_requesting(warp, warp->counting, warp->lanes[lowest_bit(warp->counting)].request);
        tell_all(warp->lanes, group, group);
        warp->counting &= ~group;
        warp->ready |= group;
    }
}

/* Deadlocks */

static const char *describe(uint64_t request, char *text, size_t text_bytes)
{
    static const char *const names[] = {
        [CUSHIM_OPERATION_SYNC] = "warp synchronisation",
        [CUSHIM_OPERATION_SHUFFLE] = "shuffle",
        [CUSHIM_OPERATION_BALLOT] = "vote",
        [CUSHIM_OPERATION_MATCH] = "match",
        [CUSHIM_OPERATION_REDUCE] = "warp reduction",
    };
    if (cushim_request_operation(request) >= CUSHIM_OPERATION_BARRIER)
        snprintf(text, text_bytes, "barrier %u", cushim_request_variant(request));
    else
        snprintf(text, text_bytes, "a %s with mask 0x%08x", names[cushim_request_operation(request)],
                 (uint32_t)request);
    return text;
}

static bool is_live(const struct cushim_fibers *fibers, const struct cushim_lane *lane)
{
    return fibers->warps[lane->thread.rank / CUSHIM_WARP_SIZE].live & cushim_lane_bit(&lane->thread);
}

/* The first of these lanes that waits for something other than `request`. */
static struct cushim_lane *find_other(struct cushim_fibers *fibers, uint32_t first, uint32_t end, uint64_t request)
{
    for (struct cushim_lane *lane = &fibers->lanes[first]; lane < &fibers->lanes[end]; lane++)
        if (is_live(fibers, lane) && lane->request != request)
            return lane;
    return NULL;
}

/* A warp operation that cannot finish is the likelier mistake; barriers then hang because of it. */
static struct cushim_lane *find_culprit(struct cushim_fibers *fibers)
{
    FOR_EACH_BIT (w, fibers->live_warps)
        FOR_EACH_BIT (i, fibers->warps[w].waiting)
            if (cushim_request_operation(fibers->warps[w].lanes[i].request) < CUSHIM_OPERATION_BARRIER)
                return &fibers->warps[w].lanes[i];
    struct cushim_warp *warp = &fibers->warps[lowest_bit(fibers->live_warps)];
    return &warp->lanes[lowest_bit(warp->live)];
}

bool cushim_collective_break_deadlock(struct cushim_fibers *fibers)
{
    const struct cushim_lane *lane = find_culprit(fibers);
    if (!cushim_readers.report_faults || cushim_request_operation(lane->request) >= CUSHIM_OPERATION_BARRIER)
        return false;
    struct cushim_warp *warp = fibers->warp = &fibers->warps[lane->thread.rank / CUSHIM_WARP_SIZE];
    uint32_t group = lanes_requesting(warp, warp->waiting, lane->request);
    complete(fibers, group, lane);
    return true;
}

void cushim_collective_report_deadlock(struct cushim_runner *runner)
{
    struct cushim_fibers *fibers = runner->fibers;
    cushim_runner_shield(runner, true);
    struct cushim_lane *lane = find_culprit(fibers);
    uint32_t threads = runner->block_threads;
    uint32_t first = lane->thread.rank / CUSHIM_WARP_SIZE * CUSHIM_WARP_SIZE;
    const struct cushim_lane *other = find_other(fibers, first, threads, lane->request);
    cushim_current_thread = &lane->thread;
    cushim_collective_fail(runner, lane, other);
}

void cushim_collective_fail(struct cushim_runner *runner, const struct cushim_lane *lane,
                            const struct cushim_lane *other)
{
    cushim_runner_shield(runner, true);
    char own_wait[64];
    char other_wait[64];
    char where[CUSHIM_PLACE_BYTES];
    describe(lane->request, own_wait, sizeof own_wait);
    if (!other)
        cushim_runner_fail(runner, CUSHIM_FAULT_DEADLOCK, lane->thread.place,
                           "deadlock: %s waits for more threads than are left", own_wait);
    const struct cushim_thread *absent = &other->thread;
    cushim_runner_fail(runner, CUSHIM_FAULT_DEADLOCK, lane->thread.place,
                       "deadlock: %s cannot finish while thread [%u,%u,%u] waits at %s (%s)", own_wait, absent->index.x,
                       absent->index.y, absent->index.z, describe(other->request, other_wait, sizeof other_wait),
                       absent->place ? cushim_spell_place(absent->place, where) : "line unknown");
}
