/* warp.c: the warp primitives and block barriers of abi.h, as fiber code calls them. */
#include "emu/core/exec/collective.h"

void cushim_barrier(void)
{
    cushim_fibers_collective(CUSHIM_OPERATION_BARRIER, 0, UINT32_MAX, 0, 0);
}

uint32_t cushim_barrier_count(uint32_t predicate)
{
    return cushim_fibers_collective(CUSHIM_OPERATION_BARRIER, 0, UINT32_MAX, predicate != 0, 0);
}

uint32_t cushim_named_barrier(uint32_t id, uint32_t threads, uint32_t predicate)
{
    return cushim_fibers_collective(CUSHIM_OPERATION_BARRIER, cushim_barrier_check_id(id), UINT32_MAX, predicate != 0,
                                    threads);
}

void cushim_named_barrier_arrive(uint32_t id, uint32_t threads)
{
    cushim_fibers_collective(CUSHIM_OPERATION_ARRIVE, cushim_barrier_check_id(id), UINT32_MAX, 0, threads);
}

void cushim_warp_sync(uint32_t mask)
{
    cushim_fibers_collective(CUSHIM_OPERATION_SYNC, 0, mask, 0, 0);
}

uint32_t cushim_warp_shuffle(uint32_t mask, uint32_t value, uint32_t source)
{
    return cushim_fibers_collective(CUSHIM_OPERATION_SHUFFLE, 0, mask, value, source % CUSHIM_WARP_SIZE);
}

uint32_t cushim_warp_ballot(uint32_t mask, uint32_t predicate)
{
    return cushim_fibers_collective(CUSHIM_OPERATION_BALLOT, 0, mask, predicate != 0, 0);
}

uint32_t cushim_warp_match(uint32_t mask, uint64_t value)
{
    return cushim_fibers_collective(CUSHIM_OPERATION_MATCH, 0, mask, value, 0);
}

uint32_t cushim_warp_reduce(uint32_t mask, uint32_t value, uint32_t reduction)
{
    return cushim_fibers_collective(CUSHIM_OPERATION_REDUCE, reduction, mask, value, 0);
}

__attribute__((noinline)) uint32_t cushim_warp_active(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    uint32_t bit = cushim_lane_bit(cushim_current_thread);
    if (runner->engine != CUSHIM_ENGINE_FIBERS)
        return bit;
    struct cushim_lane *lane = cushim_current_lane();
    lane->request = (uintptr_t)__builtin_return_address(0);
    runner->fibers->warp->counting |= bit;
    return cushim_fibers_yield(runner);
}

void cushim_take_turns(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    if (runner->engine != CUSHIM_ENGINE_FIBERS)
        return;
    runner->fibers->warp->turning |= cushim_lane_bit(cushim_current_thread);
    cushim_fibers_yield(runner);
}
