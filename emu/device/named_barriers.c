/* named_barriers.c: the named barriers of a block on the simd engine, with the rules and the reports of fibers. */
#include "emu/core/exec/collective.h"
#include "emu/support/arithmetic.h"

static void open_if_complete(struct cushim_warps *warps, uint32_t id)
{
    struct cushim_barrier *barrier = &warps->barriers[id];
    if (!barrier->arrived || !cushim_barrier_try_opening(barrier, id, warps->live))
        return;
    FOR_EACH_BIT (warp, barrier->waiting)
        warps->waits[warp].votes = barrier->votes;
    warps->ready |= barrier->waiting;
    *barrier = (struct cushim_barrier){0};
}

uint32_t cushim_warps_arrive(struct cushim_warps *warps, uint32_t warp, uint32_t operation, uint32_t id,
                             uint32_t threads, uint32_t votes)
{
    struct cushim_barrier *barrier = &warps->barriers[id];
    uint32_t bit = UINT32_C(1) << warp;
    if (!barrier->arrived)
        barrier->expected = (uint32_t)divide_up(threads, CUSHIM_WARP_SIZE);
    barrier->arrived |= bit;
    barrier->votes += votes;
    if (operation == CUSHIM_OPERATION_BARRIER) {
        barrier->waiting |= bit;
        warps->ready &= ~bit;
    }
    open_if_complete(warps, id);
    return !(warps->ready & bit);
}

static struct cushim_lane lane_at_barrier(uint32_t warp, uint32_t lane, uint32_t id, const struct cushim_place *place)
{
    struct cushim_xyz size = cushim_current_thread->block->size;
    uint32_t rank = warp * CUSHIM_WARP_SIZE + lane;
    return (struct cushim_lane){
        .thread = {.index = {rank % size.x, rank / size.x % size.y, rank / size.x / size.y}, .place = place},
        .request = cushim_collective_request(CUSHIM_OPERATION_BARRIER, id, UINT32_MAX, 1),
    };
}

static struct cushim_lane first_lane_of(const struct cushim_warps *warps, uint32_t warp)
{
    uint32_t id = 0;
    while (!(warps->barriers[id].waiting >> warp & 1))
        id++;
    return lane_at_barrier(warp, lowest_bit(warps->waits[warp].lanes), id, warps->waits[warp].place);
}

void cushim_warps_settle(struct cushim_warps *warps)
{
    for (uint32_t id = 0; id < CUSHIM_BARRIER_COUNT; id++)
        open_if_complete(warps, id);
    if (warps->ready)
        return;
    struct cushim_lane lane = first_lane_of(warps, lowest_bit(warps->live));
    FOR_EACH_BIT (warp, warps->live) {
        struct cushim_lane other = first_lane_of(warps, warp);
        if (other.request != lane.request)
            cushim_collective_fail(cushim_current_runner(), &lane, &other);
    }
    cushim_collective_fail(cushim_current_runner(), &lane, NULL);
}

void cushim_warps_refuse_ids(uint32_t warp, uint32_t lanes, const uint32_t *ids, const struct cushim_place *place)
{
    uint32_t first = lowest_bit(lanes), other = first;
    FOR_EACH_BIT (lane, lanes) {
        struct cushim_lane asking = lane_at_barrier(warp, lane, 0, place);
        cushim_current_thread->index = asking.thread.index;
        cushim_current_thread->place = place;
        if (cushim_barrier_check_id(ids[lane]) != ids[first] && other == first)
            other = lane;
    }
    struct cushim_lane pair[] = {lane_at_barrier(warp, first, ids[first], place),
                                 lane_at_barrier(warp, other, ids[other], place)};
    cushim_collective_fail(cushim_current_runner(), &pair[0], &pair[1]);
}
