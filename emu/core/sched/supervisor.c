/* supervisor.c: finds workers for work that the host left unattended, lets waiting work be overtaken, enforces time
 * limits, and interrupts kernels that run on after a fault. */
#include "emu/core/sched/supervisor.h"

#include "emu/core/module/late.h"
#include "emu/core/os/host.h"
#include "emu/core/os/image.h"
#include "emu/core/os/signals.h"
#include "emu/core/sched/alert.h"
#include "emu/core/sched/pool.h"
#include "emu/core/sched/wait.h"
#include "emu/support/arithmetic.h"

#include <stdio.h>
#include <string.h>

/* Lets a block's other threads print their own failed assertions. */
#define FAULT_GRACE (50 * MILLISECOND)
/* After this long on one chunk a worker gives up its slot: it may spin very slowly, or never end. */
#define SILENT_STALL_TIME SECOND
/* After this long a host function, or a block past its grid's barrier, may be waiting for deferred work. */
#define BLOCKED_TIME (100 * MILLISECOND)
#define STANDSTILL_TIME (3 * SECOND)

/* Overtime: says, once for each launch, where a kernel is that has run for longer than CUSHIM_WARN_AFTER.
 *
 * The kernel may never yield, so its pthread is interrupted a few times, as by a profiler. If no sample falls in the
 * user's code, the kernel is spinning or waiting in the core, and has noted where. */

enum { MOST_LOOKS = 100, TEXT_BYTES = 512 };

/* One launch is looked into at a time. */
static struct {
    const struct cushim_worker *worker;
    uint64_t ticket;
    unsigned looks;
    bool was_shown, is_ready;
    const void *code; /* of the kernel */
    const void *instructions[CUSHIM_SAMPLES];
    size_t count;
    char name[TEXT_BYTES], file[TEXT_BYTES];
    uint32_t line;
} overtime;

/* A sample in the C library may have a line too, which is not the user's. */
static void keep_samples_beside(const void *code)
{
    struct cushim_image_place own, sampled;
    size_t kept = 0;
    bool is_located = cushim_image_locate(code, &own);
    for (size_t i = 0; is_located && i < overtime.count; i++)
        if (cushim_image_locate(overtime.instructions[i], &sampled) && strcmp(sampled.file, own.file) == 0)
            overtime.instructions[kept++] = overtime.instructions[i];
    overtime.count = kept;
}

/* Each look shows it every worker of such a kernel. */
static void watch_overtime(struct cushim_worker *worker)
{
    struct cushim_command *command = worker->command;
    struct cushim_stop *stop = &worker->crew.stop;
    if (command->is_reported)
        return;
    if (!overtime.worker) {
        overtime.ticket = command->ticket;
        overtime.looks = 0;
        stop->sample_count = 0;
        stop->sampled_place = NULL;
        overtime.worker = worker;
    }
    if (worker != overtime.worker || command->ticket != overtime.ticket)
        return;
    overtime.was_shown = true;
    /* A debugger would stop at the signal, and its user has spent the time on purpose. */
    if (!overtime.looks && cushim_host_is_debugged()) {
        command->is_reported = true;
    } else if (stop->sample_count < CUSHIM_SAMPLES && overtime.looks++ < MOST_LOOKS) {
        cushim_signals_interrupt(worker->pthread);
    } else {
        command->is_reported = overtime.is_ready = true;
        overtime.count = stop->sample_count;
        memcpy(overtime.instructions, stop->samples, overtime.count * sizeof *stop->samples);
        overtime.code = (const void *)(uintptr_t)command->kernel->run_thread;
        cushim_report_name(command->kernel->name, overtime.name, sizeof overtime.name);
        const struct cushim_place *noted = stop->sampled_place;
        snprintf(overtime.file, sizeof overtime.file, "%s", noted ? noted->file : "cushim");
        overtime.line = noted ? noted->line : 0;
    }
}

/* Ends each look. It may let go of the lock. */
static void report_overtime(void)
{
    if (!overtime.was_shown || overtime.is_ready)
        overtime.worker = NULL;
    overtime.was_shown = false;
    if (!overtime.is_ready)
        return;
    overtime.is_ready = false;
    cushim_schedule_unlock();
    keep_samples_beside(overtime.code);
    struct cushim_place sampled = cushim_report_code_place(overtime.instructions, overtime.count);
    cushim_report_warning_at(sampled.line ? &sampled : &(struct cushim_place){overtime.file, .line = overtime.line},
                             "kernel %s is still running after %g s; CUSHIM_TIMEOUT would stop it", overtime.name,
                             (double)cushim_settings()->warning_nanoseconds / SECOND);
    cushim_schedule_lock();
}

/* Looking in */

static struct {
    uint64_t still_since, still_chunks;
    uint64_t last_look, time_of_lowerings;
    bool has_suspected; /* a deadlock, which is said once */
} supervisor;

