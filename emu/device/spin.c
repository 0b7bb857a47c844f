/* spin.c: what a block does while it polls memory.
 *
 * A GPU has thousands of blocks resident, and a kernel may count on that. So once a block has spun for a while, its
 * worker starts more beside it, and from then on each round of spinning switches to the next. When no more can start,
 * the worker declares itself stalled, so that other commands get a slot.
 *
 * A loop that polls may also be doing real work, as a work queue does; its rounds take longer, and they count for far
 * less. The clock only sets the pace: a block that goes on spinning makes way in the end. */
#include "emu/core/exec/crash.h"
#include "emu/core/exec/fibers.h"
#include "emu/core/sched/residents.h"
#include "emu/core/sched/yield.h"
#include "emu/support/arithmetic.h"

enum { SPINS_PER_LOOK = 128, LOOKS_PER_REMINDER = 256, STARTS_PER_RESIDENT = 3, CROWDED = 4 };
enum { GREATEST_DISCOUNT = 50, LEAST_DISCOUNT = 8, SLOW_NAP_FACTOR = 3 };

#define TIGHT_ROUND 100 /* nanoseconds */
#define NAP (20 * MICROSECOND)
#define NAP_WHILE_STARTING (500 * MICROSECOND)
#define TIME_TO_SWITCH (50 * MICROSECOND)
#define TIME_TO_STALL (200 * MICROSECOND)

/* The CPU time since the last call. Among many pthreads, the time that has passed says little about it. */
static uint64_t time_used(struct cushim_spinning *spinning)
{
    uint64_t before = spinning->cpu_time;
    spinning->cpu_time = cushim_pthread_cpu_time();
    return before ? spinning->cpu_time - before : 0;
}

/* Blocks that need a pthread each may be hundreds. They must leave the CPUs to the few that have work, above all while
 * blocks are starting. */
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

/* The more workers have stalled, the likelier it is that slow rounds are waits too. */
static uint64_t discounted(uint64_t elapsed)
{
    return smaller(elapsed, MILLISECOND) / larger(GREATEST_DISCOUNT / (1 + cushim_pool_crowding()), LEAST_DISCOUNT);
}

/* Returns whether the rounds were tight. */
static bool time_wait(struct cushim_worker *worker)
{
    struct cushim_spinning *spinning = &worker->spinning;
    uint64_t elapsed = cushim_nanoseconds() - spinning->timed_at;
    bool is_tight = elapsed < (uint64_t)SPINS_PER_LOOK * TIGHT_ROUND;
    /* Lanes that queue for a lock spin all the time, but they also finish. */
    if (spinning->exits != worker->crew.exits || !spinning->timed_at)
        spinning->waited = spinning->cpu_time = spinning->starts = 0;
    else
        spinning->waited += is_tight ? elapsed : discounted(elapsed);
    spinning->exits = worker->crew.exits;
    return is_tight;
}

static void consider_switching(struct cushim_worker *worker, bool is_reminder)
{
    struct cushim_spinning *spinning = &worker->spinning;
    /* Blocks that keep coming to their grid's barrier give way there. */
    bool has_arrivals = spinning->arrivals != worker->grid_barrier.arrivals;
    spinning->arrivals = worker->grid_barrier.arrivals;
    if (spinning->waited <= TIME_TO_SWITCH || has_arrivals)
        return;
    if (worker->state == CUSHIM_WORKER_RUNNING || is_reminder)
        cushim_residents_seek_room(worker);
    spinning->switches = true;
    spinning->starts = STARTS_PER_RESIDENT * worker->crew.resident;
}

static void look(struct cushim_worker *worker)
{
    struct cushim_spinning *spinning = &worker->spinning;
    cushim_runner_check_for_stop(cushim_current_runner());
    uint64_t looks = spinning->count / SPINS_PER_LOOK;
    bool is_tight = time_wait(worker), is_reminder = looks % LOOKS_PER_REMINDER == 0;
    consider_switching(worker, is_reminder);

    bool is_stalled = spinning->waited > TIME_TO_STALL && !cushim_residents_have_room(worker);
    enum cushim_worker_state state = is_stalled ? CUSHIM_WORKER_STALLED : CUSHIM_WORKER_RUNNING;
    if (worker->state != CUSHIM_WORKER_BLOCKED && (worker->state != state || is_reminder))
        cushim_yield_slot(worker, state);
    if (is_stalled)
        cushim_yield_turn(worker);
    if (is_stalled && looks % worker->crew.resident == 0)
        make_way(worker, is_tight);
    spinning->timed_at = cushim_nanoseconds();
}

/* On fibers, a round ends when a lane spins for the second time. One that is taking turns may hold a lock. */
static bool ends_round_of_lanes(struct cushim_fibers *fibers)
{
    struct cushim_lane *lane = cushim_current_lane();
    bool ends = lane->round == fibers->round && !fibers->warp->turning;
    fibers->round += ends;
    lane->round = fibers->round;
    return ends;
}

/* Simd code makes one call for a round, or else one for each warp. */
static bool ends_round(struct cushim_runner *runner, bool is_for_warp)
{
    if (runner->engine == CUSHIM_ENGINE_FIBERS)
        return ends_round_of_lanes(runner->fibers);
    if (is_for_warp && ++runner->spins_in_round * CUSHIM_WARP_SIZE < runner->block_threads)
        return false;
    runner->spins_in_round = 0;
    return true;
}

static inline void spin(struct cushim_runner *runner, bool is_for_warp)
{
    struct cushim_worker *worker = (struct cushim_worker *)runner->crew;
    struct cushim_spinning *spinning = &worker->spinning;
    if (++spinning->count % SPINS_PER_LOOK == 0)
        look(worker);
    if (!spinning->switches)
        return;
    /* The lanes may never let a round end. */
    if (!ends_round(runner, is_for_warp) && spinning->count % (SPINS_PER_LOOK * LOOKS_PER_REMINDER))
        return;
    if (spinning->starts)
        spinning->starts = cushim_residents_add(worker, spinning->starts - 1) ? spinning->starts - 1 : 0;
    if (cushim_crew_has_ready(&worker->crew))
        cushim_crew_yield(runner);
}

void cushim_spin_block(void)
{
    spin(cushim_current_runner(), true);
}

void cushim_spin(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    spin(runner, false);
    if (runner->engine != CUSHIM_ENGINE_FIBERS)
        return;
    runner->fibers->warp->spinning |= cushim_lane_bit(cushim_current_thread);
    cushim_fibers_yield(runner);
}
