/* nested.c: hangs a kernel's own launches, copies and fills on its command, where the schedule finds them. */
#include "emu/core/nested.h"

#include "emu/core/launch.h"
#include "emu/core/runner.h"
#include "emu/core/schedule.h"

#include <string.h>

static bool adopt(struct cushim_command *child, bool at_tail)
{
    if (!child)
        return false;
    struct cushim_command *parent = &cushim_current_runner()->launch->command;
    struct cushim_commands *siblings = at_tail ? &parent->tails : &parent->children;
    cushim_schedule_lock();
    STAILQ_INSERT_TAIL(siblings, child, link);
    cushim_schedule_unlock();
    return true;
}

bool cushim_nested_launch(const struct cushim_grid *grid, bool at_tail)
{
    return adopt((struct cushim_command *)cushim_launch_command_create(grid), at_tail);
}

bool cushim_nested_copy(const struct cushim_transfer *transfer, bool at_tail)
{
    return adopt(cushim_command_for_transfer(transfer), at_tail);
}

bool cushim_nested_fill(const struct cushim_fill *fill, bool at_tail)
{
    return adopt(cushim_command_for_fill(fill), at_tail);
}

uint32_t *cushim_nested_last_error(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    if (!runner->has_device_errors)
        memset(runner->device_errors, 0, runner->launch->block_threads * sizeof *runner->device_errors);
    runner->has_device_errors = true;
    return &runner->device_errors[cushim_current_thread->rank];
}
