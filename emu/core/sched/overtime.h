/* overtime.h: says, once for each launch, where a kernel is that has run for longer than CUSHIM_WARN_AFTER. */
#ifndef CUSHIM_CORE_OVERTIME_H
#define CUSHIM_CORE_OVERTIME_H

#include "emu/core/exec/runner.h"

/* For the supervisor, under the schedule's lock. It shows each runner of such a kernel at each look, and then calls
 * the second, which may let go of the lock. */
void cushim_overtime_watch(struct cushim_runner *runner);
void cushim_overtime_report(void);

/* For the signal handler, when the runner is interrupted at an instruction and goes on. */
void cushim_overtime_sample(struct cushim_runner *runner, const void *instruction);

#endif
