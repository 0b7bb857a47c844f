/* missing_lanes.c: tells, from the lanes that the simd engine went ahead without, where a GPU would have hung. */
#include "emu/core/exec/runner.h"
#include "emu/support/place.h"

void cushim_missing_lanes_note(struct cushim_missing_lanes *missing, uint32_t warp, uint32_t waiting, uint32_t absent,
                               const struct cushim_place *place)
{
    struct cushim_absence *latest = &missing->latest[warp];
    char where[CUSHIM_PLACE_BYTES];
    if (missing->lanes[warp] && latest->absent & waiting && latest->waiting & absent)
        cushim_runner_fail(
            cushim_current_runner(), CUSHIM_FAULT_DEADLOCK, place,
            "deadlock: lanes 0x%08x of warp %u wait here for lanes 0x%08x, which wait for them at a warp "
            "function of another kind or mask (%s)",
            waiting, warp, latest->waiting, cushim_spell_place(latest->place, where));
    missing->any = true;
    missing->lanes[warp] |= absent;
    *latest = (struct cushim_absence){waiting, absent, place};
}

void cushim_missing_lanes_check_warp(struct cushim_missing_lanes *missing, uint32_t warp, uint32_t lanes)
{
    lanes &= missing->lanes[warp];
    missing->lanes[warp] = 0;
    if (lanes)
        cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_DEADLOCK, missing->latest[warp].place,
                           "deadlock: a warp function's mask names lanes 0x%08x of warp %u, which wait at a barrier",
                           lanes, warp);
}

void cushim_missing_lanes_check(struct cushim_missing_lanes *missing, const uint32_t *suspended, uint32_t barriers,
                                uint32_t warps, uint32_t any_is_suspended)
{
    missing->any = false;
    for (uint32_t warp = 0; warp < warps; warp++) {
        uint32_t lanes = !suspended && any_is_suspended ? UINT32_MAX : 0;
        for (uint32_t barrier = 0; suspended && barrier < barriers; barrier++)
            lanes |= suspended[barrier * warps + warp];
        cushim_missing_lanes_check_warp(missing, warp, lanes);
    }
}
