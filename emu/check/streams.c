/* streams.c: which launches and copies are ordered before which, by a vector clock for each queue.
 *
 *     a<<<1, 100, 0, s>>>();          threads 1 to 100      s = {s: 101}
 *     cudaEventRecord(e, s);                                e = {s: 101}
 *     b<<<1, 50, 0, s>>>();           threads 101 to 150    s = {s: 151}
 *     cudaStreamWaitEvent(t, e);
 *     c<<<1, 10, 0, t>>>();           threads 151 to 160    t = {s: 101, t: 161}, so c follows a but not b */
#include "emu/check/streams.h"

#include "emu/check/fences.h"
#include "emu/check/lock.h"
#include "emu/check/objects.h"
#include "emu/check/places.h"
#include "emu/core/module/late.h"
#include "emu/core/os/report.h"
#include "emu/core/sched/command.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

#include <search.h>
#include <string.h>

/* A queue or a marker. One that takes a dead one's address takes its record too, which can only hide a race. */
struct clock {
    const void *owner;
    int slot, device, tenant;
    bool is_primary, is_coupled;
    struct cushim_progress progress;
    const struct cushim_progress *shared; /* the copy that its jobs point to */
};

static struct {
    pthread_mutex_t lock; /* guards the rest */
    void *queues, *markers;
    LIST(struct clock *) queue_list;
    struct cushim_progress host, submitted; /* all host threads count as one */
    uint32_t next_number;
    LIST(struct cushim_job *) jobs;
} streams = {.lock = PTHREAD_MUTEX_INITIALIZER, .next_number = 1};

static int by_owner(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct clock *)a)->owner, right = (uintptr_t)((const struct clock *)b)->owner;
    return (left > right) - (left < right);
}

static struct clock *clock_of(void **tree, const void *owner)
{
    struct clock **found = tfind(&(struct clock){.owner = owner}, tree, by_owner);
    if (found)
        return *found;
    struct clock *clock = cushim_check_allocate(sizeof *clock);
    *clock = (struct clock){.owner = owner, .slot = -1};
    tsearch(clock, tree, by_owner);
    return clock;
}

static void join(struct cushim_progress *into, const struct cushim_progress *from)
{
    for (int slot = 0; slot < CUSHIM_STREAM_SLOTS; slot++)
        into->below[slot] = (uint32_t)larger(into->below[slot], from->below[slot]);
}

/* The queue's clock, brought up to what its next command will follow. */
static struct clock *advance(const struct cushim_queue *queue)
{
    struct clock *clock = clock_of(&streams.queues, queue);
    if (clock->slot < 0) {
        clock->slot = (int)(streams.queue_list.count % CUSHIM_STREAM_SLOTS);
        APPEND(&streams.queue_list, clock);
    }
    clock->device = cushim_queue_device(queue);
    clock->tenant = cushim_queue_tenant(queue);
    clock->is_primary = queue->is_primary;
    clock->is_coupled = queue->is_coupled;
    join(&clock->progress, &streams.host);
    FOR_EACH (other, streams.queue_list)
        if (other->tenant == clock->tenant &&
            (clock->is_primary ? other->is_coupled : clock->is_coupled && other->is_primary))
            join(&clock->progress, &other->progress);
    return clock;
}

static void order(struct cushim_job *job, struct clock *clock)
{
    job->slot = clock->slot;
    job->all_ordered_below = job->first;
    for (int slot = 0; slot < CUSHIM_STREAM_SLOTS; slot++)
        if (slot != clock->slot && clock->progress.below[slot] < streams.submitted.below[slot])
            job->all_ordered_below = (uint32_t)smaller(job->all_ordered_below, clock->progress.below[slot]);

    struct cushim_progress others = clock->progress;
    others.below[clock->slot] = 0;
    if (!clock->shared || memcmp(clock->shared, &others, sizeof others) != 0)
        clock->shared = memcpy(cushim_check_allocate(sizeof others), &others, sizeof others);
    job->follows = clock->shared;
    clock->progress.below[clock->slot] = streams.submitted.below[clock->slot] = job->first + job->count;
}

static void reset_clock(const void *node, VISIT visit, int depth)
{
    (void)visit;
    (void)depth;
    (*(struct clock *const *)node)->progress = (struct cushim_progress){0};
}

