/* observer.c: the list of observers. */
#include "emu/core/sched/observer.h"

#include "emu/core/memory/protection.h"

struct cushim_observer *cushim_observers;
__thread bool cushim_inside_observer;

static void tell_allocated(const struct cushim_allocation *allocation)
{
    CUSHIM_NOTIFY(allocated, allocation);
}

static void tell_freeing(const struct cushim_allocation *allocation)
{
    CUSHIM_NOTIFY(freeing, allocation);
}

void cushim_observe(struct cushim_observer *observer)
{
    observer->next = cushim_observers;
    cushim_observers = observer;
    cushim_heap_watch(tell_allocated, tell_freeing);
    /* An observer reads device memory from whichever thread tells it of an event. */
    cushim_protection_waive();
}
