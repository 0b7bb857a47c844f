/* pool.c: counts the slots, and starts, wakes and retires workers. */
#include "emu/core/sched/pool.h"

#include "emu/core/exec/fault.h"
#include "emu/core/memory/protection.h"
#include "emu/core/os/signals.h"
#include "emu/core/report.h"
#include "emu/core/sched/supervisor.h"
#include "emu/core/sched/turn.h"
#include "emu/core/sched/wait.h"
#include "emu/support/arithmetic.h"

/* About what it costs to sleep and be woken. */
#define LINGER_TIME (50 * MICROSECOND)
/* How long a worker beyond the slots is kept. */
#define SPARE_WORKER_LIFE (2 * SECOND)
/* How long a waiting block hopes for threads to come free. */
#define THREAD_SHORTAGE_TIME SECOND

struct sleeper {
    LIST_ENTRY(sleeper) link;
    struct cushim_alarm alarm;
};

struct cushim_runners cushim_busy_runners;

static struct {
    bool has_started, has_threads;
    uint64_t starved_since; /* when nothing came to be running for want of a thread, or 0 */
    uint64_t slots, workers;
    uint64_t running;
    atomic_uint_fast64_t stalled;
    uint64_t coming;               /* threads that linger, or have been woken, and are about to look for work */
    LIST_HEAD(, sleeper) sleepers; /* the latest first, since its caches are the warmest */
} pool;

/* Changes when lingering threads should look for work. */
static _Alignas(64) atomic_uint offers;

static uint64_t free_slots(void)
{
    uint64_t taken = pool.running + pool.stalled;
    if (taken < pool.slots)
        return pool.slots - taken;
    /* If all only spin, they may be waiting for work that a GPU would have had resident. */
    return !pool.running;
}

bool cushim_pool_admits(const struct cushim_command *command)
{
    return cushim_schedule_openings(command) && (command->kind == CUSHIM_COMMAND_CALL || free_slots());
}

static void set_state(struct cushim_runner *runner, enum cushim_runner_state state)
{
    pool.running -= runner->state == CUSHIM_RUNNER_RUNNING;
    pool.running += state == CUSHIM_RUNNER_RUNNING;
    if (runner->state == CUSHIM_RUNNER_STALLED)
        pool.stalled--;
    if (state == CUSHIM_RUNNER_STALLED)
        pool.stalled++;
    atomic_store_explicit(&runner->state, state, memory_order_relaxed);
}

static void leave_turn(struct cushim_runner *runner)
{
    if (runner->uses_turn)
        cushim_turn_leave();
    runner->uses_turn = false;
}

void cushim_pool_execute(struct cushim_command *command, struct cushim_runner *runner)
{
    cushim_schedule_join(command);
    runner->uses_turn = command->needs_variables;
    if (runner->uses_turn)
        cushim_turn_enter();
    runner->command = command;
    runner->peers = pool.slots;
    runner->watch = (struct cushim_watch){.since = 0};
    set_state(runner, command->kind == CUSHIM_COMMAND_CALL ? CUSHIM_RUNNER_BLOCKED : CUSHIM_RUNNER_RUNNING);
    LIST_INSERT_HEAD(&cushim_busy_runners, runner, link);
    cushim_pool_dispatch(false);
    cushim_schedule_unlock();

    /* A host function is the program's own code. */
    bool is_device_work = command->kind != CUSHIM_COMMAND_CALL;
    if (is_device_work)
        cushim_protection_enter();
    command->run(command, runner);
    if (is_device_work)
        cushim_protection_leave();

    cushim_schedule_lock();
    LIST_REMOVE(runner, link);
    set_state(runner, CUSHIM_RUNNER_IDLE);
    leave_turn(runner);
    cushim_schedule_leave(command);
}

void cushim_pool_set_state(struct cushim_runner *runner, enum cushim_runner_state state)
{
    set_state(runner, state);
    cushim_schedule_reopen(runner->command);
    cushim_pool_dispatch(false);
}

bool cushim_pool_linger(const atomic_bool *flag)
{
    if (pool.running + pool.stalled + pool.coming >= pool.slots)
        return false;
    unsigned seen = offers;
    pool.coming++;
    cushim_schedule_unlock();
    uint64_t end = cushim_nanoseconds() + LINGER_TIME;
    while (offers == seen && !*flag && cushim_nanoseconds() < end)
        cushim_cpu_relax();
    cushim_schedule_lock();
    pool.coming--;
    return offers != seen || *flag;
}

struct cushim_command *cushim_pool_find_work(void)
{
    struct cushim_command *call = cushim_schedule_first_call(), *open = cushim_schedule_first_open();
    if (open && !free_slots())
        open = NULL;
    return open && (!call || open->ticket < call->ticket) ? open : call;
}

/* Returns false if the worker is not needed any more. */
static bool sleep_until_woken(void)
{
    struct sleeper self = {.alarm.is_set = false};
    LIST_INSERT_HEAD(&pool.sleepers, &self, link);
    bool is_woken;
    do
        is_woken = cushim_schedule_await(&self.alarm, pool.workers > pool.slots ? SPARE_WORKER_LIFE : 0);
    while (!is_woken && pool.workers <= pool.slots);
    if (is_woken)
        pool.coming--;
    else
        LIST_REMOVE(&self, link);
    return is_woken;
}

/* The last slot is left quiet when all is done, since the host is then running. */
static bool is_worth_lingering(void)
{
    return cushim_schedule_is_busy() || pool.coming + 1 < pool.slots;
}

