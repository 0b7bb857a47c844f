/* pool.h: the threads that run commands.
 *
 * There are CUSHIM_THREADS slots, and a runner needs one to start on a command. Runners are the pool's own workers, and
 * host threads that wait. Waking a thread takes far longer than a small kernel does, and the host usually waits soon
 * after it submits. So light work wakes nobody, and heavy work leaves one slot for the host; if the host does not come,
 * the supervisor steps in.
 *
 * Unless a function says otherwise, its caller holds the schedule's lock. */
#ifndef CUSHIM_CORE_POOL_H
#define CUSHIM_CORE_POOL_H

#include "emu/core/exec/runner.h"
#include "emu/core/sched/schedule.h"

LIST_HEAD(cushim_runners, cushim_runner);

/* The runners that are inside a command. */
extern struct cushim_runners cushim_busy_runners;

/* Starts the first worker and the supervisor, once. If it fails, whoever submits work must wait for it. */
bool cushim_pool_start(void);

/* Finds runners for the open commands. `host_is_coming` leaves a slot for the caller. */
void cushim_pool_dispatch(bool host_is_coming);

/* Whether a runner may start on this command now. */
bool cushim_pool_admits(const struct cushim_command *command);

/* Any command that a runner may start on now, or null. */
struct cushim_command *cushim_pool_find_work(void);

/* Runs the runner's share of a command, without the lock meanwhile. */
void cushim_pool_execute(struct cushim_command *command, struct cushim_runner *runner);

/* Spins briefly, without the lock, if a CPU is spare. Returns whether work was offered or `*flag` was set. */
bool cushim_pool_linger(const atomic_bool *flag);

/* Changes the state of a busy runner. Unless that is CUSHIM_RUNNER_RUNNING, others may take its place. */
void cushim_pool_set_state(struct cushim_runner *runner, enum cushim_runner_state state);

/* The same from device code, without the lock. Call it again now and then: it ends the launch if the system has long
 * refused a thread to the work that the caller may be waiting for. */
void cushim_pool_declare(struct cushim_runner *runner, enum cushim_runner_state state);

/* From device code that waits, without the lock. Between the first two, it must not touch the variables, and other
 * devices may have their turn. The third does both if one of them is due. */
void cushim_pool_step_out(struct cushim_runner *runner);
void cushim_pool_step_in(struct cushim_runner *runner);
void cushim_pool_offer_turn(struct cushim_runner *runner);

/* How many stalled runners there are to each slot. Needs no lock. */
uint64_t cushim_pool_crowding(void);

/* Starts a detached thread that leaves the program's signals to the program's threads. Needs no lock. */
bool cushim_pool_spawn(void *(*main)(void *), const char *name);

#endif
