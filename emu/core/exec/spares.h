/* spares.h: the runners that no crew is using. Making one takes as long as a thousand switches, so they are kept from
 * launch to launch, for any pthread. Any thread may call these. */
#ifndef CUSHIM_CORE_SPARES_H
#define CUSHIM_CORE_SPARES_H

#include "emu/core/exec/runner.h"

/* Takes all from the queue. */
void cushim_spares_give(struct cushim_runners *runners);
/* Moves up to `count` to the queue. */
void cushim_spares_take(struct cushim_runners *runners, size_t count);
/* Gives their memory back to the system. */
void cushim_spares_destroy(void);

#endif
