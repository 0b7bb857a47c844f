/* schedule.c: moves commands through their queues.
 *
 * The first command of each queue has a place in the list of those that wait for the same thing: a worker, a marker, a
 * predecessor or a turn. When that comes, it is moved to `due` and examined. So no step looks at every queue. With a
 * kernel K and a marker M in queue A, and in queue B a follow F of that marker and then a copy C:
 *
 *                             open    M's followers    retired
 *     after submitting        K       F
 *     K's last worker leaves  C                        K, M, F     each made the next due
 *     C's last worker leaves                           C           which wakes whoever waits for B
 */
#include "emu/core/sched/schedule.h"

#include "emu/core/module/tenant.h"
#include "emu/core/sched/turn.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static uint64_t last_ticket;

/* Each list is initialised when it is first added to. */
static struct {
    struct cushim_commands due, open, calls, deferred, out_of_turn[CUSHIM_MAX_TENANTS];
    struct cushim_backlog coupled[CUSHIM_MAX_TENANTS], devices[CUSHIM_MAX_DEVICES];
    size_t busy_queues;
} schedule;

uint64_t cushim_schedule_last_ticket(void)
{
    return last_ticket;
}

bool cushim_schedule_is_busy(void)
{
    return schedule.busy_queues;
}

/* Lists and backlogs */

static void move(struct cushim_command *command, struct cushim_commands *list)
{
    if (command->list)
        TAILQ_REMOVE(command->list, command, place);
    command->list = list;
    if (!list)
        return;
    if (TAILQ_EMPTY(list))
        TAILQ_INIT(list);
    TAILQ_INSERT_TAIL(list, command, place);
}

struct cushim_backlog *cushim_schedule_backlog(int owner, enum cushim_backlog_kind kind)
{
    return kind == CUSHIM_BACKLOG_OF_COUPLED ? &schedule.coupled[owner] : &schedule.devices[owner];
}

/* Null if the queue lies outside backlogs of that kind. In the wider ones, a parent stands for its children. */
static struct cushim_backlog *backlog_of(struct cushim_queue *queue, enum cushim_backlog_kind kind)
{
    if (kind == CUSHIM_BACKLOG_OF_QUEUE)
        return &queue->backlog;
    if (queue->parent || (kind == CUSHIM_BACKLOG_OF_COUPLED && !queue->is_primary && !queue->is_coupled))
        return NULL;
    return cushim_schedule_backlog(kind == CUSHIM_BACKLOG_OF_COUPLED ? queue->tenant : queue->device, kind);
}

bool cushim_schedule_is_in(const struct cushim_command *command, const struct cushim_backlog *backlog)
{
    for (enum cushim_backlog_kind kind = 0; kind < CUSHIM_BACKLOG_KINDS; kind++)
        if (backlog_of(command->queue, kind) == backlog)
            return true;
    return false;
}

/* Puts a command behind another and under its ticket; or, if that is null, last. */
static void enrol(struct cushim_queue *queue, struct cushim_command *command, struct cushim_command *ahead)
{
    command->queue = queue;
    command->device = queue->device;
    command->ticket = ahead ? ahead->ticket : ++last_ticket;
    queue->depth++;
    for (enum cushim_backlog_kind kind = 0; kind < CUSHIM_BACKLOG_KINDS; kind++) {
        struct cushim_backlog *backlog = backlog_of(queue, kind);
        if (!backlog)
            continue;
        if (TAILQ_EMPTY(&backlog->commands))
            TAILQ_INIT(&backlog->commands);
        if (ahead)
            TAILQ_INSERT_AFTER(&backlog->commands, ahead, command, links[kind]);
        else
            TAILQ_INSERT_TAIL(&backlog->commands, command, links[kind]);
    }
}

void cushim_schedule_append(struct cushim_queue *queue, struct cushim_command *command)
{
    enrol(queue, command, NULL);
    if (queue->depth > 1)
        return;
    schedule.busy_queues++;
    if (queue->parent)
        TAILQ_INSERT_TAIL(&queue->parent->family->busy_queues, queue, link);
    move(command, &schedule.due);
}

