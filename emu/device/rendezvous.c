/* rendezvous.c: warp operations for the simd engine's lanes that came by different ways, with the rules of fibers. */
#include "emu/core/exec/collective.h"
#include "emu/support/arithmetic.h"

void cushim_rendezvous_enter(struct cushim_rendezvous *table, uint32_t lanes, uint32_t operation, uint32_t variant,
                             const uint32_t *masks, const uint32_t *values, const uint32_t *operands)
{
    table->waiting |= lanes;
    FOR_EACH_BIT (i, lanes) {
        table->requests[i] = cushim_collective_request(operation, variant, masks[i], UINT32_C(1) << i);
        table->values[i] = values[i];
        table->operands[i] = operands[i];
    }
}

static void complete(struct cushim_rendezvous *table, uint64_t request, uint32_t group)
{
    struct cushim_lane lanes[CUSHIM_WARP_SIZE];
    FOR_EACH_BIT (i, group)
        lanes[i] = (struct cushim_lane){.value = (uint64_t)table->operands[i] << 32 | table->values[i],
                                        .operand = table->operands[i] % CUSHIM_WARP_SIZE};
    cushim_collective_compute(request, lanes, group);
    FOR_EACH_BIT (i, group)
        table->results[i] = lanes[i].result;
    table->waiting &= ~group;
    table->absent |= (uint32_t)request & ~group;
}

uint32_t cushim_rendezvous_settle(struct cushim_rendezvous *table, uint32_t running_lanes)
{
    table->absent = 0;
    for (uint32_t rest = table->waiting; rest;) {
        uint64_t request = table->requests[lowest_bit(rest)];
        uint32_t present = 0;
        FOR_EACH_BIT (i, rest)
            present |= (uint32_t)(table->requests[i] == request) << i;
        rest &= ~present;
        if (present == ((uint32_t)request & running_lanes))
            complete(table, request, present);
    }
    if (table->waiting == running_lanes)
        cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_DEADLOCK, cushim_current_thread->site,
                           "deadlock: lanes 0x%08x of a warp wait for one another at warp functions that differ in "
                           "kind or mask",
                           running_lanes);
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
