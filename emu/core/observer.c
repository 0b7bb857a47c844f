/* observer.c: the list of observers. */
#include "emu/core/observer.h"

struct cushim_observer *cushim_observers;
__thread bool cushim_inside_observer;

void cushim_observe(struct cushim_observer *observer)
{
    observer->next = cushim_observers;
    cushim_observers = observer;
}
