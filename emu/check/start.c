/* start.c: attaches the checker to the core when the first checked module is loaded, and sums up at exit. */
#include "emu/check/block.h"
#include "emu/check/hooks.h"
#include "emu/check/places.h"
#include "emu/check/report.h"
#include "emu/core/module/module.h"
#include "emu/core/os/report.h"

#include <unistd.h>

enum { FINDING_STATUS = 66 };

static const void *launching(struct cushim_queue *queue, const struct cushim_grid *grid)
{
    return cushim_job_submit(queue, grid);
}

static const struct cushim_allocator allocator = {cushim_allocations_acquire, cushim_allocations_release};

static void block_ends(const struct cushim_block *block)
{
    (void)block;
    cushim_findings_release();
}

static const struct cushim_reader reader = {
    .launching = launching,
    .block_starts = cushim_block_starts,
    .block_resumes = cushim_block_resumes,
    .forget = cushim_block_forget,
    .block_ends = block_ends,
    .read = cushim_check_event,
    .read_lane = cushim_check_lane,
    .collective_ends = cushim_block_collective_ends,
    .barrier_opens = cushim_block_barrier_opens,
    .reports_faults = true,
};

static struct cushim_observer observer = {
    .freeing = cushim_allocations_freeing,
    .copying = cushim_transfers_copying,
    .filling = cushim_transfers_filling,
    .computed = cushim_transfers_computed,
    .marked = cushim_streams_mark,
    .following = cushim_streams_follow,
    .waited = cushim_streams_waited,
    .resetting = cushim_allocations_report_leaks,
};

static void forget(const struct cushim_module *module)
{
    cushim_places_forget();
    cushim_jobs_outlive(module);
    cushim_objects_forget_library(module);
}

static struct cushim_unload_watcher watcher = {.forget = forget};
static pid_t checked_process;

void cushim_check_start(const struct cushim_span *constants, uint64_t count)
{
    if (!checked_process) {
        struct cushim_allocation early;
        if (cushim_heap_next(NULL, &early)) {
            cushim_report_error(NULL, "code built with --check was loaded after device memory had been allocated; "
                                      "build the main program with --check too");
            _exit(2);
        }
        if (!cushim_subscribe(&reader)) {
            cushim_report_error(NULL, "--check cannot start, since too many others already follow the kernels");
            _exit(2);
        }
        checked_process = getpid();
        cushim_suppressions_load();
        cushim_objects_start();
        cushim_observe(&observer);
        cushim_module_watch(&watcher);
        cushim_heap_allocator = &allocator;
    }
    cushim_objects_add_constants(constants, count);
}

static void finish(void)
{
    if (checked_process != getpid())
        return;
    cushim_allocations_report_leaks(-1);
    if (cushim_findings_summarize()) {
        fflush(NULL);
        _exit(FINDING_STATUS);
    }
}

/* After the program's own destructors, which may free memory, and after gcov's at priority 100, which _exit would skip.
 * Compilers warn of a destructor attribute below 101. */
__attribute__((used, section(".fini_array.00099"))) static void (*finish_last)(void) = finish;
