/* spin.c: what a block does while it polls memory.
 *
 * A GPU has thousands of blocks resident, and a kernel may count on that. So a block that has spun for a while declares
 * itself stalled, and when all have, the pool starts another. A loop that polls may also be doing real work, as a work
 * queue does; its rounds take longer, and they count for far less. The clock only sets the pace: a block that goes on
 * spinning stalls in the end. */
#include "emu/core/exec/crash.h"
#include "emu/core/exec/fibers.h"
#include "emu/core/sched/yield.h"
#include "emu/support/arithmetic.h"

enum { SPINS_PER_LOOK = 128, SPINS_PER_REMINDER = 256 * SPINS_PER_LOOK, CROWDED = 4 };
enum { GREATEST_DISCOUNT = 50, LEAST_DISCOUNT = 8, SLOW_NAP_FACTOR = 3 };

#define TIGHT_ROUND 100 /* nanoseconds */
#define NAP (20 * MICROSECOND)
#define NAP_WHILE_STARTING (500 * MICROSECOND)
#define PATIENCE (200 * MICROSECOND)

/* The CPU time since the last call. Among many pthreads, the time that has passed says little about it. */
static uint64_t time_used(struct cushim_spinning *spinning)
{
    uint64_t before = spinning->cpu_time;
    spinning->cpu_time = cushim_pthread_cpu_time();
    return before ? spinning->cpu_time - before : 0;
}

/* Hundreds of spinning pthreads must leave the CPUs to the few that have work, above all while blocks are starting. */
static void make_way(struct cushim_worker *worker, bool is_tight)
{
    uint64_t crowding = cushim_pool_crowding();
    bool are_starting = cushim_command_parts_left(worker->command);
    if (crowding < CROWDED || !(is_tight || are_starting)) {
        cushim_pthread_yield();
        return;
    }
    uint64_t nap = are_starting ? NAP_WHILE_STARTING : NAP;
    /* Slow rounds may be real work, so between them they keep a share of the CPUs. */
    if (!is_tight)
        nap = SLOW_NAP_FACTOR * time_used(&worker->spinning);
    cushim_pthread_sleep(smaller(crowding * nap, SECOND / 2));
}

/* Lanes that queue for a lock spin all the time, but they also finish. */
static bool has_made_progress(struct cushim_worker *worker)
{
    struct cushim_spinning *spinning = &worker->spinning;
    uint32_t exits = worker->runner.engine == CUSHIM_ENGINE_FIBERS ? worker->runner.fibers->exits : 0;
    bool has_progressed = exits != spinning->exits || spinning->count == SPINS_PER_LOOK;
    spinning->exits = exits;
    return has_progressed;
}

/* The more blocks have stalled, the likelier it is that slow rounds are waits too. */
static uint64_t discounted(uint64_t elapsed)
{
    return smaller(elapsed, MILLISECOND) / larger(GREATEST_DISCOUNT / (1 + cushim_pool_crowding()), LEAST_DISCOUNT);
}

static void consider_stalling(struct cushim_worker *worker)
{
    struct cushim_spinning *spinning = &worker->spinning;
    cushim_runner_check_for_stop(&worker->runner);
    uint64_t elapsed = cushim_nanoseconds() - spinning->timed_at;
    bool is_tight = elapsed < (uint64_t)SPINS_PER_LOOK * TIGHT_ROUND;
    if (has_made_progress(worker))
        spinning->waited = spinning->cpu_time = 0;
    else
        spinning->waited += is_tight ? elapsed : discounted(elapsed);

    bool is_stalled = spinning->waited > PATIENCE;
    enum cushim_worker_state state = is_stalled ? CUSHIM_WORKER_STALLED : CUSHIM_WORKER_RUNNING;
    if (worker->state != CUSHIM_WORKER_BLOCKED && (worker->state != state || spinning->count % SPINS_PER_REMINDER == 0))
        cushim_yield_slot(worker, state);
    if (is_stalled) {
        cushim_yield_turn(worker);
        make_way(worker, is_tight);
    }
    spinning->timed_at = cushim_nanoseconds();
}

void cushim_spin_block(void)
{
    struct cushim_worker *worker = cushim_current_worker();
    if (++worker->spinning.count % SPINS_PER_LOOK == 0)
        consider_stalling(worker);
}

void cushim_spin(void)
{
    cushim_spin_block();
    struct cushim_runner *runner = cushim_current_runner();
    if (runner->engine != CUSHIM_ENGINE_FIBERS)
        return;
    runner->fibers->warp->spinning |= cushim_lane_bit(cushim_current_thread);
    cushim_fibers_yield(runner);
}
