/* spin.c: what a block does while it polls memory.
 *
 * A GPU has thousands of blocks resident, and a kernel may count on that. So a block that has spun for a while declares
 * itself stalled, and when all have, the pool starts another. A loop that polls may also be doing real work, as a work
 * queue does; its rounds take longer, and they count for far less. */
#include "emu/core/arithmetic.h"
#include "emu/core/fibers.h"
#include "emu/core/pool.h"

#include <sched.h>
#include <time.h>

enum { SPINS_PER_LOOK = 128, SPINS_PER_REMINDER = 256 * SPINS_PER_LOOK, SLOW_ROUND_DISCOUNT = 50, CROWDED = 4 };

#define TIGHT_ROUND 100 /* nanoseconds */
#define NAP (20 * MICROSECOND)
#define NAP_WHILE_STARTING (500 * MICROSECOND)
#define PATIENCE (200 * MICROSECOND)

/* Hundreds of spinning pthreads must leave the CPUs to the few that have work, above all while blocks are starting. */
static void make_way(const struct cushim_command *command, bool is_tight)
{
    uint64_t crowding = cushim_pool_crowding();
    if (!is_tight || crowding < CROWDED) {
        sched_yield();
        return;
    }
    uint64_t nap = crowding * (command->next_part < command->parts ? NAP_WHILE_STARTING : NAP);
    nanosleep(&(struct timespec){.tv_nsec = (long)smaller(nap, SECOND / 2)}, NULL);
}

/* Lanes that queue for a lock spin all the time, but they also finish. */
static bool has_made_progress(struct cushim_runner *runner)
{
    struct cushim_spinning *spinning = &runner->spinning;
    uint32_t exits = runner->engine == CUSHIM_ENGINE_FIBERS ? runner->fibers->exits : 0;
    bool has_progressed = exits != spinning->exits || spinning->count == SPINS_PER_LOOK;
    spinning->exits = exits;
    return has_progressed;
}

static void consider_stalling(struct cushim_runner *runner)
{
    struct cushim_spinning *spinning = &runner->spinning;
    cushim_runner_check_for_stop(runner);
    uint64_t elapsed = cushim_nanoseconds() - spinning->timed_at;
    bool is_tight = elapsed < (uint64_t)SPINS_PER_LOOK * TIGHT_ROUND;
    if (has_made_progress(runner))
        spinning->waited = 0;
    else
        spinning->waited += is_tight ? elapsed : smaller(elapsed, MILLISECOND) / SLOW_ROUND_DISCOUNT;

    bool is_stalled = spinning->waited > PATIENCE;
    enum cushim_runner_state state = is_stalled ? CUSHIM_RUNNER_STALLED : CUSHIM_RUNNER_RUNNING;
    if (runner->state != CUSHIM_RUNNER_BLOCKED && (runner->state != state || spinning->count % SPINS_PER_REMINDER == 0))
        cushim_pool_declare(runner, state);
    if (is_stalled)
        make_way(runner->command, is_tight);
    spinning->timed_at = cushim_nanoseconds();
}

void cushim_spin(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    if (++runner->spinning.count % SPINS_PER_LOOK == 0)
        consider_stalling(runner);
    if (runner->engine != CUSHIM_ENGINE_FIBERS)
        return;
    runner->fibers->warp->spinning |= cushim_lane_bit(cushim_current_thread);
    cushim_fibers_yield(runner);
}