/* Returns whether it has just become heavy. */
static bool pass_over(struct cushim_command *command, uint64_t now)
{
    if (!command->first_passed_over)
        command->first_passed_over = now;
    if (command->first_passed_over == now)
        return false;
    bool was_light = !command->is_heavy;
    command->is_heavy = true;
    command->is_overdue = true;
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

static void time_out(struct cushim_worker *worker)
{
    /* One that spins or waits notices the flag by itself, and then knows its line. */
    if (atomic_exchange(&worker->crew.stop.has_timed_out, true))
        cushim_signals_interrupt(worker->pthread);
}

static void watch_time(struct cushim_worker *worker, uint64_t now)
{
    struct cushim_command *command = worker->command;
    uint64_t timeout = cushim_settings()->timeout_nanoseconds, warning = cushim_settings()->warning_nanoseconds;
    if (!command->first_seen_running)
        command->first_seen_running = now;
    if (timeout && now - command->first_seen_running > timeout)
        time_out(worker);
    else if (warning && now - command->first_seen_running > warning)
        watch_overtime(worker);
}

static void watch_kernel(struct cushim_worker *worker, uint64_t now, bool is_work_starved)
{
    uint64_t silence = now - worker->watch.since;
    if (worker->watch.had_faulted) {
        if (silence > FAULT_GRACE)
            cushim_signals_interrupt(worker->pthread);
        return;
    }
    watch_time(worker, now - supervisor.time_of_lowerings);
    bool may_wait = worker->command->kernel->flags & CUSHIM_KERNEL_POLLS;
    if ((may_wait || is_work_starved) && worker->state == CUSHIM_WORKER_RUNNING && silence > SILENT_STALL_TIME)
        cushim_pool_set_state(worker, CUSHIM_WORKER_STALLED);
}

/* Returns whether it seems to be waiting. */
static bool watch_worker(struct cushim_worker *worker, uint64_t now, bool is_work_starved)
{
    struct cushim_command *command = worker->command;
    struct cushim_watch *watch = &worker->watch;
    uint64_t chunks = atomic_load_explicit(&worker->chunks, memory_order_relaxed);
    bool has_faulted = cushim_fault_raised(command->device);
    if (!watch->since || watch->chunks != chunks || watch->had_faulted != has_faulted)
        *watch = (struct cushim_watch){now, chunks, has_faulted};
    if (command->kind == CUSHIM_COMMAND_PARTS && pass_over(command, now))
        cushim_schedule_reopen(command);
    if (command->kernel)
        watch_kernel(worker, now, is_work_starved);
    return worker->state == CUSHIM_WORKER_STALLED ||
           (worker->state == CUSHIM_WORKER_BLOCKED && now - watch->since > BLOCKED_TIME);
}

/* The host waits, and every block that runs only spins. Another thread or process may yet write what they wait for, so
 * this is no fault. */
static void watch_for_standstill(uint64_t now)
{
    uint64_t chunks = 0;
    bool is_still = cushim_wait_has_waiters() && !cushim_settings()->timeout_nanoseconds && !cushim_lowerings_under_way;
    struct cushim_worker *worker, *spinner = NULL;
    LIST_FOREACH (worker, &cushim_busy_workers, link) {
        chunks += worker->watch.chunks + worker->grid_barrier.passed;
        is_still &= worker->command->kernel && worker->state != CUSHIM_WORKER_RUNNING;
        if (worker->state == CUSHIM_WORKER_STALLED)
            spinner = worker;
    }
    if (!is_still || !spinner || chunks != supervisor.still_chunks) {
        supervisor.still_since = now;
        supervisor.still_chunks = chunks;
    } else if (now - supervisor.still_since > STANDSTILL_TIME && !supervisor.has_suspected) {
        supervisor.has_suspected = spinner->crew.stop.is_suspect = true;
    }
}

static void look(void)
{
    uint64_t now = cushim_nanoseconds();
    if (cushim_lowerings_under_way && supervisor.last_look)
        supervisor.time_of_lowerings += now - supervisor.last_look;
    supervisor.last_look = now;
    bool is_work_starved = hasten_open_work(now), is_any_waiting = false;
    struct cushim_worker *worker;
    LIST_FOREACH (worker, &cushim_busy_workers, link)
        is_any_waiting |= watch_worker(worker, now, is_work_starved);
    if (is_any_waiting)
        cushim_schedule_release_deferred();
    watch_for_standstill(now);
    cushim_schedule_advance();
    cushim_pool_dispatch(false);
    report_overtime();
}

static void *supervise(void *unused)
{
    cushim_schedule_lock();
    for (;;) {
        cushim_alert_await(cushim_schedule_is_busy());
        look();
    }
    return unused;
}

bool cushim_supervisor_start(void)
{
    return cushim_pthread_spawn(supervise, "cushim-watch");
}
