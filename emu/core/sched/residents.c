/* residents.c: shares out the blocks that a GPU would keep resident.
 *
 * A block stays on its pthread, so the first worker to arrive must leave room for the rest. With four slots and 528
 * blocks, each takes 132. If only two slots are free, their workers find that nobody else is coming, and take 264. */
#include "emu/core/sched/residents.h"

#include "emu/core/sched/launch.h"
#include "emu/core/sched/yield.h"
#include "emu/support/arithmetic.h"

bool cushim_residents_have_room(const struct cushim_worker *worker)
{
    const struct cushim_crew *crew = &worker->crew;
    const struct cushim_launch_command *launch = (const struct cushim_launch_command *)worker->command;
    if (cushim_grid_needs_pthreads(crew->grid) || cushim_fault_raised(crew->device))
        return false;
    return !cushim_chunk_is_empty(crew->chunk) ||
           (crew->resident * worker->sharers < launch->most_resident && cushim_command_parts_left(worker->command));
}

void cushim_residents_seek_room(struct cushim_worker *worker)
{
    if (cushim_grid_needs_pthreads(worker->crew.grid) || !cushim_command_parts_left(worker->command) ||
        cushim_residents_have_room(worker))
        return;
    cushim_worker_lock();
    cushim_schedule_reopen(worker->command);
    cushim_pool_dispatch(false);
    if (!cushim_pool_has_work_for_comers())
        worker->sharers = worker->command->workers;
    cushim_worker_unlock();
}

/* Blocks that may spin are dealt singly. But neighbours share cache lines, so those that stay are best kept together.
 */
static bool take_blocks(struct cushim_worker *worker, uint64_t more)
{
    struct cushim_crew *crew = &worker->crew;
    const struct cushim_launch_command *launch = (const struct cushim_launch_command *)worker->command;
    if (!crew->take_chunk(crew))
        return false;
    uint64_t room = divide_up(launch->most_resident, worker->sharers) - crew->resident - 1;
    if (crew->grid->kernel->flags & CUSHIM_KERNEL_POLLS && !crew->grid->cooperative)
        worker->blocks_taken += cushim_command_extend_parts(worker->command, &crew->chunk, smaller(more, room));
    return true;
}

bool cushim_residents_add(struct cushim_worker *worker, uint64_t more)
{
    struct cushim_crew *crew = &worker->crew;
    if (!cushim_residents_have_room(worker))
        return false;
    if (worker->state != CUSHIM_WORKER_RUNNING)
        cushim_yield_slot(worker, CUSHIM_WORKER_RUNNING);
    if (cushim_chunk_is_empty(crew->chunk) && !take_blocks(worker, more))
        return false;
    struct cushim_runner *runner = cushim_current_runner();
    cushim_runner_shield(runner, true);
    if (!cushim_crew_add(crew))
        cushim_runner_fail(runner, CUSHIM_FAULT_RESOURCES, cushim_current_thread->place,
                           "out of memory for the stacks of %u blocks that wait", crew->resident + 1);
    cushim_runner_shield(runner, false);
    return true;
}
