/* supervisor.c: finds runners for work that the host left unattended, lets waiting work be overtaken, enforces time
 * limits, and interrupts kernels that run on after a fault. It looks often while launches are coming, seldom during
 * long ones, and never when idle. */
#include "emu/core/sched/supervisor.h"

#include "emu/core/exec/fault.h"
#include "emu/core/exec/output.h"
#include "emu/core/os/signals.h"
#include "emu/core/sched/overtime.h"
#include "emu/core/sched/pool.h"
#include "emu/core/sched/wait.h"
#include "emu/support/arithmetic.h"

#define QUICK_PERIOD (50 * MICROSECOND)
#define SLOW_PERIOD (10 * MILLISECOND)
#define OUTPUT_DELAY (50 * MILLISECOND)
/* Lets a block's other threads print their own failed assertions. */
#define FAULT_GRACE (50 * MILLISECOND)
/* After this long on one chunk a runner gives up its slot: it may spin very slowly, or never end. */
#define SILENT_STALL_TIME SECOND
/* After this long a host function, or a block past its grid's barrier, may be waiting for deferred work. */
#define BLOCKED_TIME (100 * MILLISECOND)
#define STANDSTILL_TIME (3 * SECOND)

enum { QUICK_ROUNDS = 4 };

static struct {
    pthread_cond_t wake;
    unsigned quick_rounds; /* still to go */
    bool is_asleep;
    uint64_t still_since, still_chunks;
    bool has_suspected; /* a deadlock, which is said once */
} supervisor = {.wake = PTHREAD_COND_INITIALIZER};

/* Returns whether it has just become heavy. */
static bool pass_over(struct cushim_command *command, uint64_t now)
{
    if (!command->first_passed_over)
        command->first_passed_over = now;
    if (command->first_passed_over == now)
        return false;
    bool was_light = !command->is_heavy;
    command->is_heavy = command->is_overdue = true;
    return was_light;
}

/* Workers that are woken for the first commands go on to the rest. Returns whether one has long waited to start. */
static bool hasten_open_work(uint64_t now)
{
    bool is_any_starved = false;
    struct cushim_command *command = cushim_schedule_first_open();
    for (uint64_t i = 0; command && i <= cushim_settings()->threads;
         i++, command = cushim_schedule_next_open(command)) {
        pass_over(command, now);
        is_any_starved |= !command->is_started && now - command->first_passed_over > SILENT_STALL_TIME;
    }
    return is_any_starved;
}

static void watch_time(struct cushim_runner *runner, uint64_t now)
{
    struct cushim_command *command = runner->command;
    uint64_t timeout = cushim_settings()->timeout_nanoseconds, warning = cushim_settings()->warning_nanoseconds;
    if (!command->first_seen_running)
        command->first_seen_running = now;
    if (timeout && now - command->first_seen_running > timeout)
        cushim_runner_time_out(runner);
    else if (warning && now - command->first_seen_running > warning)
        cushim_overtime_watch(runner);
}

static void watch_kernel(struct cushim_runner *runner, uint64_t now, bool is_work_starved)
{
    uint64_t silence = now - runner->watch.since;
    if (runner->watch.had_faulted) {
        if (silence > FAULT_GRACE)
            cushim_signals_interrupt(runner->pthread);
        return;
    }
    watch_time(runner, now);
    bool may_wait = runner->command->kernel->flags & CUSHIM_KERNEL_POLLS;
    if ((may_wait || is_work_starved) && runner->state == CUSHIM_RUNNER_RUNNING && silence > SILENT_STALL_TIME)
        cushim_pool_set_state(runner, CUSHIM_RUNNER_STALLED);
}

/* Returns whether it seems to be waiting. */
static bool watch_runner(struct cushim_runner *runner, uint64_t now, bool is_work_starved)
{
    struct cushim_command *command = runner->command;
    struct cushim_watch *watch = &runner->watch;
    uint64_t chunks = atomic_load_explicit(&runner->chunks, memory_order_relaxed);
    bool has_faulted = cushim_fault_raised(command->device);
    if (!watch->since || watch->chunks != chunks || watch->had_faulted != has_faulted)
        *watch = (struct cushim_watch){now, chunks, has_faulted};
    if (command->kind == CUSHIM_COMMAND_PARTS && pass_over(command, now))
        cushim_schedule_reopen(command);
    if (command->kernel)
        watch_kernel(runner, now, is_work_starved);
    return runner->state == CUSHIM_RUNNER_STALLED ||
           (runner->state == CUSHIM_RUNNER_BLOCKED && now - watch->since > BLOCKED_TIME);
}

/* The host waits, and every block that runs only spins. Another thread or process may yet write what they wait for, so
 * this is no fault. */
static void watch_for_standstill(uint64_t now)
{
    uint64_t chunks = 0;
    bool is_still = cushim_wait_has_waiters() && !cushim_settings()->timeout_nanoseconds;
    struct cushim_runner *runner, *spinner = NULL;
    LIST_FOREACH (runner, &cushim_busy_runners, link) {
        chunks += runner->watch.chunks;
        is_still &= runner->command->kernel && runner->state != CUSHIM_RUNNER_RUNNING;
        if (runner->state == CUSHIM_RUNNER_STALLED)
            spinner = runner;
    }
    if (!is_still || !spinner || chunks != supervisor.still_chunks) {
        supervisor.still_since = now;
        supervisor.still_chunks = chunks;
    } else if (now - supervisor.still_since > STANDSTILL_TIME && !supervisor.has_suspected) {
        supervisor.has_suspected = spinner->is_suspect = true;
    }
}

static void look(void)
{
    uint64_t now = cushim_nanoseconds();
    bool is_work_starved = hasten_open_work(now), is_any_waiting = false;
    struct cushim_runner *runner;
    LIST_FOREACH (runner, &cushim_busy_runners, link)
        is_any_waiting |= watch_runner(runner, now, is_work_starved);
    if (is_any_waiting)
        cushim_schedule_release_deferred();
    watch_for_standstill(now);
    cushim_schedule_settle();
    cushim_pool_dispatch(false);
    cushim_overtime_report();
}

/* A GPU's driver writes out a finished kernel's text by itself, unless the program exits first. */
static void sleep_until_alerted(void)
{
    supervisor.is_asleep = true;
    cushim_schedule_sleep(&supervisor.wake, OUTPUT_DELAY);
    if (!supervisor.is_asleep)
        return;
    cushim_schedule_unlock();
    for (int device = 0; device < cushim_gpu_count(); device++)
        cushim_output_flush(device);
    cushim_schedule_lock();
    while (supervisor.is_asleep)
        cushim_schedule_sleep(&supervisor.wake, 0);
}

static void *supervise(void *unused)
{
    cushim_schedule_lock();
    for (;;) {
        if (supervisor.quick_rounds || cushim_schedule_is_busy())
            cushim_schedule_sleep(&supervisor.wake, supervisor.quick_rounds ? QUICK_PERIOD : SLOW_PERIOD);
        else
            sleep_until_alerted();
        look();
        if (supervisor.quick_rounds)
            supervisor.quick_rounds--;
    }
    return unused;
}

bool cushim_supervisor_start(void)
{
    return cushim_pool_spawn(supervise, "cushim-watch");
}

void cushim_supervisor_alert(bool is_unattended)
{
    if (supervisor.is_asleep || (is_unattended && !supervisor.quick_rounds))
        pthread_cond_signal(&supervisor.wake);
    if (supervisor.is_asleep || is_unattended)
        supervisor.quick_rounds = QUICK_ROUNDS;
    supervisor.is_asleep = false;
}
