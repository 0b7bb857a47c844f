/* queue.c: submits commands, keeps the order between primary and coupled queues, and waits. */
#include "emu/core/sched/queue.h"

#include "emu/core/exec/gpu.h"
#include "emu/core/exec/readers.h"
#include "emu/core/memory/protection.h"
#include "emu/core/module/tenant.h"
#include "emu/core/sched/launch.h"
#include "emu/core/sched/observer.h"
#include "emu/core/sched/pool.h"
#include "emu/core/sched/process.h"
#include "emu/core/sched/wait.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>

/* A host that submits faster than the pool works is held back each time that a queue grows by this much. It is let go
 * after a while, because the queue may itself be waiting for the host. */
enum { DEEP_QUEUE = 4096 };
#define DEEP_QUEUE_PATIENCE SECOND

static struct cushim_queue primary_queues[CUSHIM_MAX_TENANTS];

struct cushim_queue *cushim_queue_primary(int tenant)
{
    static atomic_bool is_set_up[CUSHIM_MAX_TENANTS];
    struct cushim_queue *queue = &primary_queues[tenant];
    if (is_set_up[tenant])
        return queue;
    cushim_process_prepare();
    cushim_schedule_lock();
    if (!is_set_up[tenant])
        *queue = (struct cushim_queue){.device = cushim_tenant_device(tenant), .tenant = tenant, .is_primary = true};
    is_set_up[tenant] = true;
    cushim_schedule_unlock();
    return queue;
}

struct cushim_queue *cushim_queue_create(int tenant, bool coupled)
{
    int device = cushim_queue_primary(tenant)->device;
    struct cushim_queue *queue = malloc(sizeof *queue);
    if (queue)
        *queue = (struct cushim_queue){.device = device, .tenant = tenant, .is_coupled = coupled};
    return queue;
}

void cushim_queue_release(struct cushim_queue *queue)
{
    cushim_schedule_lock();
    queue->is_released = true;
    if (!queue->depth)
        free(queue);
    cushim_schedule_unlock();
}

int cushim_queue_device(const struct cushim_queue *queue)
{
    return queue->device;
}

int cushim_queue_tenant(const struct cushim_queue *queue)
{
    return queue->tenant;
}

/* Submitting */

/* Makes later work on `queue` follow what `leader` holds now. */
static bool follow_queue(struct cushim_queue *queue, struct cushim_queue *leader)
{
    if (!leader->depth || leader->last_work < queue->last_work)
        return true;
    struct cushim_marker *marker = cushim_marker_create();
    if (!marker)
        return false;
    cushim_schedule_append(leader, &marker->command);
    struct cushim_command *follow = cushim_command_for_follow(marker);
    if (follow)
        cushim_schedule_append(queue, follow);
    return follow;
}

static bool follow_coupling(struct cushim_queue *queue)
{
    if (queue->is_coupled)
        return follow_queue(queue, &primary_queues[queue->tenant]);
    if (!queue->is_primary)
        return true;
    /* What is older, the primary queue follows already. */
    for (struct cushim_command *newer =
             cushim_backlog_last(cushim_schedule_backlog(queue->tenant, CUSHIM_BACKLOG_OF_COUPLED));
         newer && newer->ticket > queue->last_work;
         newer = TAILQ_PREV(newer, cushim_commands, links[CUSHIM_BACKLOG_OF_COUPLED]))
        if (newer->queue != queue && newer == cushim_backlog_last(&newer->queue->backlog) &&
            !follow_queue(queue, newer->queue))
            return false;
    return true;
}

static struct cushim_goal goal_of_queue(struct cushim_queue *queue)
{
    return (struct cushim_goal){queue->is_primary ? cushim_schedule_backlog(queue->tenant, CUSHIM_BACKLOG_OF_COUPLED)
                                                  : &queue->backlog,
                                cushim_schedule_last_ticket()};
}

