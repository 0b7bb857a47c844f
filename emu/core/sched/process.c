/* process.c: starts the scheduler's threads, and does without them after a fork. */
#include "emu/core/sched/process.h"

#include "emu/core/os/image.h"
#include "emu/core/os/report.h"
#include "emu/core/sched/pool.h"
#include "emu/core/sched/supervisor.h"
#include "emu/core/sched/wait.h"

#include <stdlib.h>

static atomic_bool is_exiting;

void cushim_process_prepare(void)
{
    static atomic_bool is_prepared;
    if (is_prepared)
        return;
    cushim_image_pin();
    cushim_report_prepare();
    is_prepared = true;
}

static void note_exit(void)
{
    is_exiting = true;
}

bool cushim_process_is_exiting(void)
{
    return is_exiting;
}

static void disown_threads(void)
{
    cushim_pool_forget();
    cushim_fault_all_forked();
    cushim_wait_forget();
    cushim_schedule_forget();
}

bool cushim_process_start(void)
{
    static bool has_started;
    if (!has_started) {
        has_started = true;
        pthread_atfork(cushim_schedule_lock, cushim_schedule_unlock, disown_threads);
        atexit(note_exit);
        cushim_pool_start(cushim_supervisor_start());
        if (!cushim_pool_has_threads())
            cushim_report_warning("cannot start a thread, so each launch and copy finishes before it returns");
    }
    return cushim_pool_has_threads();
}