/* Predecessors */

void cushim_schedule_defer(struct cushim_command *command, struct cushim_command *predecessor)
{
    if (!predecessor || predecessor->successor)
        return;
    predecessor->successor = command;
    command->predecessor = predecessor;
}

static void release_successor(struct cushim_command *command)
{
    struct cushim_command *successor = command->successor;
    if (!successor)
        return;
    command->successor = successor->predecessor = NULL;
    if (successor->list)
        move(successor, &schedule.due);
}

void cushim_schedule_release_deferred(void)
{
    while (!TAILQ_EMPTY(&schedule.deferred)) {
        while (!TAILQ_EMPTY(&schedule.deferred))
            release_successor(TAILQ_FIRST(&schedule.deferred)->predecessor);
        cushim_schedule_advance();
    }
}

/* Retiring */

static uint64_t parts_left(const struct cushim_command *command)
{
    return cushim_fault_raised(command->device) ? 0 : cushim_command_parts_left(command);
}

/* Returns the last of them, or else the parent. */
static struct cushim_command *promote_tails(struct cushim_command *parent)
{
    struct cushim_command *last = parent;
    for (struct cushim_command *tail; parent->family && (tail = TAILQ_FIRST(&parent->family->tails)); last = tail) {
        TAILQ_REMOVE(&parent->family->tails, tail, place);
        enrol(parent->queue, tail, last);
    }
    return last;
}

/* What came after a command now comes after its heir; or, if it has none, after nothing. */
static void hand_down(struct cushim_command *command, struct cushim_command *heir)
{
    struct cushim_command *parent = command->queue->parent;
    if (parent && parent->family->latest == command)
        parent->family->latest = heir;
    if (heir && command->successor)
        cushim_schedule_defer(command->successor, heir);
    else
        release_successor(command);
}

static void reach(struct cushim_marker *marker)
{
    marker->reached_at = cushim_nanoseconds();
    while (!TAILQ_EMPTY(&marker->followers))
        move(TAILQ_FIRST(&marker->followers), &schedule.due);
}

static void deactivate(struct cushim_queue *queue)
{
    schedule.busy_queues--;
    if (queue->parent) {
        struct cushim_family *family = queue->parent->family;
        TAILQ_REMOVE(&family->busy_queues, queue, link);
        if (TAILQ_EMPTY(&family->busy_queues))
            move(queue->parent, &schedule.due);
    }
    if (queue->is_released)
        free(queue);
}

static void wake_satisfied(struct cushim_backlog *backlog)
{
    for (struct cushim_waiter *waiter; (waiter = TAILQ_FIRST(&backlog->waiters)) && cushim_goal_is_met(waiter->goal);) {
        TAILQ_REMOVE(&backlog->waiters, waiter, link);
        waiter->is_satisfied = true;
        pthread_cond_signal(&waiter->wake);
    }
}

static void retire(struct cushim_command *command)
{
    struct cushim_queue *queue = command->queue;
    struct cushim_command *last = promote_tails(command);
    hand_down(command, last == command ? NULL : last);
    if (command->kind == CUSHIM_COMMAND_MARK)
        reach((struct cushim_marker *)command);
    for (enum cushim_backlog_kind kind = 0; kind < CUSHIM_BACKLOG_KINDS; kind++) {
        struct cushim_backlog *backlog = backlog_of(queue, kind);
        if (!backlog)
            continue;
        TAILQ_REMOVE(&backlog->commands, command, links[kind]);
        wake_satisfied(backlog);
    }
    cushim_command_destroy(command);
    if (--queue->depth)
        move(cushim_queue_head(queue), &schedule.due);
    else
        deactivate(queue);
}

