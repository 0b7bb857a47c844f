/* spares.c: makes and destroys runners, and keeps the idle ones in a list under a lock of its own. */
#include "emu/core/exec/spares.h"

#include "emu/core/exec/fibers.h"
#include "emu/core/exec/readers.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct cushim_runners spares = STAILQ_HEAD_INITIALIZER(spares);

struct cushim_runner *cushim_runner_create(struct cushim_crew *crew, size_t stack_bytes, void (*entry)(void *))
{
    struct cushim_runner *runner = aligned_alloc(_Alignof(struct cushim_runner), sizeof *runner);
    if (!runner)
        return NULL;
    *runner = (struct cushim_runner){
        .thread.block = &runner->block, .crew = crew, .context = &runner->main, .is_shielded = true};
    if (cushim_window_map(&runner->window) && cushim_context_create(&runner->main, stack_bytes, entry, runner))
        return runner;
    cushim_runner_destroy(runner);
    return NULL;
}

void cushim_runner_destroy(struct cushim_runner *runner)
{
    CUSHIM_TELL_READERS(forget, runner->reader_states[reader]);
    cushim_fibers_destroy(runner->fibers);
    if (runner->main.bottom)
        cushim_context_destroy(&runner->main);
    cushim_window_unmap(&runner->window);
    free(runner->last_errors);
    free(runner);
}

void cushim_runner_restart(struct cushim_runner *runner, struct cushim_crew *crew)
{
    if (runner->crew == crew)
        return;
    runner->crew = crew;
    cushim_context_restart(&runner->main);
    if (runner->fibers)
        cushim_fibers_restart(runner->fibers);
}

/* The latest go first, since their pages are the likeliest to be cached. */
void cushim_spares_give(struct cushim_runners *runners)
{
    pthread_mutex_lock(&lock);
    STAILQ_CONCAT(runners, &spares);
    STAILQ_CONCAT(&spares, runners);
    pthread_mutex_unlock(&lock);
}

void cushim_spares_take(struct cushim_runners *runners, size_t count)
{
    pthread_mutex_lock(&lock);
    for (; count && !STAILQ_EMPTY(&spares); count--) {
        struct cushim_runner *runner = cushim_runners_take_first(&spares);
        STAILQ_INSERT_TAIL(runners, runner, link);
    }
    pthread_mutex_unlock(&lock);
}

void cushim_spares_destroy(void)
{
    struct cushim_runners all = STAILQ_HEAD_INITIALIZER(all);
    cushim_spares_take(&all, SIZE_MAX);
    while (!STAILQ_EMPTY(&all))
        cushim_runner_destroy(cushim_runners_take_first(&all));
}
