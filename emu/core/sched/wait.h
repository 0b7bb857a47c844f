/* wait.h: host threads that wait for work, and help with it meanwhile. */
#ifndef CUSHIM_CORE_WAIT_H
#define CUSHIM_CORE_WAIT_H

#include "emu/core/sched/command.h"

void cushim_wait_for(const struct cushim_goal *goal);
/* Gives up when nothing has met the goal for that long. */
void cushim_wait_at_most(const struct cushim_goal *goal, uint64_t nanoseconds);
bool cushim_wait_has_waiters(void);
/* In the child of a fork. */
void cushim_wait_forget(void);

#endif
