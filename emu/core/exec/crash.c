/* crash.c: stops a kernel that has gone wrong or run out of time, and finds words and a line for it. */
#include "emu/core/exec/crash.h"

#include "emu/core/memory/reach.h"
#include "emu/support/arithmetic.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NULL_BYTES (64 * KIB)

enum { TEXT_BYTES = 512 };

static void describe_access(const struct cushim_runner *runner, char *text, size_t text_bytes)
{
    const struct cushim_crash *crash = &runner->crew->stop.crash;
    const struct cushim_grid *grid = runner->grid;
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
    const struct cushim_crash *crash = &runner->crew->stop.crash;
    if (crash->fault == CUSHIM_FAULT_TIMEOUT)
        snprintf(text, text_bytes, "CUSHIM_TIMEOUT (%g s) ran out",
                 (double)cushim_settings()->timeout_nanoseconds / SECOND);
    else if (crash->fault == CUSHIM_FAULT_STACK_OVERFLOW)
        snprintf(text, text_bytes, "stack overflow; cudaLimitStackSize is %zu bytes",
                 cushim_gpu_limit(runner->device, CUSHIM_LIMIT_STACK_BYTES));
    else if (crash->fault == CUSHIM_FAULT_INSTRUCTION)
        snprintf(text, text_bytes, "illegal instruction or arithmetic");
    else if (crash->has_address)
        describe_access(runner, text, text_bytes);
    else
        snprintf(text, text_bytes, "illegal access to a wild or misaligned address");
}

void cushim_crash_explain(const struct cushim_runner *runner, const struct cushim_thread *thread)
{
    const struct cushim_crash *crash = &runner->crew->stop.crash;
    char what[TEXT_BYTES];
    describe_crash(runner, what, sizeof what);
    /* A kernel that overstays and notices it has just noted where it waits. */
    const struct cushim_place *noted = crash->fault == CUSHIM_FAULT_TIMEOUT ? thread->place : NULL;
    struct cushim_place stopped = {0};
    if (!noted || crash->instruction)
        stopped = cushim_report_code_place(runner->crew->stop.trail.instructions, runner->crew->stop.trail.count);
    const struct cushim_place *place = stopped.line ? &stopped : noted;
    if (!place && crash->instruction) {
        char where[TEXT_BYTES / 2];
        snprintf(what + strlen(what), sizeof what - strlen(what), " at %s",
                 cushim_report_code_address(crash->instruction, where, sizeof where));
    }
    cushim_runner_explain(runner, runner->engine == CUSHIM_ENGINE_SIMD ? NULL : thread, place, what);
}

static bool should_stop(const struct cushim_runner *runner)
{
    return runner->crew->stop.has_timed_out || cushim_fault_raised(runner->device);
}

void cushim_runner_crash(struct cushim_runner *runner, const struct cushim_crash *crash)
{
    /* Following the trail crashes in its turn if the stack is wrecked. */
    if (runner->crew->stop.crash.fault)
        cushim_runner_abandon(runner);
    cushim_runner_shield(runner, true);
    runner->crew->stop.crash = *crash;
    if (!crash->fault && runner->crew->stop.has_timed_out)
        runner->crew->stop.crash.fault = CUSHIM_FAULT_TIMEOUT;
    else if (crash->has_address && cushim_context_is_overflow(runner->context, crash->address))
        runner->crew->stop.crash.fault = CUSHIM_FAULT_STACK_OVERFLOW;
    if (runner->crew->stop.crash.fault)
        cushim_trail_follow(&runner->crew->stop.trail, crash->instruction);
    cushim_runner_abandon(runner);
}

static void warn_of_deadlock(struct cushim_runner *runner)
{
    char name[TEXT_BYTES];
    bool was_shielded = runner->is_shielded;
    cushim_runner_shield(runner, true);
    cushim_report_warning_at(cushim_current_thread->place,
                             "possible deadlock: kernel %s keeps spinning here while the host waits and nothing else "
                             "runs; CUSHIM_TIMEOUT would stop it",
                             cushim_report_name(runner->grid->kernel->name, name, sizeof name));
    cushim_runner_shield(runner, was_shielded);
}

void cushim_runner_check_for_stop(struct cushim_runner *runner)
{
    if (runner->crew->stop.is_suspect && atomic_exchange(&runner->crew->stop.is_suspect, false))
        warn_of_deadlock(runner);
    if (should_stop(runner))
        cushim_runner_crash(runner, &(struct cushim_crash){.fault = CUSHIM_FAULT_NONE});
}

static void take_sample(struct cushim_stop *stop, const void *instruction)
{
    size_t count = stop->sample_count;
    if (count == CUSHIM_SAMPLES)
        return;
    stop->samples[count] = instruction;
    if (cushim_current_thread->place)
        stop->sampled_place = cushim_current_thread->place;
    stop->sample_count = count + 1;
}

void cushim_crash_handle(const struct cushim_signal *signal)
{
    static const enum cushim_fault faults[] = {[CUSHIM_SIGNAL_INTERRUPTION] = CUSHIM_FAULT_NONE,
                                               [CUSHIM_SIGNAL_ADDRESS] = CUSHIM_FAULT_ADDRESS,
                                               [CUSHIM_SIGNAL_MISALIGNED] = CUSHIM_FAULT_MISALIGNED,
                                               [CUSHIM_SIGNAL_INSTRUCTION] = CUSHIM_FAULT_INSTRUCTION};
    if (!cushim_current_thread)
        return;
    struct cushim_runner *runner = cushim_current_runner();
    /* An interruption may have been meant for an earlier launch. */
    if (signal->cause == CUSHIM_SIGNAL_INTERRUPTION && (runner->is_shielded || !should_stop(runner))) {
        take_sample(&runner->crew->stop, signal->instruction);
        return;
    }
    cushim_signals_dismiss(signal);
    cushim_runner_crash(runner, &(struct cushim_crash){faults[signal->cause], signal->instruction, signal->address,
                                                       signal->has_address});
}
