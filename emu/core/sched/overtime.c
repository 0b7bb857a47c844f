/* overtime.c: finds the line of a kernel that runs for long, without stopping it.
 *
 * The kernel may never yield, so its pthread is interrupted a few times, as by a profiler. If no sample falls in the
 * user's code, the kernel is spinning or waiting in the core, and has noted where. */
#include "emu/core/sched/overtime.h"

#include "emu/core/os/host.h"
#include "emu/core/os/image.h"
#include "emu/core/os/signals.h"
#include "emu/support/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void cushim_overtime_watch(struct cushim_worker *worker)
{
    struct cushim_command *command = worker->command;
    struct cushim_stop *stop = &worker->runner.stop;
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

void cushim_overtime_report(void)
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
