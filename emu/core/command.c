/* command.c: creates commands, and deals out their parts. */
#include "emu/core/command.h"

#include "emu/core/arithmetic.h"
#include "emu/core/fault.h"
#include "emu/core/runner.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNKS_PER_THREAD = 4 };

void *cushim_command_create(enum cushim_command_kind kind, size_t zeroed_bytes, size_t bytes)
{
    struct cushim_command *command = malloc(bytes);
    if (!command)
        return NULL;
    memset(command, 0, zeroed_bytes);
    command->kind = kind;
    STAILQ_INIT(&command->children);
    STAILQ_INIT(&command->tails);
    return command;
}

void cushim_command_destroy(struct cushim_command *command)
{
    if (command->followed)
        cushim_marker_release(command->followed);
    if (command->kind == CUSHIM_COMMAND_MARK)
        cushim_marker_release((struct cushim_marker *)command);
    else
        free(command);
}

bool cushim_command_take_parts(struct cushim_command *command, const struct cushim_runner *runner,
                               struct cushim_parts *parts)
{
    if (runner->state != CUSHIM_RUNNER_RUNNING || cushim_fault_raised(command->device))
        return false;
    uint64_t shares = CHUNKS_PER_THREAD * runner->peers;
    uint_fast64_t next = atomic_load_explicit(&command->next_part, memory_order_relaxed);
    uint64_t end;
    do {
        if (next == command->parts)
            return false;
        end = next + smaller(divide_up(command->parts - next, shares), command->most_at_once);
    } while (!atomic_compare_exchange_weak_explicit(&command->next_part, &next, end, memory_order_relaxed,
                                                    memory_order_relaxed));
    *parts = (struct cushim_parts){next, end};
    return true;
}