/* The list in which a queue's first command has to wait; null if it needs nothing more. */
static struct cushim_commands *list_for(struct cushim_command *command)
{
    if (command->predecessor)
        return &schedule.deferred;
    switch (command->kind) {
    case CUSHIM_COMMAND_PARTS:
        return parts_left(command) ? &schedule.open : NULL;
    case CUSHIM_COMMAND_CALL:
        return command->is_started ? NULL : &schedule.calls;
    case CUSHIM_COMMAND_FOLLOW:
        return command->followed->reached_at ? NULL : &command->followed->followers;
    case CUSHIM_COMMAND_MARK:
        break;
    }
    return NULL;
}

void cushim_schedule_advance(void)
{
    for (struct cushim_command *command; (command = TAILQ_FIRST(&schedule.due));) {
        move(command, list_for(command));
        if (command->list || command->workers)
            continue;
        if (command->family && !TAILQ_EMPTY(&command->family->busy_queues))
            release_successor(&command->family->grid);
        else
            retire(command);
    }
}

/* Finding work */

/* A turn that is over takes no new work, or it might never be free to pass. */
static bool is_out_of_turn(const struct cushim_command *command)
{
    return command->needs_variables && (command->queue->tenant != cushim_turn_tenant() ||
                                        (!command->is_started && !command->has_awaited_turn && cushim_turn_is_over()));
}

uint64_t cushim_schedule_openings(const struct cushim_command *command)
{
    if (command->list == &schedule.calls)
        return 1;
    if (command->list != &schedule.open || is_out_of_turn(command))
        return 0;
    return smaller(parts_left(command), (command->is_heavy ? command->most_workers : 1) - command->workers);
}

/* Takes those that have no openings out of the list as it passes them. */
static struct cushim_command *find_open_from(struct cushim_command *command)
{
    while (command && !cushim_schedule_openings(command)) {
        struct cushim_command *next = TAILQ_NEXT(command, place);
        if (parts_left(command) && is_out_of_turn(command)) {
            command->has_awaited_turn = true;
            move(command, &schedule.out_of_turn[command->queue->tenant]);
            cushim_turn_ask(command->queue->tenant);
        } else {
            move(command, command->workers ? NULL : &schedule.due);
        }
        command = next;
    }
    return command;
}

struct cushim_command *cushim_schedule_first_open(void)
{
    for (;;) {
        struct cushim_command *first = find_open_from(TAILQ_FIRST(&schedule.open));
        if (!cushim_turn_pass(first))
            return first;
        struct cushim_commands *waiting = &schedule.out_of_turn[cushim_turn_tenant()];
        while (!TAILQ_EMPTY(waiting))
            move(TAILQ_FIRST(waiting), &schedule.open);
    }
}

struct cushim_command *cushim_schedule_next_open(struct cushim_command *command)
{
    return find_open_from(TAILQ_NEXT(command, place));
}

struct cushim_command *cushim_schedule_first_call(void)
{
    return TAILQ_FIRST(&schedule.calls);
}

struct cushim_command *cushim_schedule_next_call(struct cushim_command *command)
{
    return TAILQ_NEXT(command, place);
}

void cushim_schedule_reopen(struct cushim_command *command)
{
    command->is_heavy = true;
    move(command, &schedule.open);
}

void cushim_schedule_join(struct cushim_command *command)
{
    command->is_started = true;
    command->workers++;
    if (command->kind == CUSHIM_COMMAND_CALL)
        move(command, NULL);
}

void cushim_schedule_leave(struct cushim_command *command)
{
    command->workers--;
    move(command, &schedule.due);
    cushim_schedule_advance();
}

void cushim_schedule_forget(void)
{
    for (int device = 0; device < CUSHIM_MAX_DEVICES; device++) {
        struct cushim_command *command;
        TAILQ_FOREACH (command, &schedule.devices[device].commands, links[CUSHIM_BACKLOG_OF_DEVICE]) {
            command->queue->depth = 0;
            memset(&command->queue->backlog, 0, sizeof command->queue->backlog);
        }
    }
    memset(&schedule, 0, sizeof schedule);
    cushim_turn_forget();
    cushim_schedule_unlock();
}
