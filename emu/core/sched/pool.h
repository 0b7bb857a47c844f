/* pool.h: the threads that run commands.
 *
 * There are CUSHIM_THREADS slots, and a worker needs one to start on a command. Workers are the pool's own threads, and
 * host threads that wait. Waking a thread takes far longer than a small kernel does, and the host usually waits soon
 * after it submits. So light work wakes nobody, and heavy work leaves one slot for the host; if the host does not come,
 * the supervisor steps in. */
#ifndef CUSHIM_CORE_POOL_H
#define CUSHIM_CORE_POOL_H

#include "emu/core/sched/schedule.h"
#include "emu/core/sched/worker.h"

LIST_HEAD(cushim_workers, cushim_worker);

/* The workers that are inside a command. */
extern struct cushim_workers cushim_busy_workers;

/* Starts the first thread, unless there is no supervisor. Without threads, whoever submits work must wait for it. */
void cushim_pool_start(bool has_supervisor);
bool cushim_pool_has_threads(void);

/* Finds workers for the open commands. `host_is_coming` leaves a slot for the caller. */
void cushim_pool_dispatch(bool host_is_coming);

/* Whether a worker may start on this command now. */
bool cushim_pool_admits(const struct cushim_command *command);

/* Any command that a worker may start on now, or null. */
struct cushim_command *cushim_pool_find_work(void);

/* Runs the worker's share of a command, without the lock meanwhile. */
void cushim_pool_execute(struct cushim_command *command, struct cushim_worker *worker);

/* Spins briefly, without the lock, if a CPU is spare. Returns whether work was offered or `*flag` was set. */
bool cushim_pool_linger(const atomic_bool *flag);

/* Changes the state of a busy worker. Unless that is CUSHIM_WORKER_RUNNING, others may take its place. */
void cushim_pool_set_state(struct cushim_worker *worker, enum cushim_worker_state state);

void cushim_pool_leave_turn(struct cushim_worker *worker);

/* Whether the system has long refused a thread to work that needs one. */
bool cushim_pool_is_starved(void);
/* Whether threads are on their way to work that they may start on. */
bool cushim_pool_has_work_for_comers(void);

/* How many stalled workers there are to each slot. Needs no lock. */
uint64_t cushim_pool_crowding(void);

/* In the child of a fork. */
void cushim_pool_forget(void);

#endif
