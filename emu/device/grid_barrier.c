/* grid_barrier.c: the barrier of a cooperative launch.
 *
 * A block that arrives is held, and its worker runs the next. The last of a worker's blocks reports them all at once,
 * waits for the other workers, and releases them. So only one block in hundreds touches what pthreads share.
 *
 * The launch counts the arrivals at all of its barriers: with 528 blocks, the third opens at 1,584. */
#include "emu/core/exec/crash.h"
#include "emu/core/sched/launch.h"
#include "emu/core/sched/residents.h"
#include "emu/core/sched/yield.h"
#include "emu/device/ptx_support.h"
#include "emu/support/arithmetic.h"

#include <cushim/device_support.h>

/* A worker spins for longer than waking takes, or each would come late enough to put the other to sleep. If that keeps
 * failing, as when they share a CPU, it only tries again now and then. */
#define LONG_SPIN (200 * MICROSECOND)
#define SHORT_SPIN (5 * MICROSECOND)
enum { SLEEPS_FOR_SHORT_SPINS = 2, SLEEPS_PER_LONG_SPIN = 16 };

/* How often a worker that sleeps makes sure that the others can still come; and the same while blocks have none. */
#define LOOK_PERIOD (200 * MILLISECOND)
#define LOOK_PERIOD_WHILE_STARTING (200 * MICROSECOND)

static struct cushim_launch_command *launch_of(const struct cushim_worker *worker)
{
    return (struct cushim_launch_command *)worker->command;
}

uint32_t cushim_grid_is_cooperative(void)
{
    return cushim_current_runner()->grid->cooperative;
}

uint64_t cushim_grid_workspace(void)
{
    struct cushim_launch_command *launch = launch_of(cushim_current_worker());
    return launch->grid.cooperative ? (uintptr_t)launch->workspace : 0;
}

/* The count may wrap round. */
static bool is_enough(const struct cushim_worker *worker, uint32_t arrived)
{
    uint32_t needed = (uint32_t)(worker->command->parts * (worker->grid_barrier.passed + 1));
    return arrived - needed <= INT32_MAX;
}

static void report_arrivals(struct cushim_worker *worker)
{
    struct cushim_launch_command *launch = launch_of(worker);
    struct cushim_arrivals *own = &worker->grid_barrier;
    uint32_t arrived = launch->arrived += own->waiting - own->reported;
    own->reported = own->waiting;
    if (is_enough(worker, arrived) && launch->sleepers)
        cushim_futex_wake_all(&launch->arrived);
}

static bool opens_soon(struct cushim_worker *worker)
{
    const atomic_uint *arrived = &launch_of(worker)->arrived;
    if (is_enough(worker, *arrived) || cushim_grid_needs_pthreads(worker->crew.grid))
        return is_enough(worker, *arrived);
    uint64_t sleeps = worker->grid_barrier.passed - worker->grid_barrier.passed_awake;
    bool is_long = sleeps < SLEEPS_FOR_SHORT_SPINS || sleeps % SLEEPS_PER_LONG_SPIN == 0;
    uint64_t end = cushim_nanoseconds() + (is_long ? LONG_SPIN : SHORT_SPIN);
    while (!is_enough(worker, *arrived) && cushim_nanoseconds() < end)
        cushim_cpu_relax();
    if (is_enough(worker, *arrived))
        worker->grid_barrier.passed_awake = worker->grid_barrier.passed + 1;
    return is_enough(worker, *arrived);
}

/* It keeps its slot while blocks are left that it may have to take. Otherwise the work that the other workers may be
 * waiting for can have it. */
static void sleep_a_while(struct cushim_worker *worker)
{
    struct cushim_launch_command *launch = launch_of(worker);
    bool needs_pthreads = cushim_grid_needs_pthreads(&launch->grid);
    bool keeps_slot = !needs_pthreads && cushim_command_parts_left(worker->command);
    cushim_yield_step_out(worker);
    if (!keeps_slot && worker->state != CUSHIM_WORKER_BLOCKED)
        cushim_yield_slot(worker, CUSHIM_WORKER_BLOCKED);
    launch->sleepers++;
    uint32_t seen = launch->arrived;
    bool is_woken = is_enough(worker, seen) ||
                    cushim_futex_wait(&launch->arrived, seen, keeps_slot ? LOOK_PERIOD_WHILE_STARTING : LOOK_PERIOD);
    launch->sleepers--;
    if (!is_woken && !keeps_slot)
        cushim_yield_slot(worker, CUSHIM_WORKER_BLOCKED);
    cushim_yield_step_in(worker);
}

static void pass(struct cushim_worker *worker)
{
    struct cushim_arrivals *own = &worker->grid_barrier;
    own->waiting = own->reported = 0;
    atomic_store_explicit(&own->passed, own->passed + 1, memory_order_relaxed);
    worker->spinning.switches = false;
    cushim_crew_release(&worker->crew);
    if (worker->state == CUSHIM_WORKER_BLOCKED && !cushim_grid_needs_pthreads(worker->crew.grid))
        cushim_yield_slot(worker, CUSHIM_WORKER_RUNNING);
}

/* All of the worker's resident blocks are waiting. It may return early, to let more start. */
__attribute__((noinline)) static void await_other_workers(struct cushim_runner *runner, struct cushim_worker *worker)
{
    const struct cushim_arrivals *own = &worker->grid_barrier;
    cushim_runner_check_for_stop(runner);
    if (own->waiting < worker->blocks_taken || launch_of(worker)->last_barrier <= own->passed)
        cushim_runner_fail(runner, CUSHIM_FAULT_DEADLOCK, cushim_current_thread->place,
                           "deadlock: the grid cannot synchronise, as one of its blocks has exited");
    if (own->reported < own->waiting)
        report_arrivals(worker);
    cushim_residents_seek_room(worker);
    if (cushim_residents_add(worker, 0))
        return;
    if (!opens_soon(worker))
        sleep_a_while(worker);
    if (is_enough(worker, launch_of(worker)->arrived))
        pass(worker);
}

__attribute__((noreturn)) static void refuse(struct cushim_runner *runner)
{
    runner->thread.index = (struct cushim_xyz){0, 0, 0}; /* simd code leaves that to be understood */
    cushim_runner_fail(runner, CUSHIM_FAULT_TRAP, cushim_current_thread->place,
                       "a grid can synchronise only in a cooperative launch");
}

void cushim_grid_barrier(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    struct cushim_worker *worker = cushim_current_worker();
    struct cushim_crew *crew = &worker->crew;
    struct cushim_arrivals *own = &worker->grid_barrier;
    if (!crew->grid->cooperative)
        refuse(runner);
    own->arrivals++;
    own->waiting++;
    for (uint64_t passed = own->passed; own->passed == passed;) {
        if (cushim_crew_has_ready(crew) || (!cushim_chunk_is_empty(crew->chunk) && cushim_residents_add(worker, 0)))
            cushim_crew_hold(runner);
        else
            await_other_workers(runner, worker);
    }
}
