/* worker.c: each pthread's worker, which lasts as long as the pthread does. */
#include "emu/core/sched/worker.h"

#include "emu/core/os/signals.h"
#include "emu/support/arithmetic.h"

#include <string.h>

#define SIGNAL_DOUBT_PERIOD (50 * MICROSECOND)

enum { SIGNAL_DOUBTS_ALWAYS_HEEDED = 1000 };

static __thread struct cushim_worker own_worker;
static pthread_key_t clean_up_key;

static void clean_up(void *data)
{
    struct cushim_worker *worker = data;
    cushim_crew_dismiss(&worker->crew);
    cushim_signals_remove_stack(worker->crew.signal_stack);
    memset(worker, 0, sizeof *worker);
}

static void create_key(void)
{
    pthread_key_create(&clean_up_key, clean_up);
}

struct cushim_worker *cushim_worker_of_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct cushim_worker *worker = &own_worker;
    if (!worker->pthread) {
        worker->pthread = pthread_self();
        pthread_once(&once, create_key);
        pthread_setspecific(clean_up_key, worker);
    }
    return worker;
}

void cushim_worker_doubt_signals(struct cushim_worker *worker)
{
    /* Checking takes longer than a small launch does, so in a long, quick run of them it is done only now and then. */
    uint64_t now = cushim_nanoseconds();
    if (++worker->signal_doubts > SIGNAL_DOUBTS_ALWAYS_HEEDED && now - worker->last_signal_doubt < SIGNAL_DOUBT_PERIOD)
        return;
    worker->last_signal_doubt = now;
    worker->has_checked_signals = false;
}

void cushim_worker_lock(void)
{
    cushim_runner_shield(cushim_current_runner(), true);
    cushim_schedule_lock();
}

void cushim_worker_unlock(void)
{
    cushim_schedule_unlock();
    cushim_runner_shield(cushim_current_runner(), false);
}

/* Only a launch's parts are ever given back. */
static bool take_returned(struct cushim_worker *worker, struct cushim_chunk *chunk)
{
    cushim_worker_lock();
    bool has_taken = cushim_command_take_returned(worker->command, chunk);
    cushim_worker_unlock();
    return has_taken;
}

bool cushim_worker_take(struct cushim_worker *worker, struct cushim_chunk *chunk)
{
    struct cushim_command *command = worker->command;
    if (worker->state != CUSHIM_WORKER_RUNNING || cushim_fault_raised(command->device))
        return false;
    return (command->returned_count && take_returned(worker, chunk)) || cushim_command_take_parts(command, chunk);
}
