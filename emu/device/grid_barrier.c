/* grid_barrier.c: the barrier of a cooperative launch. Each that waits keeps its pthread and gives up its
 * slot, so that the pool starts the rest. */
#include "emu/core/exec/crash.h"
#include "emu/core/sched/launch.h"
#include "emu/core/sched/yield.h"
#include "emu/device/ptx_support.h"
#include "emu/support/arithmetic.h"

#include <cushim/device_support.h>

/* How often a waiting block makes sure that the others can still come. */
#define LOOK_PERIOD (200 * MILLISECOND)

uint32_t cushim_grid_is_cooperative(void)
{
    return cushim_current_runner()->grid->cooperative;
}

uint64_t cushim_grid_workspace(void)
{
    struct cushim_launch_command *launch = (struct cushim_launch_command *)cushim_current_worker()->command;
    return launch->grid.cooperative ? (uintptr_t)launch->workspace : 0;
}

static bool is_same_phase(uint32_t first, uint32_t second)
{
    return (first ^ second) <= INT32_MAX;
}

void cushim_grid_note_arrival(void *counter, uint32_t old, uint32_t addend)
{
    cushim_current_worker()->grid_arrival = old;
    if (!is_same_phase(old, old + addend))
        cushim_futex_wake_all(counter);
}

/* Once a block has exited the others may never come, and then spinning is what gets reported. */
void cushim_grid_rest(void *counter)
{
    struct cushim_worker *worker = cushim_current_worker();
    const struct cushim_launch_command *launch = (struct cushim_launch_command *)worker->command;
    uint32_t seen = *(atomic_uint *)counter;
    if (!is_same_phase(seen, worker->grid_arrival) || launch->exited)
        return;
    cushim_runner_check_for_stop(&worker->runner);
    cushim_yield_step_out(worker);
    if (worker->state != CUSHIM_WORKER_BLOCKED)
        cushim_yield_slot(worker, CUSHIM_WORKER_BLOCKED);
    if (!cushim_futex_wait(counter, seen, LOOK_PERIOD))
        cushim_yield_slot(worker, CUSHIM_WORKER_BLOCKED);
    cushim_yield_step_in(worker);
}

void cushim_grid_barrier(void)
{
    struct cushim_worker *worker = cushim_current_worker();
    struct cushim_launch_command *launch = (struct cushim_launch_command *)worker->command;
    const struct cushim_place *place = cushim_current_thread->place;
    if (!launch->grid.cooperative)
        cushim_runner_fail(&worker->runner, CUSHIM_FAULT_TRAP, place,
                           "a grid can synchronise only in a cooperative launch");
    unsigned generation = launch->generation;
    if (++launch->arrived == launch->command.parts) {
        launch->arrived = 0;
        launch->generation++;
        cushim_futex_wake_all(&launch->generation);
        return;
    }
    cushim_yield_step_out(worker);
    for (bool has_slept_long = false;;) {
        /* In this order, since a block that has passed the barrier is free to exit. */
        bool has_lost_block = launch->exited;
        if (launch->generation != generation)
            break;
        cushim_runner_check_for_stop(&worker->runner);
        if (has_lost_block)
            cushim_runner_fail(&worker->runner, CUSHIM_FAULT_DEADLOCK, place,
                               "deadlock: the grid cannot synchronise, as one of its blocks has exited");
        if (has_slept_long || worker->state != CUSHIM_WORKER_BLOCKED)
            cushim_yield_slot(worker, CUSHIM_WORKER_BLOCKED);
        has_slept_long = !cushim_futex_wait(&launch->generation, generation, LOOK_PERIOD);
    }
    cushim_yield_step_in(worker);
}
