/* cutil_timers.h: stopwatches, named by numbers from 1. They count milliseconds and add up their runs. */
#ifndef CUSHIM_COMPAT_CUTIL_TIMERS_H
#define CUSHIM_COMPAT_CUTIL_TIMERS_H

#include <cushim/compat/cutil_base.h>
#include <sys/time.h>
#include <time.h>

struct cushim_cut_timer {
    int exists, running, runs;
    double started, total;
};

struct cushim_cut_timers {
    struct cushim_cut_timer *all;
    unsigned count;
};

/* Weak, so that all of a program's files share one table. */
extern struct cushim_cut_timers cushim_cut_timers;
__attribute__((weak)) struct cushim_cut_timers cushim_cut_timers;

static __inline__ double cushim_cut_milliseconds(void)
{
#ifdef CLOCK_MONOTONIC
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
#else /* strict ISO C hides that clock */
    struct timeval now;
    gettimeofday(&now, 0);
    return (double)now.tv_sec * 1e3 + (double)now.tv_usec / 1e3;
#endif
}

static __inline__ struct cushim_cut_timer *cushim_cut_find_timer(unsigned name)
{
    if (name >= 1 && name <= cushim_cut_timers.count && cushim_cut_timers.all[name - 1].exists)
        return &cushim_cut_timers.all[name - 1];
    cushim_cut_fail("cutil", "no such timer; call cutCreateTimer first");
    return 0;
}

static __inline__ CUTBoolean cutCreateTimer(unsigned *name)
{
    struct cushim_cut_timers *timers = &cushim_cut_timers;
    unsigned slot = 0;
    while (slot < timers->count && timers->all[slot].exists)
        slot++;
    if (slot == timers->count) {
        void *grown = realloc(timers->all, (slot + 1) * sizeof *timers->all);
        if (!grown)
            return cushim_cut_fail("cutil", "out of memory");
        timers->all = (struct cushim_cut_timer *)grown;
        timers->count++;
    }
    memset(&timers->all[slot], 0, sizeof *timers->all);
    timers->all[slot].exists = 1;
    *name = slot + 1;
    return CUTTrue;
}

static __inline__ CUTBoolean cutDeleteTimer(unsigned name)
{
    struct cushim_cut_timer *timer = cushim_cut_find_timer(name);
    if (!timer)
        return CUTFalse;
    timer->exists = 0;
    return CUTTrue;
}

static __inline__ CUTBoolean cutStartTimer(unsigned name)
{
    struct cushim_cut_timer *timer = cushim_cut_find_timer(name);
    if (!timer)
        return CUTFalse;
    timer->running = 1;
    timer->started = cushim_cut_milliseconds();
    return CUTTrue;
}

static __inline__ CUTBoolean cutStopTimer(unsigned name)
{
    struct cushim_cut_timer *timer = cushim_cut_find_timer(name);
    if (!timer)
        return CUTFalse;
    if (timer->running) {
        timer->total += cushim_cut_milliseconds() - timer->started;
        timer->runs++;
    }
    timer->running = 0;
    return CUTTrue;
}

/* A running timer runs on, from zero. */
static __inline__ CUTBoolean cutResetTimer(unsigned name)
{
    struct cushim_cut_timer *timer = cushim_cut_find_timer(name);
    if (!timer)
        return CUTFalse;
    timer->total = timer->runs = 0;
    timer->started = cushim_cut_milliseconds();
    return CUTTrue;
}

static __inline__ float cutGetTimerValue(unsigned name)
{
    const struct cushim_cut_timer *timer = cushim_cut_find_timer(name);
    if (!timer)
        return 0;
    return (float)(timer->total + (timer->running ? cushim_cut_milliseconds() - timer->started : 0));
}

static __inline__ float cutGetAverageTimerValue(unsigned name)
{
    const struct cushim_cut_timer *timer = cushim_cut_find_timer(name);
    return timer && timer->runs ? (float)(timer->total / timer->runs) : 0;
}

#endif
