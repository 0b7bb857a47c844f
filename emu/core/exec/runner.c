/* runner.c: enters kernels, and gets out of them again when they fail.
 *
 * Kernels never run on the pthread's own stack. So leaving one from any depth, even from a signal handler, is just a
 * switch back to that stack; whatever was suspended on the others is then forgotten. */
#include "emu/core/exec/runner.h"

#include "emu/core/exec/fault.h"
#include "emu/core/exec/fibers.h"
#include "emu/core/memory/kernel_heap.h"
#include "emu/core/memory/reach.h"
#include "emu/core/os/signals.h"
#include "emu/core/report.h"
#include "emu/core/sched/launch.h"
#include "emu/support/arithmetic.h"

#include <execinfo.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAIN_STACK_BYTES (CUSHIM_BLOCK_STACK_BYTES + 8 * MIB)
#define NULL_BYTES (64 * KIB)
#define SIGNAL_DOUBT_PERIOD (50 * MICROSECOND)

enum { TEXT_BYTES = 512, SIGNAL_DOUBTS_ALWAYS_HEEDED = 1000 };

__thread struct cushim_thread *cushim_current_thread;

static __thread struct cushim_runner own_runner;
static pthread_key_t clean_up_key;

static void clean_up(void *data)
{
    struct cushim_runner *runner = data;
    cushim_fibers_destroy(runner->fibers);
    if (runner->main.bottom)
        cushim_context_destroy(&runner->main);
    cushim_window_unmap(&runner->window);
    cushim_signals_remove_stack(runner->signal_stack);
    *runner = (struct cushim_runner){.context = NULL};
}

static void create_key(void)
{
    pthread_key_create(&clean_up_key, clean_up);
}

struct cushim_runner *cushim_runner_of_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct cushim_runner *runner = &own_runner;
    if (runner->context)
        return runner;
    runner->context = &runner->home;
    runner->thread.block = &runner->block;
    runner->pthread = pthread_self();
    pthread_once(&once, create_key);
    pthread_setspecific(clean_up_key, runner);
    return runner;
}

struct cushim_runner *cushim_runner_in_kernel(void)
{
    return cushim_current_thread ? cushim_current_runner() : NULL;
}

void cushim_runner_doubt_signals(struct cushim_runner *runner)
{
    /* Checking takes longer than a small launch does, so in a long, quick run of them it is done only now and then. */
    uint64_t now = cushim_nanoseconds();
    if (++runner->signal_doubts > SIGNAL_DOUBTS_ALWAYS_HEEDED && now - runner->last_signal_doubt < SIGNAL_DOUBT_PERIOD)
        return;
    runner->last_signal_doubt = now;
    runner->has_checked_signals = false;
}

static void serve_launches(void *data)
{
    struct cushim_runner *runner = data;
    for (;;) {
        cushim_runner_shield(runner, false);
        cushim_launch_run_blocks(runner);
        cushim_runner_shield(runner, true);
        cushim_runner_switch(runner, &runner->home, 0);
    }
}

static bool equip(struct cushim_runner *runner)
{
    if (!runner->window.guard) {
        if (!cushim_window_map(&runner->window))
            return false;
        runner->signal_stack = cushim_signals_add_stack();
    }
    return runner->main.bottom || cushim_context_create(&runner->main, MAIN_STACK_BYTES, serve_launches, runner);
}

/* `thread` is null when no one thread is to blame. */
static void explain(const struct cushim_runner *runner, const struct cushim_thread *thread, const char *site,
                    const char *what)
{
    char name[TEXT_BYTES];
    char who[64] = "";
    if (thread)
        snprintf(who, sizeof who, ", thread [%u,%u,%u]", thread->index.x, thread->index.y, thread->index.z);
    const struct cushim_xyz *block = &runner->block.index;
    cushim_report_error(site, "%s, in kernel %s, block [%u,%u,%u]%s", what,
                        cushim_report_name(runner->launch->grid.kernel->name, name, sizeof name), block->x, block->y,
                        block->z, who);
}

