/* polling.h: recognising loops that wait for another thread to write memory. */
#ifndef CUSHIM_LOWER_POLLING_H
#define CUSHIM_LOWER_POLLING_H

#include "emu/lower/cfg.h"
#include "emu/lower/unit.h"

/* The instruction by which the loop at `header` may be waiting for another thread, or null. */
LLVMValueRef find_poll(const struct unit *unit, const struct cfg *cfg, const struct node *header);

/* Whether an instruction can see, between two barriers, what another thread writes. */
bool observes_other_threads(LLVMValueRef instruction);

#endif