static void *work(void *unused)
{
    static const atomic_bool never = false;
    struct cushim_runner *runner = cushim_runner_of_thread();
    cushim_schedule_lock();
    pool.coming--;
    for (bool may_linger = false, is_needed = true; is_needed;) {
        struct cushim_command *command = cushim_pool_find_work();
        if (command) {
            cushim_pool_execute(command, runner);
            may_linger = true;
            continue;
        }
        cushim_runner_doubt_signals(runner);
        if (may_linger && is_worth_lingering())
            may_linger = cushim_pool_linger(&never);
        else
            is_needed = sleep_until_woken();
    }
    pool.workers--;
    cushim_schedule_unlock();
    return unused;
}

bool cushim_pool_spawn(void *(*main)(void *), const char *name)
{
    sigset_t callers_mask;
    cushim_signals_block_all_but_faults(&callers_mask);
    pthread_t thread;
    bool is_started = pthread_create(&thread, NULL, main, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
    if (is_started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return is_started;
}

static bool summon_worker(void)
{
    struct sleeper *sleeper = LIST_FIRST(&pool.sleepers);
    if (sleeper) {
        LIST_REMOVE(sleeper, link);
        cushim_schedule_set_alarm(&sleeper->alarm);
    } else if (cushim_pool_spawn(work, "cushim-worker")) {
        pool.workers++;
    } else {
        return false;
    }
    pool.coming++;
    return true;
}

struct demand {
    uint64_t calls, heavy, light;
    bool is_overdue;
};

/* It counts no more commands than there are slots. Each runner that comes dispatches again. */
static struct demand measure_demand(void)
{
    struct demand demand = {0};
    for (struct cushim_command *call = cushim_schedule_first_call(); call && demand.calls < pool.slots;
         call = cushim_schedule_next_call(call))
        demand.calls++;
    struct cushim_command *command = cushim_schedule_first_open();
    for (uint64_t left = free_slots(); command && left; left--, command = cushim_schedule_next_open(command)) {
        *(command->is_heavy ? &demand.heavy : &demand.light) += cushim_schedule_openings(command);
        demand.is_overdue |= command->is_overdue;
    }
    return demand;
}

void cushim_pool_dispatch(bool host_is_coming)
{
    if (!cushim_schedule_is_busy())
        return;
    struct demand demand = measure_demand();
    uint64_t slots = free_slots();
    uint64_t wanted = smaller(demand.heavy, slots);
    if (wanted || demand.calls)
        offers++;
    bool keeps_slot = wanted && host_is_coming && !demand.is_overdue;
    wanted += demand.calls - keeps_slot;
    bool is_served = true;
    while (is_served && pool.coming < wanted)
        is_served = pool.has_threads && summon_worker();
    if (is_served || pool.running || pool.coming)
        pool.starved_since = 0;
    else if (!pool.starved_since)
        pool.starved_since = cushim_nanoseconds();
    cushim_supervisor_alert(keeps_slot || (demand.light && slots));
}

void cushim_pool_declare(struct cushim_runner *runner, enum cushim_runner_state state)
{
    cushim_runner_shield(runner, true);
    cushim_schedule_lock();
    if (state != CUSHIM_RUNNER_RUNNING)
        cushim_command_return_parts(runner->command, &runner->chunk);
    cushim_pool_set_state(runner, state);
    bool is_starved = pool.starved_since && cushim_nanoseconds() - pool.starved_since > THREAD_SHORTAGE_TIME;
    cushim_schedule_unlock();
    if (is_starved)
        cushim_runner_fail(runner, CUSHIM_FAULT_RESOURCES, cushim_current_thread->site,
                           "waiting for work that cannot start, as the system allows no more threads");
    cushim_runner_shield(runner, false);
}

static void dispatch_for_turn(void)
{
    cushim_pool_dispatch(false);
}

static void step_out(struct cushim_runner *runner)
{
    leave_turn(runner);
    dispatch_for_turn();
}

static void step_in(struct cushim_runner *runner)
{
    if (runner->command->device == cushim_turn_device() && !cushim_turn_is_over())
        cushim_turn_enter();
    else
        cushim_turn_await(runner->command->device, dispatch_for_turn);
    runner->uses_turn = true;
}

/* Work that has been found a thread must get its share of the turn, however late that thread wakes. */
static void offer_turn(struct cushim_runner *runner)
{
    if (!cushim_turn_is_over() || (pool.coming && cushim_pool_find_work()))
        return;
    leave_turn(runner);
    step_in(runner);
}

static void take_step(struct cushim_runner *runner, void (*step)(struct cushim_runner *runner))
{
    if (!runner->command->needs_variables)
        return;
    cushim_runner_shield(runner, true);
    cushim_schedule_lock();
    step(runner);
    cushim_schedule_unlock();
    cushim_runner_shield(runner, false);
}

void cushim_pool_step_out(struct cushim_runner *runner)
{
    take_step(runner, step_out);
}

void cushim_pool_step_in(struct cushim_runner *runner)
{
    take_step(runner, step_in);
}

void cushim_pool_offer_turn(struct cushim_runner *runner)
{
    if (cushim_turn_is_wanted())
        take_step(runner, offer_turn);
}

uint64_t cushim_pool_crowding(void)
{
    return pool.stalled / pool.slots;
}

static void disown_threads(void)
{
    pool.has_threads = false;
    cushim_fault_all_forked();
    cushim_wait_forget();
    cushim_schedule_forget();
}

bool cushim_pool_start(void)
{
    if (pool.has_started)
        return pool.has_threads;
    pool.has_started = true;
    pool.slots = cushim_settings()->threads;
    pthread_atfork(cushim_schedule_lock, cushim_schedule_unlock, disown_threads);
    cushim_wait_watch_for_exit();
    pool.has_threads = cushim_supervisor_start() && summon_worker();
    if (!pool.has_threads)
        cushim_report_warning("cannot start a thread, so each launch and copy finishes before it returns");
    return pool.has_threads;
}