static void hold_back(struct cushim_queue *queue)
{
    uint64_t middle = (cushim_queue_head(queue)->ticket + cushim_schedule_last_ticket()) / 2;
    cushim_wait_at_most(&(struct cushim_goal){&queue->backlog, middle}, DEEP_QUEUE_PATIENCE);
}

/* Takes the command, which may be null for want of memory. */
static bool submit(struct cushim_queue *queue, struct cushim_command *command)
{
    if (!command)
        return false;
    cushim_schedule_lock();
    bool has_workers = cushim_process_start();
    bool was_idle = !queue->depth, is_ordered = follow_coupling(queue);
    if (is_ordered) {
        cushim_schedule_append(queue, command);
        queue->last_work = command->ticket;
    } else {
        cushim_command_destroy(command);
    }
    /* Behind other commands, it changes nothing yet. */
    if (was_idle) {
        cushim_schedule_advance();
        cushim_pool_dispatch(true);
    }
    if (!has_workers) {
        struct cushim_goal goal = goal_of_queue(queue);
        cushim_wait_for(&goal);
    } else if (queue->depth >= queue->depth_let_through + DEEP_QUEUE) {
        hold_back(queue);
        queue->depth_let_through = queue->depth >= DEEP_QUEUE ? queue->depth : 0;
    }
    cushim_schedule_unlock();
    return is_ordered;
}

static bool launch_observed(struct cushim_queue *queue, const struct cushim_grid *grid)
{
    struct cushim_grid annotated = *grid;
    cushim_readers_annotate(queue, &annotated);
    /* The hooks need the packed parameters for longer than the submitted command may live. */
    struct cushim_launch_command *model = cushim_launch_command_create(&annotated);
    if (!model)
        return false;
    CUSHIM_NOTIFY(before_launch, queue, &model->grid);
    bool is_submitted = submit(queue, (struct cushim_command *)cushim_launch_command_create(&model->grid));
    if (is_submitted)
        CUSHIM_NOTIFY(after_launch, queue, &model->grid);
    free(model);
    return is_submitted;
}

bool cushim_queue_launch(struct cushim_queue *queue, const struct cushim_grid *grid)
{
    if (cushim_observers || cushim_readers.count)
        return launch_observed(queue, grid);
    return submit(queue, (struct cushim_command *)cushim_launch_command_create(grid));
}

bool cushim_queue_copy(struct cushim_queue *queue, const struct cushim_transfer *transfer)
{
    CUSHIM_NOTIFY(copying, queue, transfer);
    return submit(queue, cushim_command_for_transfer(transfer));
}

bool cushim_queue_fill(struct cushim_queue *queue, const struct cushim_fill *fill)
{
    CUSHIM_NOTIFY(filling, queue, fill);
    return submit(queue, cushim_command_for_fill(fill));
}

struct call {
    struct cushim_command command;
    cushim_host_function *function;
    void *data;
};

static void run_call(struct cushim_command *command, struct cushim_worker *worker)
{
    (void)worker;
    const struct call *call = (struct call *)command;
    cushim_output_flush(command->device);
    call->function(call->data, cushim_fault_raised(command->device));
}

bool cushim_queue_call(struct cushim_queue *queue, cushim_host_function *function, void *data)
{
    struct call *call = cushim_command_create(CUSHIM_COMMAND_CALL, sizeof *call, sizeof *call);
    if (!call)
        return false;
    call->command.run = run_call;
    call->function = function;
    call->data = data;
    return submit(queue, &call->command);
}

struct cushim_marker *cushim_queue_mark(struct cushim_queue *queue)
{
    struct cushim_marker *marker = cushim_marker_create();
    if (!marker)
        return NULL;
    cushim_marker_retain(marker);
    if (!submit(queue, &marker->command)) {
        cushim_marker_release(marker);
        return NULL;
    }
    CUSHIM_NOTIFY(marked, queue, marker);
    return marker;
}

