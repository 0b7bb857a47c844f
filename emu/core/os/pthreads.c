/* pthreads.c: threads, clocks and timed waits. */
#include "emu/core/os/pthreads.h"

#include "emu/abi/abi.h"
#include "emu/core/os/signals.h"
#include "emu/support/arithmetic.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

#define TIMESPEC(time) (&(struct timespec){.tv_sec = (time_t)((time) / SECOND), .tv_nsec = (long)((time) % SECOND)})

uint64_t cushim_nanoseconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t cushim_pthread_cpu_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

bool cushim_pthread_spawn(void *(*main)(void *), const char *name)
{
    sigset_t callers_mask;
    cushim_signals_block_all_but_faults(&callers_mask);
    pthread_t thread;
    bool is_started = pthread_create(&thread, NULL, main, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
    if (is_started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return is_started;
}

void cushim_pthread_yield(void)
{
    sched_yield();
}

void cushim_pthread_sleep(uint64_t time)
{
    nanosleep(TIMESPEC(time), NULL);
}

bool cushim_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t time)
{
    if (!time)
        return pthread_cond_wait(condition, lock) == 0;
    uint64_t end = read_clock(CLOCK_MONOTONIC) + time;
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, TIMESPEC(end)) == 0;
}

bool cushim_semaphore_wait(sem_t *semaphore, uint64_t time)
{
    if (!time)
        return sem_wait(semaphore) == 0;
    /* ThreadSanitizer does not know that sem_clockwait synchronises. */
    uint64_t end = read_clock(CLOCK_REALTIME) + time;
    return sem_timedwait(semaphore, TIMESPEC(end)) == 0;
}

bool cushim_futex_wait(atomic_uint *word, unsigned value, uint64_t time)
{
    return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, TIMESPEC(time), NULL, 0) == 0 || errno != ETIMEDOUT;
}

void cushim_futex_wake_all(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
