/* wait.h: host threads that wait for work, and help with it meanwhile. */
#ifndef CUSHIM_CORE_WAIT_H
#define CUSHIM_CORE_WAIT_H

#include "emu/core/sched/command.h"

/* The commands of a backlog, up to a ticket. */
struct cushim_goal {
    struct cushim_backlog *backlog; /* a queue's may be gone once the goal is met */
    uint64_t ticket;
};

/* The caller of these holds the schedule's lock. */
bool cushim_goal_is_met(const struct cushim_goal *goal);
void cushim_wait_for(const struct cushim_goal *goal);
/* Gives up when nothing has met the goal for that long. */
void cushim_wait_at_most(const struct cushim_goal *goal, uint64_t nanoseconds);
void cushim_wait_wake_satisfied(struct cushim_backlog *backlog);
bool cushim_wait_has_waiters(void);
/* In the child of a fork. */
void cushim_wait_forget(void);
void cushim_wait_watch_for_exit(void);

/* Waits for a module's kernels. If the process is exiting, returns false at once: kernels in flight must not hold it
 * up, and destructors may yet launch more, so the module should stay. */
bool cushim_wait_before_unloading(const struct cushim_module *module);

#endif
