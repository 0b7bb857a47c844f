/* wait.c: a waiting thread runs the commands that stand between it and its goal, and no others: any other might be a
 * kernel that waits for what this thread does next. */
#include "emu/core/sched/wait.h"

#include "emu/core/os/signals.h"
#include "emu/core/sched/pool.h"
#include "emu/core/settings.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>

/* How many commands a waiting thread looks at in search of work. Workers run what it does not find. */
enum { LONGEST_SEARCH = 16 };

/* Without workers, nobody tells a waiting thread of work that has become possible. */
#define LONE_LOOK_PERIOD MILLISECOND

struct cushim_waiter {
    TAILQ_ENTRY(cushim_waiter) link; /* until it is satisfied */
    const struct cushim_goal *goal;
    atomic_bool is_satisfied;
    pthread_cond_t wake;
};

static size_t waiter_count;
static atomic_bool is_exiting;

bool cushim_goal_is_met(const struct cushim_goal *goal)
{
    const struct cushim_command *oldest = TAILQ_FIRST(&goal->backlog->commands);
    return !oldest || oldest->ticket > goal->ticket;
}

/* What must run before a queue's first command can finish: perhaps itself. */
static struct cushim_command *first_obstacle(struct cushim_command *command)
{
    for (int step = 0; step < LONGEST_SEARCH; step++) {
        if (command->kind == CUSHIM_COMMAND_FOLLOW && !command->followed->reached_at)
            command = cushim_queue_head(command->followed->command.queue);
        else if (command->family && !command->list && !TAILQ_EMPTY(&command->family->busy_queues))
            command = cushim_queue_head(TAILQ_FIRST(&command->family->busy_queues));
        else
            break;
    }
    return command;
}

/* Programs count on host functions running on some other thread, and a kernel's crash must reach our handler. */
static bool suits_host_thread(const struct cushim_command *command, const struct cushim_runner *runner)
{
    if (command->kind == CUSHIM_COMMAND_CALL)
        return false;
    return (!command->kernel || runner->has_checked_signals || cushim_signals_reach_thread()) &&
           cushim_pool_admits(command);
}

static struct cushim_command *find_work(const struct cushim_goal *goal, struct cushim_runner *runner)
{
    if (!cushim_pool_start())
        return cushim_pool_find_work();
    struct cushim_command *open = cushim_schedule_first_open();
    struct cushim_command *obstacle = first_obstacle(TAILQ_FIRST(&goal->backlog->commands));
    if (suits_host_thread(obstacle, runner))
        return obstacle;
    for (int step = 0; open && step < LONGEST_SEARCH; step++, open = cushim_schedule_next_open(open))
        if (open->ticket <= goal->ticket && cushim_schedule_is_in(open, goal->backlog) &&
            suits_host_thread(open, runner))
            return open;
    return NULL;
}

/* Light work has been left for a host thread, and this one has none to do. */
static void call_for_workers(void)
{
    struct cushim_command *open = cushim_schedule_first_open();
    if (open)
        open->is_heavy = true;
    cushim_pool_dispatch(false);
}

static void look_again_soon(struct cushim_waiter *waiter)
{
    cushim_schedule_settle();
    if (!waiter->is_satisfied)
        cushim_schedule_sleep(&waiter->wake, LONE_LOOK_PERIOD);
}

static void help_and_wait(struct cushim_waiter *waiter, uint64_t nanoseconds)
{
    struct cushim_runner *runner = cushim_runner_of_thread();
    cushim_runner_doubt_signals(runner);
    bool may_help = runner->state == CUSHIM_RUNNER_IDLE && !nanoseconds;
    for (bool may_linger = may_help; !waiter->is_satisfied;) {
        struct cushim_command *command = may_help ? find_work(waiter->goal, runner) : NULL;
        if (command) {
            cushim_pool_execute(command, runner);
            may_linger = true;
            continue;
        }
        call_for_workers();
        if (may_linger)
            may_linger = cushim_pool_linger(&waiter->is_satisfied);
        else if (!cushim_pool_start() && !nanoseconds)
            look_again_soon(waiter);
        else if (!cushim_schedule_sleep(&waiter->wake, nanoseconds))
            break;
    }
    cushim_pool_dispatch(true);
}

static void insert_by_ticket(struct cushim_waiters *waiters, struct cushim_waiter *waiter)
{
    if (TAILQ_EMPTY(waiters))
        TAILQ_INIT(waiters);
    struct cushim_waiter *ahead = TAILQ_LAST(waiters, cushim_waiters);
    while (ahead && ahead->goal->ticket > waiter->goal->ticket)
        ahead = TAILQ_PREV(ahead, cushim_waiters, link);
    if (ahead)
        TAILQ_INSERT_AFTER(waiters, ahead, waiter, link);
    else
        TAILQ_INSERT_HEAD(waiters, waiter, link);
}

void cushim_wait_at_most(const struct cushim_goal *goal, uint64_t nanoseconds)
{
    if (cushim_goal_is_met(goal))
        return;
    struct cushim_waiter self = {.goal = goal, .wake = PTHREAD_COND_INITIALIZER};
    insert_by_ticket(&goal->backlog->waiters, &self);
    waiter_count++;
    help_and_wait(&self, nanoseconds);
    waiter_count--;
    if (!self.is_satisfied)
        TAILQ_REMOVE(&goal->backlog->waiters, &self, link);
    pthread_cond_destroy(&self.wake);
}

void cushim_wait_for(const struct cushim_goal *goal)
{
    cushim_wait_at_most(goal, 0);
}

void cushim_wait_wake_satisfied(struct cushim_backlog *backlog)
{
    for (struct cushim_waiter *waiter; (waiter = TAILQ_FIRST(&backlog->waiters)) && cushim_goal_is_met(waiter->goal);) {
        TAILQ_REMOVE(&backlog->waiters, waiter, link);
        waiter->is_satisfied = true;
        pthread_cond_signal(&waiter->wake);
    }
}

bool cushim_wait_has_waiters(void)
{
    return waiter_count;
}

void cushim_wait_forget(void)
{
    waiter_count = 0;
}

static void note_exit(void)
{
    is_exiting = true;
}

void cushim_wait_watch_for_exit(void)
{
    atexit(note_exit);
}

static const struct cushim_command *find_last_launch(const struct cushim_module *module, int device)
{
    const struct cushim_command *command =
        cushim_backlog_last(cushim_schedule_backlog(device, CUSHIM_BACKLOG_OF_DEVICE));
    while (command &&
           (uintptr_t)command->kernel - (uintptr_t)module->kernels >= module->kernel_count * sizeof *module->kernels)
        command = TAILQ_PREV(command, cushim_commands, links[CUSHIM_BACKLOG_OF_DEVICE]);
    return command;
}

bool cushim_wait_before_unloading(const struct cushim_module *module)
{
    if (is_exiting)
        return false;
    cushim_schedule_lock();
    for (int device = 0; device < CUSHIM_MAX_DEVICES; device++)
        for (const struct cushim_command *launch; (launch = find_last_launch(module, device));)
            cushim_wait_for(&(struct cushim_goal){&launch->queue->backlog, launch->ticket});
    cushim_schedule_unlock();
    return true;
}
