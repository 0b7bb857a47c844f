/* pool.c: counts the slots, and starts, wakes and retires workers.
 *
 * With two slots, and a grid whose blocks spin until another stream's kernel sets a flag:
 *
 *                          running   stalled   free slots
 *     A and B start        A B                 0
 *     A stalls             B         A         0            a stalled worker still uses a CPU
 *     B stalls                       A B       1            nothing runs, so C is woken or started
 *     C runs that kernel   C         A B       0
 */
#include "emu/core/sched/pool.h"

#include "emu/core/memory/protection.h"
#include "emu/core/sched/alert.h"
#include "emu/core/sched/turn.h"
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

struct cushim_workers cushim_busy_workers;

static struct {
    bool has_threads;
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

static void set_state(struct cushim_worker *worker, enum cushim_worker_state state)
{
    pool.running -= worker->state == CUSHIM_WORKER_RUNNING;
    pool.running += state == CUSHIM_WORKER_RUNNING;
    if (worker->state == CUSHIM_WORKER_STALLED)
        pool.stalled--;
    if (state == CUSHIM_WORKER_STALLED)
        pool.stalled++;
    atomic_store_explicit(&worker->state, state, memory_order_relaxed);
}

void cushim_pool_leave_turn(struct cushim_worker *worker)
{
    if (worker->uses_turn)
        cushim_turn_leave();
    worker->uses_turn = false;
}

void cushim_pool_execute(struct cushim_command *command, struct cushim_worker *worker)
{
    cushim_schedule_join(command);
    worker->uses_turn = command->needs_variables;
    if (worker->uses_turn)
        cushim_turn_enter();
    worker->command = command;
    worker->watch = (struct cushim_watch){.since = 0};
    set_state(worker, command->kind == CUSHIM_COMMAND_CALL ? CUSHIM_WORKER_BLOCKED : CUSHIM_WORKER_RUNNING);
    LIST_INSERT_HEAD(&cushim_busy_workers, worker, link);
    cushim_pool_dispatch(false);
    cushim_schedule_unlock();

    /* A host function is the program's own code. */
    bool is_device_work = command->kind != CUSHIM_COMMAND_CALL;
    if (is_device_work)
        cushim_protection_enter();
    command->run(command, worker);
    if (is_device_work)
        cushim_protection_leave();

    cushim_schedule_lock();
    LIST_REMOVE(worker, link);
    set_state(worker, CUSHIM_WORKER_IDLE);
    cushim_pool_leave_turn(worker);
    cushim_schedule_leave(command);
}

void cushim_pool_set_state(struct cushim_worker *worker, enum cushim_worker_state state)
{
    set_state(worker, state);
    cushim_schedule_reopen(worker->command);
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
    struct cushim_worker *worker = cushim_worker_of_thread();
    cushim_schedule_lock();
    pool.coming--;
    for (bool may_linger = false, is_needed = true; is_needed;) {
        struct cushim_command *command = cushim_pool_find_work();
        if (command) {
            cushim_pool_execute(command, worker);
            may_linger = true;
            continue;
        }
        cushim_worker_doubt_signals(worker);
        if (may_linger && is_worth_lingering())
            may_linger = cushim_pool_linger(&never);
        else
            is_needed = sleep_until_woken();
    }
    pool.workers--;
    cushim_schedule_unlock();
    return unused;
}

static bool summon_worker(void)
{
    struct sleeper *sleeper = LIST_FIRST(&pool.sleepers);
    if (sleeper) {
        LIST_REMOVE(sleeper, link);
        cushim_schedule_set_alarm(&sleeper->alarm);
    } else if (cushim_pthread_spawn(work, "cushim-worker")) {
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

/* It counts no more commands than there are slots. Each worker that comes dispatches again. */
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
    cushim_alert_raise(keeps_slot || (demand.light && slots));
}

bool cushim_pool_is_starved(void)
{
    return pool.starved_since && cushim_nanoseconds() - pool.starved_since > THREAD_SHORTAGE_TIME;
}

bool cushim_pool_has_work_for_comers(void)
{
    return pool.coming && cushim_pool_find_work();
}

uint64_t cushim_pool_crowding(void)
{
    return pool.stalled / pool.slots;
}

void cushim_pool_start(bool has_supervisor)
{
    pool.slots = cushim_settings()->threads;
    pool.has_threads = has_supervisor && summon_worker();
}

bool cushim_pool_has_threads(void)
{
    return pool.has_threads;
}

void cushim_pool_forget(void)
{
    pool.has_threads = false;
}
