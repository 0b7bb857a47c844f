/* overtime.c: finds the line of a kernel that runs for long, without stopping it.
 *
 * The kernel may never yield, so its pthread is interrupted a few times, as by a profiler. If no sample falls in the
 * user's code, the kernel is spinning or waiting in the core, and has noted where. */
#include "emu/core/sched/overtime.h"

#include "emu/core/os/host.h"
#include "emu/core/os/image.h"
#include "emu/core/os/signals.h"
#include "emu/core/report.h"
#include "emu/core/sched/schedule.h"
#include "emu/core/settings.h"
#include "emu/support/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 8, MOST_LOOKS = 100, TEXT_BYTES = 512 };

/* One launch is looked into at a time. The schedule's lock guards all but what the handler writes. */
static struct {
    struct cushim_runner *_Atomic runner;
    uint64_t ticket;
    unsigned looks;
    bool was_shown, is_ready;
    const void *code; /* of the kernel */
    const void *instructions[SAMPLES];
    atomic_size_t count;
    const char *_Atomic noted_site;
    char name[TEXT_BYTES], site[TEXT_BYTES];
} overtime;

void cushim_overtime_sample(struct cushim_runner *runner, const void *instruction)
{
    size_t count = overtime.count;
    if (runner != overtime.runner || count == SAMPLES)
        return;
    overtime.instructions[count] = instruction;
    if (cushim_current_thread->site)
        overtime.noted_site = cushim_current_thread->site;
    overtime.count = count + 1;
}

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

void cushim_overtime_watch(struct cushim_runner *runner)
{
    struct cushim_command *command = runner->command;
    if (command->is_reported)
        return;
    if (!overtime.runner) {
        overtime.ticket = command->ticket;
        overtime.looks = 0;
        overtime.count = 0;
        overtime.noted_site = NULL;
        overtime.runner = runner;
    }
    if (runner != overtime.runner || command->ticket != overtime.ticket)
        return;
    overtime.was_shown = true;
    /* A debugger would stop at the signal, and its user has spent the time on purpose. */
    if (!overtime.looks && cushim_host_is_debugged()) {
        command->is_reported = true;
    } else if (overtime.count < SAMPLES && overtime.looks++ < MOST_LOOKS) {
        cushim_signals_interrupt(runner->pthread);
    } else {
        command->is_reported = overtime.is_ready = true;
        overtime.code = (const void *)(uintptr_t)command->kernel->run_thread;
        cushim_report_name(command->kernel->name, overtime.name, sizeof overtime.name);
        snprintf(overtime.site, sizeof overtime.site, "%s", overtime.noted_site ? overtime.noted_site : "cushim");
    }
}

void cushim_overtime_report(void)
{
    if (!overtime.was_shown || overtime.is_ready)
        overtime.runner = NULL;
    overtime.was_shown = false;
    if (!overtime.is_ready)
        return;
    overtime.is_ready = false;
    cushim_schedule_unlock();
    keep_samples_beside(overtime.code);
    char *line = cushim_report_code_site(overtime.instructions, overtime.count);
    cushim_report_warning_at(line ? line : overtime.site,
                             "kernel %s is still running after %g s; CUSHIM_TIMEOUT would stop it", overtime.name,
                             (double)cushim_settings()->warning_nanoseconds / SECOND);
    free(line);
    cushim_schedule_lock();
}
