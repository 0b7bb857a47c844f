/* command.c: creates commands, and deals out their parts. */
#include "emu/core/sched/command.h"

#include "emu/core/exec/fault.h"
#include "emu/core/exec/runner.h"
#include "emu/core/sched/schedule.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNKS_PER_THREAD = 4 };

struct cushim_returned {
    struct cushim_parts parts;
    struct cushim_returned *next;
};

void *cushim_command_create(enum cushim_command_kind kind, size_t zeroed_bytes, size_t bytes)
{
    struct cushim_command *command = malloc(bytes);
    if (!command)
        return NULL;
    memset(command, 0, zeroed_bytes);
    command->kind = kind;
    return command;
}

struct cushim_marker *cushim_marker_create(void)
{
    struct cushim_marker *marker = cushim_command_create(CUSHIM_COMMAND_MARK, sizeof *marker, sizeof *marker);
    if (marker)
        atomic_init(&marker->references, 1);
    return marker;
}

struct cushim_command *cushim_command_for_follow(struct cushim_marker *marker)
{
    struct cushim_command *command = cushim_command_create(CUSHIM_COMMAND_FOLLOW, sizeof *command, sizeof *command);
    if (command) {
        cushim_marker_retain(marker);
        command->followed = marker;
    }
    return command;
}

static void drop_first_returned(struct cushim_command *command)
{
    struct cushim_returned *first = command->returned;
    command->returned = first->next;
    free(first);
}

void cushim_command_destroy(struct cushim_command *command)
{
    while (command->returned)
        drop_first_returned(command);
    if (command->followed)
        cushim_marker_release(command->followed);
    if (command->kind == CUSHIM_COMMAND_MARK)
        cushim_marker_release((struct cushim_marker *)command);
    else
        free(command);
}

void cushim_command_return_parts(struct cushim_command *command, struct cushim_parts *parts)
{
    struct cushim_returned *returned = parts->next < parts->end ? malloc(sizeof *returned) : NULL;
    if (!returned)
        return;
    struct cushim_returned **place = &command->returned;
    while (*place && (*place)->parts.next < parts->next)
        place = &(*place)->next;
    *returned = (struct cushim_returned){*parts, *place};
    *place = returned;
    command->returned_count += parts->end - parts->next;
    parts->end = parts->next;
    /* This runner may hold a block that a GPU would not have started yet. */
    command->most_runners += command->most_runners < UINT32_MAX;
}

/* One at a time, since these parts are known to wait. */
static bool take_returned_part(struct cushim_command *command, struct cushim_runner *runner, struct cushim_parts *parts)
{
    cushim_runner_shield(runner, true);
    cushim_schedule_lock();
    struct cushim_returned *first = command->returned;
    bool has_part = first;
    if (has_part) {
        *parts = (struct cushim_parts){first->parts.next, first->parts.next + 1};
        command->returned_count--;
        if (++first->parts.next == first->parts.end)
            drop_first_returned(command);
    }
    cushim_schedule_unlock();
    cushim_runner_shield(runner, false);
    return has_part;
}

bool cushim_command_take_parts(struct cushim_command *command, struct cushim_runner *runner, struct cushim_parts *parts)
{
    if (runner->state != CUSHIM_RUNNER_RUNNING || cushim_fault_raised(command->device))
        return false;
    if (command->returned_count && take_returned_part(command, runner, parts))
        return true;
    uint64_t shares = CHUNKS_PER_THREAD * runner->peers;
    uint_fast64_t next = atomic_load_explicit(&command->next_part, memory_order_relaxed);
    uint64_t end;
    do {
        if (next == command->parts)
            return false;
        uint64_t left = command->parts - next, share = larger(divide_up(left, shares), command->least_at_once);
        end = next + smaller(smaller(share, left), command->most_at_once);
    } while (!atomic_compare_exchange_weak_explicit(&command->next_part, &next, end, memory_order_relaxed,
                                                    memory_order_relaxed));
    *parts = (struct cushim_parts){next, end};
    return true;
}
