/* wait.c: a waiting thread runs the commands that stand between it and its goal, and no others: any other might be a
 * kernel that waits for what this thread does next. */
#include "emu/core/sched/wait.h"

#include "emu/core/os/signals.h"
#include "emu/core/sched/pool.h"
#include "emu/support/arithmetic.h"

/* How many commands a waiting thread looks at in search of work. Workers run what it does not find. */
enum { LONGEST_SEARCH = 16 };

/* Without workers, nobody tells a waiting thread of work that has become possible. */
#define LONE_LOOK_PERIOD MILLISECOND

static size_t waiter_count;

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
static bool suits_host_thread(const struct cushim_command *command, const struct cushim_worker *worker)
{
    if (command->kind == CUSHIM_COMMAND_CALL)
        return false;
    return (!command->kernel || worker->has_checked_signals || cushim_signals_reach_thread()) &&
           cushim_pool_admits(command);
}

static struct cushim_command *find_work(const struct cushim_goal *goal, struct cushim_worker *worker)
{
    if (!cushim_pool_has_threads())
        return cushim_pool_find_work();
    struct cushim_command *open = cushim_schedule_first_open();
    struct cushim_command *obstacle = first_obstacle(TAILQ_FIRST(&goal->backlog->commands));
    if (suits_host_thread(obstacle, worker))
        return obstacle;
    for (int step = 0; open && step < LONGEST_SEARCH; step++, open = cushim_schedule_next_open(open))
        if (open->ticket <= goal->ticket && cushim_schedule_is_in(open, goal->backlog) &&
            suits_host_thread(open, worker))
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
    cushim_schedule_advance();
    if (!waiter->is_satisfied)
        cushim_schedule_sleep(&waiter->wake, LONE_LOOK_PERIOD);
}

static void help_and_wait(struct cushim_waiter *waiter, uint64_t nanoseconds)
{
    struct cushim_worker *worker = cushim_worker_of_thread();
    cushim_worker_doubt_signals(worker);
    bool may_help = worker->state == CUSHIM_WORKER_IDLE && !nanoseconds;
    for (bool may_linger = may_help; !waiter->is_satisfied;) {
        struct cushim_command *command = may_help ? find_work(waiter->goal, worker) : NULL;
        if (command) {
            cushim_pool_execute(command, worker);
            may_linger = true;
            continue;
        }
        call_for_workers();
        if (may_linger)
            may_linger = cushim_pool_linger(&waiter->is_satisfied);
        else if (!cushim_pool_has_threads() && !nanoseconds)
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

bool cushim_wait_has_waiters(void)
{
    return waiter_count;
}

void cushim_wait_forget(void)
{
    waiter_count = 0;
}
