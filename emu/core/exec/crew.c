/* crew.c: switches between a pthread's resident blocks, and finds runners for them. */
#include "emu/core/exec/crew.h"

#include "emu/core/exec/readers.h"
#include "emu/core/exec/spares.h"

#include <assert.h>

enum { SPARES_AT_ONCE = 32 };
enum { PREFETCHED_RUNNERS = 8, PREFETCHED_STACK_LINES = 7, SLOTS_DISTANCE = 2048 };

/* Finding runners */

static void adopt_spares(struct cushim_crew *crew)
{
    STAILQ_INIT(&crew->spare);
    cushim_spares_take(&crew->spare, SPARES_AT_ONCE);
    struct cushim_runner *runner;
    STAILQ_FOREACH (runner, &crew->spare, link) {
        cushim_runner_restart(runner, crew);
        APPEND(&crew->runners, runner);
    }
}

static struct cushim_runner *find_runner(struct cushim_crew *crew)
{
    if (!RESERVE(&crew->runners, SPARES_AT_ONCE + 1))
        return NULL;
    if (STAILQ_EMPTY(&crew->spare) && crew->resident)
        adopt_spares(crew);
    while (!STAILQ_EMPTY(&crew->spare)) {
        struct cushim_runner *spare = cushim_runners_take_first(&crew->spare);
        if (spare->main.bytes >= crew->stack_bytes)
            return spare;
        REMOVE(&crew->runners, spare);
        cushim_runner_destroy(spare);
    }
    struct cushim_runner *runner = cushim_runner_create(crew, crew->stack_bytes, crew->serve);
    if (runner)
        APPEND(&crew->runners, runner);
    return runner;
}

bool cushim_crew_add(struct cushim_crew *crew)
{
    if (!crew->resident) {
        STAILQ_INIT(&crew->ready);
        STAILQ_INIT(&crew->held);
    }
    struct cushim_runner *runner = find_runner(crew);
    if (!runner)
        return false;
    runner->suspended_thread = &runner->thread;
    STAILQ_INSERT_HEAD(&crew->ready, runner, link);
    crew->resident++;
    return true;
}

void cushim_crew_trim(struct cushim_crew *crew)
{
    if (crew->runners.count == 1)
        return;
    STAILQ_INIT(&crew->spare);
    for (size_t i = 1; i < crew->runners.count; i++)
        STAILQ_INSERT_TAIL(&crew->spare, crew->runners.items[i], link);
    cushim_spares_give(&crew->spare);
    STAILQ_INSERT_TAIL(&crew->spare, crew->runners.items[0], link);
    crew->runners.count = 1;
}

void cushim_crew_dismiss(struct cushim_crew *crew)
{
    FOR_EACH (runner, crew->runners)
        cushim_runner_destroy(runner);
    CLEAR(&crew->runners);
    STAILQ_INIT(&crew->spare);
    crew->resident = 0;
}

/* Switching */

/* Hundreds of blocks leave nothing of one another in the TLB and the nearer caches. A miss of the TLB holds up even a
 * prefetch, but several overlap, so they come in batches. Returns for how many runners. */
static uint32_t prefetch(const struct cushim_runner *runner)
{
    const struct cushim_grid *grid = runner->crew->grid;
    bool has_shared = grid->kernel->static_shared_bytes || grid->dynamic_shared_bytes;
    uint32_t count = 0;
    for (; runner && count < PREFETCHED_RUNNERS; runner = STAILQ_NEXT(runner, link), count++) {
        const char *top = runner->context->suspended;
        for (size_t line = 0; line < PREFETCHED_STACK_LINES; line++)
            __builtin_prefetch(top + line * CUSHIM_CACHE_LINE_BYTES);
        __builtin_prefetch(top + SLOTS_DISTANCE);
        __builtin_prefetch(&runner->thread);
        if (has_shared)
            __builtin_prefetch(runner->block.shared);
    }
    return count;
}

static inline void run_first_ready(struct cushim_crew *crew, struct cushim_context *from)
{
    struct cushim_runner *next = cushim_runners_take_first(&crew->ready);
    if (crew->prefetched)
        crew->prefetched--;
    else if (cushim_crew_has_ready(crew))
        crew->prefetched = prefetch(STAILQ_FIRST(&crew->ready));
    cushim_current_thread = next->suspended_thread;
    CUSHIM_TELL_READERS(block_resumes, next->reader_states[reader]);
    cushim_context_switch(from, next->context, 0);
}

void cushim_crew_enter(struct cushim_crew *crew)
{
    run_first_ready(crew, &crew->home);
}

static inline void suspend(struct cushim_runner *runner, struct cushim_runners *queue)
{
    assert(cushim_crew_has_ready(runner->crew));
    runner->suspended_thread = cushim_current_thread;
    STAILQ_INSERT_TAIL(queue, runner, link);
    run_first_ready(runner->crew, runner->context);
}

void cushim_crew_yield(struct cushim_runner *runner)
{
    suspend(runner, &runner->crew->ready);
}

void cushim_crew_hold(struct cushim_runner *runner)
{
    suspend(runner, &runner->crew->held);
}

void cushim_crew_retire(struct cushim_runner *runner)
{
    struct cushim_crew *crew = runner->crew;
    STAILQ_INSERT_HEAD(&crew->spare, runner, link);
    if (!cushim_crew_has_ready(crew))
        cushim_crew_release(crew);
    if (--crew->resident)
        run_first_ready(crew, runner->context);
    else
        cushim_context_switch(runner->context, &crew->home, 0);
}
