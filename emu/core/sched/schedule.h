/* schedule.h: which commands may run. Only the first of each queue can. */
#ifndef CUSHIM_CORE_SCHEDULE_H
#define CUSHIM_CORE_SCHEDULE_H

#include "emu/core/sched/command.h"

/* The ticket of the latest command. */
uint64_t cushim_schedule_last_ticket(void);

/* Whether any queue holds a command. */
bool cushim_schedule_is_busy(void);

/* A tenant's coupled one, or a device's. */
struct cushim_backlog *cushim_schedule_backlog(int owner, enum cushim_backlog_kind kind);
bool cushim_schedule_is_in(const struct cushim_command *command, const struct cushim_backlog *backlog);

/* Puts a command at the end of a queue. Advance the schedule afterwards. */
void cushim_schedule_append(struct cushim_queue *queue, struct cushim_command *command);

/* Gives a command that is not yet appended a predecessor, unless that is null or has a successor. */
void cushim_schedule_defer(struct cushim_command *command, struct cushim_command *predecessor);
/* Lets go all commands that wait only for their predecessors, since running work may be waiting for them. */
void cushim_schedule_release_deferred(void);

/* Retires each command that is finished, or that a fault has made moot, and wakes those who waited for them. */
void cushim_schedule_advance(void);

/* The launches, copies and fills that could use a worker now, the longest waiting first; and the host functions. Null
 * ends each walk. */
struct cushim_command *cushim_schedule_first_open(void);
struct cushim_command *cushim_schedule_next_open(struct cushim_command *command);
struct cushim_command *cushim_schedule_first_call(void);
struct cushim_command *cushim_schedule_next_call(struct cushim_command *command);

/* Makes a running command heavy, and puts it last among the open ones. */
void cushim_schedule_reopen(struct cushim_command *command);

/* How many more workers a queue's first command could use now. */
uint64_t cushim_schedule_openings(const struct cushim_command *command);

void cushim_schedule_join(struct cushim_command *command);
void cushim_schedule_leave(struct cushim_command *command);

/* In the child of a fork: drops all queued work, and frees the lock. */
void cushim_schedule_forget(void);

#endif
