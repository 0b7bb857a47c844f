/* spares.c: a list of runners, under a lock of its own. */
#include "emu/core/exec/spares.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct cushim_runners spares = STAILQ_HEAD_INITIALIZER(spares);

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
