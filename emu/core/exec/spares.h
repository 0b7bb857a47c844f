/* spares.h: the runners that no crew is using. Making one takes as long as a thousand switches, so they are kept from
 * launch to launch, for any pthread. Any thread may call these. */
#ifndef CUSHIM_CORE_SPARES_H
#define CUSHIM_CORE_SPARES_H

#include "emu/core/exec/runner.h"

/* Returns null if the host is out of memory. The first switch to it calls entry(runner). */
struct cushim_runner *cushim_runner_create(struct cushim_crew *crew, size_t stack_bytes, void (*entry)(void *));
void cushim_runner_destroy(struct cushim_runner *runner);
/* Hands an idle one to a crew, and drops what was suspended on its stacks: that may hold another pthread's addresses.
 */
void cushim_runner_restart(struct cushim_runner *runner, struct cushim_crew *crew);

/* Takes all from the queue. */
void cushim_spares_give(struct cushim_runners *runners);
/* Moves up to `count` to the queue. */
void cushim_spares_take(struct cushim_runners *runners, size_t count);
/* Gives their memory back to the system. */
void cushim_spares_destroy(void);

#endif
