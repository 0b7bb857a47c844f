/* residents.h: how many of a launch's blocks each worker keeps resident. Device code calls these, without the lock. */
#ifndef CUSHIM_CORE_RESIDENTS_H
#define CUSHIM_CORE_RESIDENTS_H

#include "emu/core/sched/worker.h"

/* Whether the worker could start another block beside those that it has. */
bool cushim_residents_have_room(const struct cushim_worker *worker);

/* Calls for more workers if it has no room while blocks are left, and takes on the share of those that cannot come. */
void cushim_residents_seek_room(struct cushim_worker *worker);

/* Makes another block the first that is ready, if there is room. The caller means to add `more` after it. */
bool cushim_residents_add(struct cushim_worker *worker, uint64_t more);

#endif
