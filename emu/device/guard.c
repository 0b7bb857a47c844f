/* guard.c: the second look at an access that compiled code could not vouch for, and stray calls. */
#include "emu/device/guard.h"

#include "emu/abi/unit.h"
#include "emu/core/exec/crash.h"
#include "emu/core/memory/reach.h"
#include "emu/core/module/late.h"
#include "emu/core/sched/launch.h"
#include "emu/device/ptx_support.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

static struct cushim_reach find_own(const struct cushim_runner *runner, const void *address)
{
    const struct cushim_grid *grid = runner->grid;
    const struct cushim_reach own[] = {
        {(uintptr_t)runner->context->bottom, runner->context->bytes},
        {(uintptr_t)runner->block.shared - CUSHIM_SHARED_MARGIN_BYTES, CUSHIM_SHARED_WINDOW_BYTES},
        {(uintptr_t)runner->block.shared, CUSHIM_SHARED_WINDOW_BYTES},
        {(uintptr_t)grid->parameters, grid->kernel->parameter_bytes},
        runner->block.reach,
        grid->kernel->late ? grid->kernel->late->constants : (struct cushim_reach){0, 0},
        {grid->cooperative ? cushim_grid_workspace() : 0, grid->cooperative ? CUSHIM_GRID_WORKSPACE_BYTES : 0},
    };
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (cushim_reach_holds(own[i], address))
            return own[i];
    return (struct cushim_reach){0, 0};
}

static struct cushim_reach margin_of_variable(const void *root)
{
    const struct cushim_variable *variable = cushim_variable_by_address(root);
    if (!variable)
        return (struct cushim_reach){0, 0};
    return (struct cushim_reach){(uintptr_t)variable->address - CUSHIM_VARIABLE_MARGIN_BYTES,
                                 variable->size + UINT64_C(2) * CUSHIM_VARIABLE_MARGIN_BYTES};
}

/* The usable addresses around one; they do not include it if it is not usable. */
static struct cushim_reach find_reach(struct cushim_runner *runner, const void *root, const void *address, bool writes)
{
    struct cushim_reach reach = find_own(runner, address);
    if (reach.bytes)
        return reach;
    struct cushim_recent_reaches *recent = &runner->crew->recent_reaches[writes];
    for (size_t i = 0; i < smaller(recent->count, CUSHIM_RECENT_REACHES); i++)
        if (cushim_reach_holds(recent->reaches[i], address))
            return recent->reaches[i];

    bool was_shielded = runner->is_shielded;
    cushim_runner_shield(runner, true);
    reach = cushim_reach_around(runner->device, address, writes);
    if (reach.bytes)
        recent->reaches[recent->count++ % CUSHIM_RECENT_REACHES] = reach;
    else
        reach = margin_of_variable(root);
    cushim_runner_shield(runner, was_shielded);
    return reach;
}

struct cushim_reach cushim_guard(const void *root, const void *address, uint32_t demands, const void *caller)
{
    struct cushim_runner *runner = cushim_current_runner();
    struct cushim_crash crash = {CUSHIM_FAULT_MISALIGNED, (const char *)caller - 1, address, true};
    if ((uintptr_t)address & demands & CUSHIM_GUARD_ALIGNMENT_BITS)
        cushim_runner_crash(runner, &crash);
    struct cushim_reach reach = find_reach(runner, root, address, demands & CUSHIM_GUARD_WRITES);
    crash.fault = CUSHIM_FAULT_ADDRESS;
    if (!cushim_reach_holds(reach, address))
        cushim_runner_crash(runner, &crash);
    return reach;
}

void cushim_guard_access(const void *root, const void *address, uint32_t demands)
{
    cushim_guard(root, address, demands, __builtin_return_address(0));
}

struct warp_guard {
    const void *root, *caller;
    uint32_t demands;
    struct cushim_reach reach; /* of the last lane that needed a look */
};

static void guard_lane(struct warp_guard *guard, uintptr_t address)
{
    if (!cushim_reach_holds(guard->reach, (const void *)address) ||
        address & guard->demands & CUSHIM_GUARD_ALIGNMENT_BITS)
        guard->reach = cushim_guard(guard->root, (const void *)address, guard->demands, guard->caller);
}

void cushim_guard_lanes(const void *root, const void *const *addresses, uint32_t lanes, uint32_t demands)
{
    struct warp_guard guard = {.root = root, .caller = __builtin_return_address(0), .demands = demands};
    FOR_EACH_BIT (lane, lanes)
        guard_lane(&guard, (uintptr_t)addresses[lane]);
}

void cushim_guard_indexed(const void *root, const void *base, uint64_t scale, uint32_t lanes, uint32_t demands,
                          const int32_t *indices)
{
    struct warp_guard guard = {.root = root, .caller = __builtin_return_address(0), .demands = demands};
    FOR_EACH_BIT (lane, lanes)
        guard_lane(&guard, (uintptr_t)base + scale * (uint64_t)indices[lane]);
}

void cushim_guard_series(const void *root, const void *base, uint64_t scale, uint32_t lanes, uint32_t demands,
                         uint32_t first, uint32_t step)
{
    struct warp_guard guard = {.root = root, .caller = __builtin_return_address(0), .demands = demands};
    FOR_EACH_BIT (lane, lanes)
        guard_lane(&guard, (uintptr_t)base + scale * (uint64_t)(int32_t)(first + step * lane));
}

void cushim_stray_call(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    cushim_runner_shield(runner, true);
    const void *call = (char *)__builtin_return_address(0) - 1;
    struct cushim_place place = cushim_report_code_place(&call, 1);
    cushim_runner_fail(runner, CUSHIM_FAULT_INSTRUCTION, place.line ? &place : NULL,
                       "call through a pointer to no function of this module; another file's needs -rdc=true");
}