bool cushim_queue_follow(struct cushim_queue *queue, struct cushim_marker *marker)
{
    CUSHIM_NOTIFY(following, queue, marker);
    return submit(queue, cushim_command_for_follow(marker));
}

void cushim_queue_defer(struct cushim_queue *queue, struct cushim_queue *leader)
{
    cushim_schedule_lock();
    struct cushim_marker *marker = leader->depth ? cushim_marker_create() : NULL;
    if (marker) {
        cushim_schedule_defer(&marker->command, cushim_backlog_last(&leader->backlog));
        cushim_schedule_append(queue, &marker->command);
        cushim_schedule_advance();
    }
    cushim_schedule_unlock();
}

/* Waiting */

static enum cushim_fault catch_up(int device)
{
    enum cushim_fault fault = cushim_fault_notice(device);
    if (fault != CUSHIM_FAULT_FORKED)
        cushim_output_flush(device);
    cushim_protection_host_resumes();
    return fault;
}

enum cushim_fault cushim_gpu_wait(int device)
{
    cushim_schedule_lock();
    cushim_wait_for(&(struct cushim_goal){cushim_schedule_backlog(device, CUSHIM_BACKLOG_OF_DEVICE),
                                          cushim_schedule_last_ticket()});
    cushim_schedule_unlock();
    CUSHIM_NOTIFY(waited, device, NULL, NULL);
    return catch_up(device);
}

static const struct cushim_command *find_last_work(int tenant, uint64_t ticket)
{
    const struct cushim_command *command =
        cushim_backlog_last(cushim_schedule_backlog(cushim_tenant_device(tenant), CUSHIM_BACKLOG_OF_DEVICE));
    while (command && (command->ticket > ticket || command->queue->tenant != tenant))
        command = TAILQ_PREV(command, cushim_commands, links[CUSHIM_BACKLOG_OF_DEVICE]);
    return command;
}

enum cushim_fault cushim_tenant_wait(int tenant)
{
    int device = cushim_tenant_device(tenant);
    if (!cushim_tenants_share())
        return cushim_gpu_wait(device);
    cushim_schedule_lock();
    uint64_t ticket = cushim_schedule_last_ticket();
    for (const struct cushim_command *last; (last = find_last_work(tenant, ticket));)
        cushim_wait_for(&(struct cushim_goal){&last->queue->backlog, last->ticket});
    cushim_schedule_unlock();
    CUSHIM_NOTIFY(waited, device, NULL, NULL);
    return catch_up(device);
}

enum cushim_fault cushim_queue_wait(struct cushim_queue *queue)
{
    int device = queue->device;
    cushim_schedule_lock();
    struct cushim_goal goal = goal_of_queue(queue);
    cushim_wait_for(&goal);
    cushim_schedule_unlock();
    CUSHIM_NOTIFY(waited, device, queue, NULL);
    return catch_up(device);
}

bool cushim_queue_is_idle(struct cushim_queue *queue)
{
    int device = queue->device;
    cushim_schedule_lock();
    struct cushim_goal goal = goal_of_queue(queue);
    bool is_idle = cushim_goal_is_met(&goal);
    cushim_schedule_unlock();
    if (is_idle)
        CUSHIM_NOTIFY(waited, device, queue, NULL);
    catch_up(device);
    return is_idle;
}

enum cushim_fault cushim_marker_wait(struct cushim_marker *marker)
{
    const struct cushim_command *place = &marker->command;
    cushim_schedule_lock();
    if (!marker->reached_at)
        cushim_wait_for(&(struct cushim_goal){&place->queue->backlog, place->ticket});
    cushim_schedule_unlock();
    CUSHIM_NOTIFY(waited, place->device, NULL, marker);
    return catch_up(place->device);
}

bool cushim_marker_is_reached(struct cushim_marker *marker)
{
    bool is_reached = marker->reached_at;
    if (is_reached)
        CUSHIM_NOTIFY(waited, marker->command.device, NULL, marker);
    catch_up(marker->command.device);
    return is_reached;
}
