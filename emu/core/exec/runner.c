/* runner.c: how device code gives up. */
#include "emu/core/exec/runner.h"

#include "emu/core/exec/crew.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_BYTES = 512 };

__thread struct cushim_thread *cushim_current_thread;

void cushim_runner_explain(const struct cushim_runner *runner, const struct cushim_thread *thread,
                           const struct cushim_place *place, const char *what)
{
    char name[TEXT_BYTES];
    char who[64] = "";
    if (thread)
        snprintf(who, sizeof who, ", thread [%u,%u,%u]", thread->index.x, thread->index.y, thread->index.z);
    const struct cushim_xyz *block = &runner->block.index;
    cushim_report_error(place, "%s, in kernel %s, block [%u,%u,%u]%s", what,
                        cushim_report_name(runner->grid->kernel->name, name, sizeof name), block->x, block->y, block->z,
                        who);
}

void cushim_runner_abandon(struct cushim_runner *runner)
{
    cushim_runner_shield(runner, true);
    runner->crew->is_abandoned = true;
    cushim_context_switch(runner->context, &runner->crew->home, 0);
    abort();
}

void cushim_runner_fail(struct cushim_runner *runner, enum cushim_fault fault, const struct cushim_place *place,
                        const char *format, ...)
{
    cushim_runner_shield(runner, true);
    if (cushim_fault_raise(runner->device, fault)) {
        char what[TEXT_BYTES];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(what, sizeof what, format, arguments);
        va_end(arguments);
        cushim_runner_explain(
            runner,
            runner->engine == CUSHIM_ENGINE_SIMD && fault == CUSHIM_FAULT_DEADLOCK ? NULL : cushim_current_thread,
            place, what);
    }
    cushim_runner_abandon(runner);
}
