/* grid_barrier.c: where the blocks of a cooperative launch meet. Each that waits keeps its pthread and gives up its
 * slot, so that the pool starts the rest. */
#include "emu/core/sched/launch.h"
#include "emu/core/sched/pool.h"
#include "emu/support/arithmetic.h"

#include <cushim/device_support.h>

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* How often a waiting block makes sure that the others can still come. */
static const struct timespec look_period = {.tv_nsec = 200 * MILLISECOND};

uint32_t cushim_grid_is_cooperative(void)
{
    return cushim_current_runner()->launch->grid.cooperative;
}

void cushim_grid_barrier(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    struct cushim_launch_command *launch = runner->launch;
    const char *site = cushim_current_thread->site;
    if (!launch->grid.cooperative)
        cushim_runner_fail(runner, CUSHIM_FAULT_TRAP, site, "a grid can synchronise only in a cooperative launch");
    unsigned generation = launch->generation;
    if (++launch->arrived == launch->command.parts) {
        launch->arrived = 0;
        launch->generation++;
        syscall(SYS_futex, &launch->generation, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
        return;
    }
    cushim_pool_step_out(runner);
    for (bool has_slept_long = false;;) {
        /* In this order, since a block that has passed the barrier is free to exit. */
        bool has_lost_block = launch->exited;
        if (launch->generation != generation)
            break;
        cushim_runner_check_for_stop(runner);
        if (has_lost_block)
            cushim_runner_fail(runner, CUSHIM_FAULT_DEADLOCK, site,
                               "deadlock: the grid cannot synchronise, as one of its blocks has exited");
        if (has_slept_long || runner->state != CUSHIM_RUNNER_BLOCKED)
            cushim_pool_declare(runner, CUSHIM_RUNNER_BLOCKED);
        has_slept_long =
            syscall(SYS_futex, &launch->generation, FUTEX_WAIT_PRIVATE, generation, &look_period, NULL, 0) &&
            errno == ETIMEDOUT;
    }
    cushim_pool_step_in(runner);
}
