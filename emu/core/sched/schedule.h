/* schedule.h: which commands may run. Only the first of each queue can.
 *
 * One lock guards the schedule, the pool, the waiters and the supervisor. Unless a function says otherwise, its caller
 * holds it. */
#ifndef CUSHIM_CORE_SCHEDULE_H
#define CUSHIM_CORE_SCHEDULE_H

#include "emu/core/sched/command.h"

#include <pthread.h>
#include <semaphore.h>

void cushim_schedule_lock(void);
void cushim_schedule_unlock(void);
/* Sleeps without the lock. Returns false if the time ran out; 0 sets no limit. */
bool cushim_schedule_sleep(pthread_cond_t *condition, uint64_t nanoseconds);

/* A thread that sleeps on its own. It is woken only once the lock is free, or many would queue for that and sleep
 * again. */
struct cushim_alarm {
    sem_t semaphore;
    struct cushim_alarm *next;
    bool is_set;
};

/* As cushim_schedule_sleep, but until the alarm is set. */
bool cushim_schedule_await(struct cushim_alarm *alarm, uint64_t nanoseconds);
void cushim_schedule_set_alarm(struct cushim_alarm *alarm);

/* The ticket of the latest command. */
uint64_t cushim_schedule_last_ticket(void);

/* Whether any queue holds a command. */
bool cushim_schedule_is_busy(void);

/* Of a kind other than a queue's. */
struct cushim_backlog *cushim_schedule_backlog(int device, enum cushim_backlog_kind kind);
bool cushim_schedule_is_in(const struct cushim_command *command, const struct cushim_backlog *backlog);

/* Puts a command at the end of a queue. Settle afterwards. */
void cushim_schedule_append(struct cushim_queue *queue, struct cushim_command *command);

/* Gives a command that is not yet appended a predecessor, unless that is null or has a successor. */
void cushim_schedule_defer(struct cushim_command *command, struct cushim_command *predecessor);
/* Lets go all commands that wait only for their predecessors, since running work may be waiting for them. */
void cushim_schedule_release_deferred(void);

/* Retires each command that is finished, or that a fault has made moot, and wakes those who waited for them. */
void cushim_schedule_settle(void);

/* The launches, copies and fills that could use a runner now, the longest waiting first; and the host functions. Null
 * ends each walk. */
struct cushim_command *cushim_schedule_first_open(void);
struct cushim_command *cushim_schedule_next_open(struct cushim_command *command);
struct cushim_command *cushim_schedule_first_call(void);
struct cushim_command *cushim_schedule_next_call(struct cushim_command *command);

/* Makes a running command heavy, and puts it last among the open ones. */
void cushim_schedule_reopen(struct cushim_command *command);

/* How many more runners a queue's first command could use now. */
uint64_t cushim_schedule_openings(const struct cushim_command *command);

void cushim_schedule_join(struct cushim_command *command);
void cushim_schedule_leave(struct cushim_command *command);

/* In the child of a fork: drops all queued work, and frees the lock. */
void cushim_schedule_forget(void);

#endif
