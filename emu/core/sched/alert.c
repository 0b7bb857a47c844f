/* alert.c: paces the supervisor. */
#include "emu/core/sched/alert.h"

#include "emu/core/exec/gpu.h"
#include "emu/core/exec/spares.h"
#include "emu/core/sched/lock.h"
#include "emu/support/arithmetic.h"

#define QUICK_PERIOD (50 * MICROSECOND)
#define SLOW_PERIOD (10 * MILLISECOND)
#define OUTPUT_DELAY (50 * MILLISECOND)
#define SPARE_RUNNER_LIFE (2 * SECOND)

enum { QUICK_ROUNDS = 4 };

static struct {
    pthread_cond_t wake;
    unsigned quick_rounds; /* still to go, with the one under way */
    bool is_asleep;
} alert = {.wake = PTHREAD_COND_INITIALIZER};

void cushim_alert_raise(bool is_unattended)
{
    if (alert.is_asleep || (is_unattended && !alert.quick_rounds))
        pthread_cond_signal(&alert.wake);
    if (alert.is_asleep || is_unattended)
        alert.quick_rounds = QUICK_ROUNDS;
    alert.is_asleep = false;
}

void cushim_alert_await(bool is_busy)
{
    if (alert.quick_rounds)
        alert.quick_rounds--;
    if (alert.quick_rounds || is_busy) {
        cushim_schedule_sleep(&alert.wake, alert.quick_rounds ? QUICK_PERIOD : SLOW_PERIOD);
        return;
    }
    alert.is_asleep = true;
    cushim_schedule_sleep(&alert.wake, OUTPUT_DELAY);
    if (!alert.is_asleep)
        return;
    /* A GPU's driver writes out a finished kernel's text by itself, unless the program exits first. */
    cushim_schedule_unlock();
    for (int device = 0; device < cushim_gpu_count(); device++)
        cushim_output_flush(device);
    cushim_schedule_lock();
    if (alert.is_asleep && !cushim_schedule_sleep(&alert.wake, SPARE_RUNNER_LIFE)) {
        cushim_schedule_unlock();
        cushim_spares_destroy();
        cushim_schedule_lock();
    }
    while (alert.is_asleep)
        cushim_schedule_sleep(&alert.wake, 0);
}
