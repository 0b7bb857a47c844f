/* rendezvous.c: warp operations for the simd engine's lanes that came by different ways, with the rules of fibers. */
#include "emu/core/exec/collective.h"
#include "emu/core/exec/readers.h"
#include "emu/support/arithmetic.h"

/* The request of lanes that have arrived at a barrier together, and wait for other warps. */
#define ARRIVED UINT64_MAX

void cushim_rendezvous_enter(struct cushim_rendezvous *table, uint32_t lanes, uint32_t operation, uint32_t variant,
                             const uint32_t *masks, const uint32_t *values, const uint32_t *operands)
{
    table->waiting |= lanes;
    FOR_EACH_BIT (i, lanes) {
        table->requests[i] =
            operation >= CUSHIM_OPERATION_BARRIER
                ? cushim_collective_request(operation, cushim_barrier_check_id(masks[i]), UINT32_MAX, 1)
                : cushim_collective_request(operation, variant, masks[i], UINT32_C(1) << i);
        table->values[i] = values[i];
        table->operands[i] = operands[i];
    }
}

static void complete(struct cushim_rendezvous *table, uint64_t request, uint32_t group, uint32_t running_lanes)
{
    struct cushim_lane lanes[CUSHIM_WARP_SIZE];
    FOR_EACH_BIT (i, group)
        lanes[i] = (struct cushim_lane){.value = (uint64_t)table->operands[i] << 32 | table->values[i],
                                        .operand = table->operands[i] % CUSHIM_WARP_SIZE};
    cushim_collective_compute(request, lanes, group);
    FOR_EACH_BIT (i, group)
        table->results[i] = lanes[i].result;
    if (cushim_readers.count)
        cushim_collective_tell_readers(request, cushim_current_thread->rank / CUSHIM_WARP_SIZE, group, running_lanes);
    table->waiting &= ~group;
    table->absent |= (uint32_t)request & ~group;
}

static uint32_t lanes_requesting(const struct cushim_rendezvous *table, uint32_t among, uint64_t request)
{
    uint32_t found = 0;
    FOR_EACH_BIT (i, among)
        found |= (uint32_t)(table->requests[i] == request) << i;
    return found;
}

static bool is_barrier(uint64_t request)
{
    return cushim_request_operation(request) >= CUSHIM_OPERATION_BARRIER;
}

/* For when all running lanes are at one barrier. */
static void pass_barrier(struct cushim_rendezvous *table, struct cushim_warps *warps, uint32_t warp)
{
    uint64_t request = table->requests[lowest_bit(table->waiting)];
    if (request != ARRIVED) {
        uint32_t votes = 0, threads = 0;
        FOR_EACH_BIT (i, table->waiting) {
            votes += table->values[i];
            threads = table->operands[i];
            table->requests[i] = ARRIVED;
        }
        warps->waits[warp] = (struct cushim_warp_wait){.place = cushim_current_thread->place, .lanes = table->waiting};
        cushim_warps_arrive(warps, warp, cushim_request_operation(request), cushim_request_variant(request), threads,
                            votes);
    }
    if (!(warps->ready >> warp & 1))
        return;
    FOR_EACH_BIT (i, table->waiting)
        table->results[i] = warps->waits[warp].votes;
    table->waiting = 0;
}

/* If a reader reports it, a warp operation goes on with the lanes that it has. */
static void break_deadlock(struct cushim_rendezvous *table, uint32_t running_lanes)
{
    FOR_EACH_BIT (i, cushim_readers.report_faults ? running_lanes : 0) {
        uint64_t request = table->requests[i];
        if (!is_barrier(request)) {
            complete(table, request, lanes_requesting(table, running_lanes, request), running_lanes);
            return;
        }
    }
    cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_DEADLOCK, cushim_current_thread->place,
                       "deadlock: lanes 0x%08x of a warp wait for one another at warp functions that differ in "
                       "kind or mask, or at barriers",
                       running_lanes);
}

uint32_t cushim_rendezvous_resolve(struct cushim_rendezvous *table, uint32_t running_lanes, struct cushim_warps *warps,
                                   uint32_t warp)
{
    table->absent = 0;
    for (uint32_t rest = table->waiting; rest;) {
        uint64_t request = table->requests[lowest_bit(rest)];
        uint32_t present = lanes_requesting(table, rest, request);
        rest &= ~present;
        if (present != ((uint32_t)request & running_lanes))
            continue;
        if (is_barrier(request)) {
            pass_barrier(table, warps, warp);
            return table->waiting;
        }
        complete(table, request, present, running_lanes);
    }
    if (table->waiting == running_lanes)
        break_deadlock(table, running_lanes);
    return table->waiting;
}

uint32_t cushim_masks_agree(const uint32_t *masks, uint32_t lanes)
{
    for (uint32_t rest = lanes; rest;) {
        uint32_t mask = masks[lowest_bit(rest)];
        if (mask & ~rest)
            return false;
        FOR_EACH_BIT (i, mask)
            if (masks[i] != mask)
                return false;
        rest &= (rest - 1) & ~mask;
    }
    return true;
}
