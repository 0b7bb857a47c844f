/* command.c: creates commands, and deals out their parts. */
#include "emu/core/sched/command.h"

#include "emu/support/arithmetic.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNKS_PER_THREAD = 4 };

struct cushim_returned {
    struct cushim_chunk parts;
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

void cushim_marker_retain(struct cushim_marker *marker)
{
    marker->references++;
}

void cushim_marker_release(struct cushim_marker *marker)
{
    if (marker && !--marker->references)
        free(marker);
}

uint64_t cushim_marker_nanoseconds(const struct cushim_marker *marker)
{
    return marker->reached_at;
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

static void destroy_event(void *data)
{
    struct cushim_named_event *event = data;
    cushim_marker_release(event->marker);
    free(event);
}

static void destroy_family(struct cushim_family *family)
{
    tdestroy(family->queues, free);
    tdestroy(family->events, destroy_event);
    free(family);
}

void cushim_command_destroy(struct cushim_command *command)
{
    if (command->family)
        destroy_family(command->family);
    while (command->returned)
        drop_first_returned(command);
    cushim_marker_release(command->followed);
    if (command->kind == CUSHIM_COMMAND_MARK)
        cushim_marker_release((struct cushim_marker *)command);
    else
        free(command);
}

void cushim_command_return_parts(struct cushim_command *command, struct cushim_chunk *parts)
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
    /* This worker may hold a block that a GPU would not have started yet. */
    command->most_workers += command->most_workers < UINT32_MAX;
}

bool cushim_command_take_returned(struct cushim_command *command, struct cushim_chunk *parts)
{
    struct cushim_returned *first = command->returned;
    if (!first)
        return false;
    *parts = (struct cushim_chunk){first->parts.next, first->parts.next + 1};
    command->returned_count--;
    if (++first->parts.next == first->parts.end)
        drop_first_returned(command);
    return true;
}

bool cushim_command_take_parts(struct cushim_command *command, struct cushim_chunk *parts)
{
    uint64_t shares = CHUNKS_PER_THREAD * cushim_settings()->threads;
    uint_fast64_t next = atomic_load_explicit(&command->next_part, memory_order_relaxed);
    uint64_t end;
    do {
        if (next == command->parts)
            return false;
        uint64_t left = command->parts - next, share = larger(divide_up(left, shares), command->least_at_once);
        end = next + smaller(smaller(share, left), command->most_at_once);
    } while (!atomic_compare_exchange_weak_explicit(&command->next_part, &next, end, memory_order_relaxed,
                                                    memory_order_relaxed));
    *parts = (struct cushim_chunk){next, end};
    return true;
}

uint64_t cushim_command_extend_parts(struct cushim_command *command, struct cushim_chunk *parts, uint64_t count)
{
    uint_fast64_t next = parts->end;
    count = smaller(count, command->parts - next);
    if (!atomic_compare_exchange_strong(&command->next_part, &next, next + count))
        return 0;
    parts->end += count;
    return count;
}
