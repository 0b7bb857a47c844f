/* yield.h: how a block that waits makes way for the work that it may be waiting for. Device code calls these,
 * without the lock. */
#ifndef CUSHIM_CORE_YIELD_H
#define CUSHIM_CORE_YIELD_H

#include "emu/core/sched/pool.h"

/* As cushim_pool_set_state. Call it again now and then: it ends the launch if the system has long
 * refused a thread to the work that the caller may be waiting for. */
void cushim_yield_slot(struct cushim_worker *worker, enum cushim_worker_state state);

/* Between the first two, the block must not touch the variables, and other
 * devices may have their turn. The third does both if one of them is due. */
void cushim_yield_step_out(struct cushim_worker *worker);
void cushim_yield_step_in(struct cushim_worker *worker);
void cushim_yield_turn(struct cushim_worker *worker);

#endif