/* When the numbers run out, everything so far is finished and forgotten. */
static void start_numbers_over(void)
{
    cushim_check_unlock(&streams.lock);
    for (int device = 0; device < cushim_gpu_count(); device++)
        cushim_gpu_wait(device);
    cushim_check_lock(&streams.lock);
    cushim_objects_forget_accesses();
    cushim_fences_forget();
    twalk(streams.queues, reset_clock);
    twalk(streams.markers, reset_clock);
    streams.host = streams.submitted = (struct cushim_progress){0};
    streams.next_number = 1;
    streams.jobs.count = 0;
}

/* Reports need only a kernel's name. */
void cushim_jobs_outlive(const struct cushim_module *module)
{
    struct cushim_kernel *kept = NULL;
    cushim_check_lock(&streams.lock);
    FOR_EACH (job, streams.jobs) {
        size_t index = ((uintptr_t)job->kernel - (uintptr_t)module->kernels) / sizeof *kept;
        if (index >= module->kernel_count)
            continue;
        kept = kept ? kept : cushim_check_allocate(module->kernel_count * sizeof *kept);
        kept[index].name = kept[index].name ? kept[index].name : cushim_text_keep(job->kernel->name);
        job->kernel = &kept[index];
    }
    cushim_check_unlock(&streams.lock);
}

const struct cushim_job *cushim_job_submit(struct cushim_queue *queue, const struct cushim_grid *grid)
{
    cushim_check_lock(&streams.lock);
    struct cushim_job *job = cushim_check_allocate(sizeof *job);
    *job = (struct cushim_job){.block_threads = 1, .slot = -1};
    double threads = 1;
    if (grid) {
        job->kernel = cushim_kernel_as_listed(grid->kernel);
        job->grid_size = grid->size;
        job->block_size = grid->block_size;
        job->block_threads = grid->block_size.x * grid->block_size.y * grid->block_size.z;
        threads = (double)job->block_threads * grid->size.x * grid->size.y * grid->size.z;
    }
    if (queue && threads > UINT32_MAX - streams.next_number)
        start_numbers_over();
    job->first = job->all_ordered_below = streams.next_number;
    if (threads <= UINT32_MAX - streams.next_number)
        job->count = (uint32_t)threads;
    else
        cushim_report_warning("--check cannot look for races in global memory among %.0f threads", threads);
    streams.next_number += job->count;
    if (queue)
        order(job, advance(queue));
    APPEND(&streams.jobs, job);
    cushim_check_unlock(&streams.lock);
    return job;
}

const struct cushim_job *cushim_job_of_thread(uint32_t number)
{
    cushim_check_lock(&streams.lock);
    size_t low = 0, high = streams.jobs.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(streams.jobs.items[middle]->first <= number ? &low : &high) = middle;
    }
    const struct cushim_job *job = streams.jobs.items[low];
    cushim_check_unlock(&streams.lock);
    return job;
}

bool cushim_job_follows(const struct cushim_job *job, const struct cushim_job *other)
{
    return job->slot < 0 || other->slot < 0 || job->slot == other->slot ||
           other->first < job->follows->below[other->slot];
}

void cushim_streams_mark(struct cushim_queue *queue, struct cushim_marker *marker)
{
    cushim_check_lock(&streams.lock);
    clock_of(&streams.markers, marker)->progress = advance(queue)->progress;
    cushim_check_unlock(&streams.lock);
}

void cushim_streams_follow(struct cushim_queue *queue, struct cushim_marker *marker)
{
    cushim_check_lock(&streams.lock);
    join(&advance(queue)->progress, &clock_of(&streams.markers, marker)->progress);
    cushim_check_unlock(&streams.lock);
}

void cushim_streams_waited(int device, struct cushim_queue *queue, struct cushim_marker *marker)
{
    cushim_check_lock(&streams.lock);
    if (marker || queue)
        join(&streams.host, marker ? &clock_of(&streams.markers, marker)->progress : &advance(queue)->progress);
    else
        FOR_EACH (each, streams.queue_list)
            if (each->device == device)
                join(&streams.host, &each->progress);
    if (memcmp(&streams.host, &streams.submitted, sizeof streams.host) == 0)
        cushim_fences_forget();
    cushim_check_unlock(&streams.lock);
}
