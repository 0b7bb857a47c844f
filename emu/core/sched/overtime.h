/* overtime.h: says, once for each launch, where a kernel is that has run for longer than CUSHIM_WARN_AFTER. */
#ifndef CUSHIM_CORE_OVERTIME_H
#define CUSHIM_CORE_OVERTIME_H

#include "emu/core/sched/worker.h"

/* For the supervisor, under the schedule's lock. It shows each worker of such a kernel at each look, and then calls
 * the second, which may let go of the lock. */
void cushim_overtime_watch(struct cushim_worker *worker);
void cushim_overtime_report(void);

#endif
