/* collective.h: where the lanes of a warp, and the warps of a block, wait for one another on fibers. */
#ifndef CUSHIM_CORE_COLLECTIVE_H
#define CUSHIM_CORE_COLLECTIVE_H

#include "emu/core/exec/fibers.h"

/* What a lane asks for, with its mask in the low half. CUDA leaves undefined what a lane gets that its own mask omits.
 * It waits for nobody here, and so cannot hang. */
static inline uint64_t cushim_collective_request(enum cushim_operation operation, uint32_t variant, uint32_t mask,
                                                 uint32_t lane_bit)
{
    return (uint64_t)operation << 48 | (uint64_t)variant << 32 | (mask & lane_bit ? mask : lane_bit);
}

static inline enum cushim_operation cushim_request_operation(uint64_t request)
{
    return (enum cushim_operation)(request >> 48);
}

static inline uint32_t cushim_request_variant(uint64_t request)
{
    return (uint16_t)(request >> 32);
}

/* Returns the id, or ends the launch if there is no such barrier. */
uint32_t cushim_barrier_check_id(uint32_t id);
/* Whether all its warps have come; if so, tells the readers. */
bool cushim_barrier_try_opening(const struct cushim_barrier *barrier, uint32_t id, uint32_t live_warps);

/* The results of a group that asks for one warp operation. */
void cushim_collective_compute(uint64_t request, struct cushim_lane *lanes, uint32_t group);
/* Any lane of `live` that the group has named and goes without is stuck. */
void cushim_collective_tell_readers(uint64_t request, uint32_t warp, uint32_t group, uint32_t live);

/* Completes the collective that a lane of the running warp waits in, if all its lanes are there. */
void cushim_collective_try(struct cushim_fibers *fibers, const struct cushim_lane *member);
/* A lane of the running warp has exited, which may be all that others were waiting for. */
void cushim_collective_note_exit(struct cushim_fibers *fibers);
/* Tells each counting lane which lanes share its request, and makes them ready. */
void cushim_collective_count_active(struct cushim_warp *warp);
/* If a reader reports it, lets a warp operation that waits in vain go on with the lanes that it has. */
bool cushim_collective_break_deadlock(struct cushim_fibers *fibers);
__attribute__((noreturn)) void cushim_collective_report_deadlock(struct cushim_runner *runner);
/* Ends the launch, as a lane waits in vain. `other` waits for something else, or is null. */
__attribute__((noreturn)) void cushim_collective_fail(struct cushim_runner *runner, const struct cushim_lane *lane,
                                                      const struct cushim_lane *other);

#endif
