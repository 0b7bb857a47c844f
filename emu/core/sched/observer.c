/* observer.c: the list of observers, and the monitor. */
#include "emu/core/sched/observer.h"

#include "emu/core/exec/monitor.h"

const struct cushim_monitor *cushim_monitor;
struct cushim_observer *cushim_observers;
__thread bool cushim_inside_observer;

void cushim_observe(struct cushim_observer *observer)
{
    observer->next = cushim_observers;
    cushim_observers = observer;
}

atomic_bool cushim_counts_blocks;
_Atomic uint64_t cushim_ended_blocks;

uint64_t cushim_observed_progress(void)
{
    cushim_counts_blocks = true;
    return cushim_ended_blocks;
}

/* Not static, so that a program and the shared runtime, which each have the constructor below, share it. */
bool cushim_observers_attached;

/* As early as modules load: a program's own constructors may allocate and launch. */
__attribute__((constructor(101))) static void attach_observers(void)
{
    if (!cushim_observers_attached)
        cushim_attach_observers();
    cushim_observers_attached = true;
}
