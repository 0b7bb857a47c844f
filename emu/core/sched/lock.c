/* lock.c: the scheduler's lock, and sleeping without it. */
#include "emu/core/sched/lock.h"

#include "emu/core/os/cpu/cpu.h"

/* The lock is held for far less time than it takes to sleep and wake. */
enum { LOCK_ATTEMPTS = 100 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct cushim_alarm *alarms; /* set, and still to be rung */

void cushim_schedule_lock(void)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (pthread_mutex_trylock(&lock) == 0)
            return;
        cushim_cpu_relax();
    }
    pthread_mutex_lock(&lock);
}

static struct cushim_alarm *take_alarms(void)
{
    struct cushim_alarm *first = alarms;
    alarms = NULL;
    return first;
}

static void ring(struct cushim_alarm *alarm)
{
    for (struct cushim_alarm *next; alarm; alarm = next) {
        next = alarm->next;
        sem_post(&alarm->semaphore);
    }
}

void cushim_schedule_unlock(void)
{
    struct cushim_alarm *due = take_alarms();
    pthread_mutex_unlock(&lock);
    ring(due);
}

bool cushim_schedule_sleep(pthread_cond_t *condition, uint64_t nanoseconds)
{
    ring(take_alarms());
    return cushim_condition_wait(condition, &lock, nanoseconds);
}

bool cushim_schedule_await(struct cushim_alarm *alarm, uint64_t nanoseconds)
{
    sem_init(&alarm->semaphore, 0, 0);
    bool has_rung = false;
    /* An alarm that is set must be waited for, however late: whoever rings it still uses it. */
    for (bool is_timed = nanoseconds; !has_rung && (is_timed || !nanoseconds || alarm->is_set); is_timed = false) {
        cushim_schedule_unlock();
        has_rung = cushim_semaphore_wait(&alarm->semaphore, is_timed ? nanoseconds : 0);
        cushim_schedule_lock();
    }
    sem_destroy(&alarm->semaphore);
    return has_rung;
}

void cushim_schedule_set_alarm(struct cushim_alarm *alarm)
{
    alarm->is_set = true;
    alarm->next = alarms;
    alarms = alarm;
}
