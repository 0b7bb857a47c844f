/* lock.h: one lock guards all of this folder's state. Unless a function there says otherwise, its caller holds it. */
#ifndef CUSHIM_CORE_LOCK_H
#define CUSHIM_CORE_LOCK_H

#include "emu/core/os/pthreads.h"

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

#endif
