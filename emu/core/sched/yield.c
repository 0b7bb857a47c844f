/* yield.c: takes the lock on behalf of device code that waits. */
#include "emu/core/sched/yield.h"

#include "emu/core/sched/turn.h"

void cushim_yield_slot(struct cushim_worker *worker, enum cushim_worker_state state)
{
    cushim_worker_lock();
    if (state != CUSHIM_WORKER_RUNNING)
        cushim_command_return_parts(worker->command, &worker->crew.chunk);
    cushim_pool_set_state(worker, state);
    bool is_starved = cushim_pool_is_starved();
    cushim_worker_unlock();
    if (is_starved)
        cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_RESOURCES, cushim_current_thread->place,
                           "waiting for work that cannot start, as the system allows no more threads");
}

static void step_out(struct cushim_worker *worker)
{
    cushim_pool_leave_turn(worker);
    cushim_pool_dispatch(false);
}

static void step_in(struct cushim_worker *worker)
{
    int tenant = worker->command->queue->tenant;
    if (tenant == cushim_turn_tenant() && !cushim_turn_is_over()) {
        cushim_turn_enter();
    } else {
        uint64_t reservation = cushim_turn_reserve(tenant);
        cushim_pool_dispatch(false);
        cushim_turn_await(tenant, reservation);
    }
    worker->uses_turn = true;
}

/* Work that has been found a thread must get its share of the turn, however late that thread wakes. */
static void offer_turn(struct cushim_worker *worker)
{
    if (!cushim_turn_is_over() || cushim_pool_has_work_for_comers())
        return;
    cushim_pool_leave_turn(worker);
    step_in(worker);
}

static void take_step(struct cushim_worker *worker, void (*step)(struct cushim_worker *worker))
{
    if (!worker->command->needs_variables)
        return;
    cushim_worker_lock();
    step(worker);
    cushim_worker_unlock();
}

void cushim_yield_step_out(struct cushim_worker *worker)
{
    take_step(worker, step_out);
}

void cushim_yield_step_in(struct cushim_worker *worker)
{
    take_step(worker, step_in);
}

void cushim_yield_turn(struct cushim_worker *worker)
{
    if (cushim_turn_is_wanted())
        take_step(worker, offer_turn);
}
