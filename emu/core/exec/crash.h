/* crash.h: kernels that are stopped at an instruction. They are explained only once the runner is back on its own
 * stack. */
#ifndef CUSHIM_CORE_CRASH_H
#define CUSHIM_CORE_CRASH_H

#include "emu/core/exec/crew.h"
#include "emu/core/os/signals.h"

__attribute__((noreturn)) void cushim_runner_crash(struct cushim_runner *runner, const struct cushim_crash *crash);

/* Abandons the kernel if the device has faulted or its time is up, and warns if it seems deadlocked. */
void cushim_runner_check_for_stop(struct cushim_runner *runner);

/* An interruption stops a kernel that should stop, unless it is shielded; otherwise it takes a sample. */
void cushim_crash_handle(const struct cushim_signal *signal);

void cushim_crash_explain(const struct cushim_runner *runner, const struct cushim_thread *thread);

#endif