static void describe_access(const struct cushim_runner *runner, char *text, size_t text_bytes)
{
    const struct cushim_crash *crash = &runner->crash;
    const struct cushim_grid *grid = &runner->launch->grid;
    uintptr_t address = (uintptr_t)crash->address;
    if (crash->fault == CUSHIM_FAULT_MISALIGNED)
        snprintf(text, text_bytes, "misaligned access to address 0x%" PRIxPTR, address);
    else if (cushim_window_is_overrun(&runner->window, crash->address))
        snprintf(text, text_bytes, "illegal access past the block's %u static and %u dynamic bytes of shared memory",
                 grid->kernel->static_shared_bytes, grid->dynamic_shared_bytes);
    else if (address < NULL_BYTES)
        snprintf(text, text_bytes, "illegal access to address 0x%" PRIxPTR, address);
    else
        snprintf(text, text_bytes, "illegal access to address 0x%" PRIxPTR ", which %s", address,
                 cushim_reach_explain(crash->address));
}

static void describe_crash(const struct cushim_runner *runner, char *text, size_t text_bytes)
{
    const struct cushim_crash *crash = &runner->crash;
    if (crash->fault == CUSHIM_FAULT_TIMEOUT)
        snprintf(text, text_bytes, "CUSHIM_TIMEOUT (%g s) ran out",
                 (double)cushim_settings()->timeout_nanoseconds / SECOND);
    else if (crash->fault == CUSHIM_FAULT_STACK_OVERFLOW)
        snprintf(text, text_bytes, "stack overflow; cudaLimitStackSize is %zu bytes",
                 cushim_gpu_limit(runner->launch->command.device, CUSHIM_LIMIT_STACK_BYTES));
    else if (crash->fault == CUSHIM_FAULT_INSTRUCTION)
        snprintf(text, text_bytes, "illegal instruction or arithmetic");
    else if (crash->has_address)
        describe_access(runner, text, text_bytes);
    else
        snprintf(text, text_bytes, "illegal access to a wild or misaligned address");
}

static void explain_crash(const struct cushim_runner *runner, const struct cushim_thread *thread)
{
    const struct cushim_crash *crash = &runner->crash;
    char what[TEXT_BYTES];
    describe_crash(runner, what, sizeof what);
    /* A kernel that overstays and notices it has just noted where it waits. */
    const char *noted = crash->fault == CUSHIM_FAULT_TIMEOUT ? thread->site : NULL;
    char *line =
        noted && !crash->instruction ? NULL : cushim_report_code_site(runner->trail.instructions, runner->trail.count);
    const char *site = line ? line : noted;
    if (!site && crash->instruction) {
        char where[TEXT_BYTES / 2];
        snprintf(what + strlen(what), sizeof what - strlen(what), " at %s",
                 cushim_report_code_address(crash->instruction, where, sizeof where));
    }
    explain(runner, runner->engine == CUSHIM_ENGINE_SIMD ? NULL : thread, site, what);
    free(line);
}

static void recover(struct cushim_runner *runner, const struct cushim_thread *last_thread)
{
    if (runner->crash.fault && cushim_fault_raise(runner->launch->command.device, runner->crash.fault))
        explain_crash(runner, last_thread);
    cushim_kernel_heap_unlock();
    runner->crash.fault = CUSHIM_FAULT_NONE;
    runner->is_abandoned = false;
    cushim_context_restart(&runner->main);
    cushim_fibers_destroy(runner->fibers);
    runner->fibers = NULL;
}

void cushim_runner_run_launch(struct cushim_runner *runner, struct cushim_launch_command *launch)
{
    if (!equip(runner)) {
        if (cushim_fault_raise(launch->command.device, CUSHIM_FAULT_RESOURCES))
            cushim_report_error(NULL, "out of memory for a kernel's stack");
        return;
    }
    if (!runner->has_checked_signals)
        cushim_signals_claim();
    runner->has_checked_signals = true;
    runner->launch = launch;
    runner->thread.site = NULL;
    runner->thread.stack_bytes = 0;
    runner->recent_reaches[false].count = runner->recent_reaches[true].count = 0;
    atomic_store_explicit(&runner->has_timed_out, false, memory_order_relaxed);
    struct cushim_float_modes hosts_modes;
    cushim_cpu_set_float_modes(launch->grid.kernel->flags & CUSHIM_KERNEL_FLUSHES, &hosts_modes);
    cushim_runner_shield(runner, true);
    cushim_current_thread = &runner->thread;

    cushim_runner_switch(runner, &runner->main, 0);

    const struct cushim_thread *last_thread = cushim_current_thread;
    cushim_current_thread = NULL;
    cushim_cpu_restore_float_modes(&hosts_modes);
    if (runner->is_abandoned)
        recover(runner, last_thread);
}

