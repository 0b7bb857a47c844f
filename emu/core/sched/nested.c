/* nested.c: hangs a kernel's own launches, copies and fills on its command, where the schedule finds them. */
#include "emu/core/sched/nested.h"

#include "emu/core/sched/launch.h"
#include "emu/core/sched/schedule.h"
#include "emu/core/sched/worker.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The top two bits of a name say what it was made for. */
#define NEW_NAMES (UINT64_C(1) << 62)
#define BLOCK_NAMES (UINT64_C(2) << 62)
#define THREAD_NAMES (UINT64_C(3) << 62)

/* What a family's tree of queues holds. */
struct named_queue {
    uint64_t name;
    struct cushim_queue queue;
};

uint64_t cushim_nested_new_name(void)
{
    static atomic_uint_fast64_t count;
    return NEW_NAMES + count++;
}

static uint64_t block_number(void)
{
    const struct cushim_block *block = cushim_current_thread->block;
    return ((uint64_t)block->index.z * block->grid_size.y + block->index.y) * block->grid_size.x + block->index.x;
}

uint64_t cushim_nested_block_queue(void)
{
    return BLOCK_NAMES + block_number();
}

uint64_t cushim_nested_thread_queue(void)
{
    return THREAD_NAMES + block_number() * CUSHIM_MAX_BLOCK_THREADS + cushim_current_thread->rank;
}

static int by_name(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* A new one is zeros but for its name. */
static void *find_or_add(void **tree, uint64_t name, size_t bytes)
{
    void **found = tfind(&name, tree, by_name);
    if (found)
        return *found;
    uint64_t *added = calloc(1, bytes);
    if (!added)
        return NULL;
    *added = name;
    if (tsearch(added, tree, by_name))
        return added;
    free(added);
    return NULL;
}

static struct cushim_command *running_command(void)
{
    return cushim_current_worker()->command;
}

static struct cushim_family *own_family(void)
{
    struct cushim_command *parent = running_command();
    if (!parent->family && (parent->family = calloc(1, sizeof *parent->family))) {
        TAILQ_INIT(&parent->family->busy_queues);
        TAILQ_INIT(&parent->family->tails);
    }
    return parent->family;
}

/* Takes the child, which may be null for want of memory. The caller holds the schedule's lock. */
static bool adopt(uint64_t queue_name, struct cushim_command *child)
{
    if (!child)
        return false;
    struct cushim_family *family = own_family();
    if (family && queue_name == CUSHIM_NESTED_TAIL) {
        TAILQ_INSERT_TAIL(&family->tails, child, place);
        return true;
    }
    struct named_queue *named = family ? find_or_add(&family->queues, queue_name, sizeof *named) : NULL;
    if (!named) {
        cushim_command_destroy(child);
        return false;
    }
    named->queue.parent = running_command();
    named->queue.device = running_command()->device;
    named->queue.tenant = running_command()->queue->tenant;
    cushim_schedule_defer(child, family->latest ? family->latest : &family->grid);
    family->latest = child;
    cushim_schedule_append(&named->queue, child);
    cushim_schedule_advance();
    return true;
}

static bool submit(uint64_t queue, struct cushim_command *child)
{
    cushim_schedule_lock();
    bool is_adopted = adopt(queue, child);
    cushim_schedule_unlock();
    return is_adopted;
}

bool cushim_nested_launch(uint64_t queue, const struct cushim_grid *grid)
{
    return submit(queue, (struct cushim_command *)cushim_launch_command_create(grid));
}

bool cushim_nested_copy(uint64_t queue, const struct cushim_transfer *transfer)
{
    return submit(queue, cushim_command_for_transfer(transfer));
}

bool cushim_nested_fill(uint64_t queue, const struct cushim_fill *fill)
{
    return submit(queue, cushim_command_for_fill(fill));
}

static struct cushim_named_event *find_event(uint64_t name)
{
    struct cushim_family *family = own_family();
    return family ? find_or_add(&family->events, name, sizeof(struct cushim_named_event)) : NULL;
}

/* Nothing can follow the tail, so an event there is left as it was. */
bool cushim_nested_mark(uint64_t queue, uint64_t event_name)
{
    if (queue == CUSHIM_NESTED_TAIL)
        return true;
    cushim_schedule_lock();
    struct cushim_named_event *event = find_event(event_name);
    struct cushim_marker *marker = event ? cushim_marker_create() : NULL;
    bool is_marked = false;
    if (marker) {
        cushim_marker_retain(marker);
        is_marked = adopt(queue, &marker->command);
        struct cushim_marker *unwanted = is_marked ? event->marker : marker;
        if (is_marked)
            event->marker = marker;
        cushim_marker_release(unwanted);
    }
    cushim_schedule_unlock();
    return is_marked;
}

bool cushim_nested_follow(uint64_t queue, uint64_t event_name)
{
    cushim_schedule_lock();
    struct cushim_named_event *event = find_event(event_name);
    bool follows = event && (!event->marker || adopt(queue, cushim_command_for_follow(event->marker)));
    cushim_schedule_unlock();
    return follows;
}

uint32_t *cushim_nested_last_error(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    if (!runner->last_errors) {
        cushim_runner_shield(runner, true);
        runner->last_errors = malloc(CUSHIM_MAX_BLOCK_THREADS * sizeof *runner->last_errors);
        if (!runner->last_errors)
            cushim_runner_fail(runner, CUSHIM_FAULT_RESOURCES, NULL, "out of memory for its threads' last errors");
        cushim_runner_shield(runner, false);
    }
    if (runner->block_of_last_errors != runner->blocks_started)
        memset(runner->last_errors, 0, runner->block_threads * sizeof *runner->last_errors);
    runner->block_of_last_errors = runner->blocks_started;
    return &runner->last_errors[cushim_current_thread->rank];
}