void cushim_runner_abandon(struct cushim_runner *runner)
{
    cushim_runner_shield(runner, true);
    runner->is_abandoned = true;
    cushim_runner_switch(runner, &runner->home, 0);
    abort();
}

void cushim_runner_fail(struct cushim_runner *runner, enum cushim_fault fault, const char *site, const char *format,
                        ...)
{
    cushim_runner_shield(runner, true);
    if (cushim_fault_raise(runner->launch->command.device, fault)) {
        char what[TEXT_BYTES];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(what, sizeof what, format, arguments);
        va_end(arguments);
        explain(runner,
                runner->engine == CUSHIM_ENGINE_SIMD && fault == CUSHIM_FAULT_DEADLOCK ? NULL : cushim_current_thread,
                site, what);
    }
    cushim_runner_abandon(runner);
}

static bool should_stop(const struct cushim_runner *runner)
{
    return runner->has_timed_out || cushim_fault_raised(runner->launch->command.device);
}

bool cushim_runner_may_be_interrupted(const struct cushim_runner *runner)
{
    /* The request may have been meant for an earlier launch. */
    return !runner->is_shielded && should_stop(runner);
}

static void follow_trail(struct cushim_trail *trail, const void *instruction)
{
    enum { MOST = sizeof trail->instructions / sizeof *trail->instructions };
    trail->instructions[0] = instruction;
    trail->count = instruction != NULL;
    void *frames[MOST];
    int depth = backtrace(frames, MOST), first = 0;
    while (instruction && first < depth && (uintptr_t)frames[first++] - (uintptr_t)instruction > 1)
        continue;
    /* A frame holds the address that follows its call. */
    for (int i = first; i < depth; i++)
        trail->instructions[trail->count++] = (const char *)frames[i] - 1;
}

void cushim_runner_crash(struct cushim_runner *runner, const struct cushim_crash *crash)
{
    /* Following the trail crashes in its turn if the stack is wrecked. */
    if (runner->crash.fault)
        cushim_runner_abandon(runner);
    cushim_runner_shield(runner, true);
    runner->crash = *crash;
    if (!crash->fault && runner->has_timed_out)
        runner->crash.fault = CUSHIM_FAULT_TIMEOUT;
    else if (crash->has_address && cushim_context_is_overflow(runner->context, crash->address))
        runner->crash.fault = CUSHIM_FAULT_STACK_OVERFLOW;
    if (runner->crash.fault)
        follow_trail(&runner->trail, crash->instruction);
    cushim_runner_abandon(runner);
}

void cushim_runner_time_out(struct cushim_runner *runner)
{
    /* One that spins or waits notices the flag by itself, and then knows its line. */
    if (atomic_exchange(&runner->has_timed_out, true))
        cushim_signals_interrupt(runner->pthread);
}

static void warn_of_deadlock(struct cushim_runner *runner)
{
    char name[TEXT_BYTES];
    bool was_shielded = runner->is_shielded;
    cushim_runner_shield(runner, true);
    cushim_report_warning_at(cushim_current_thread->site,
                             "possible deadlock: kernel %s keeps spinning here while the host waits and nothing else "
                             "runs; CUSHIM_TIMEOUT would stop it",
                             cushim_report_name(runner->launch->grid.kernel->name, name, sizeof name));
    cushim_runner_shield(runner, was_shielded);
}

void cushim_runner_check_for_stop(struct cushim_runner *runner)
{
    if (runner->is_suspect && atomic_exchange(&runner->is_suspect, false))
        warn_of_deadlock(runner);
    if (should_stop(runner))
        cushim_runner_crash(runner, &(struct cushim_crash){.fault = CUSHIM_FAULT_NONE});
}
