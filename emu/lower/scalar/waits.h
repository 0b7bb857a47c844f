/* waits.h: which cycles of scalar code may be waiting for another thread. */
#ifndef CUSHIM_LOWER_WAITS_H
#define CUSHIM_LOWER_WAITS_H

#include "emu/lower/ir/cfg.h"
#include "emu/lower/ir/tuning.h"
#include "emu/lower/ir/unit.h"

/* A period, as are SELDOM and RARELY. */
enum { EVERY_ROUND = 1 };

struct wait {
    LLVMValueRef poll; /* the instruction likeliest to be what it waits on; null if it is proved not to wait */
    unsigned period;   /* how many rounds may pass between yields: a power of two */
};

/* Of the cycles that return to a node and pass none earlier in the order: its loop, or an irreducible one. */
struct wait find_wait_in_loop(const struct unit *unit, const struct cfg *cfg, const struct node *header);

/* Of the cycle that these calls close, each of which may enter their function again. */
struct wait find_wait_in_recursion(const struct unit *unit, const struct cfg *cfg, const value_list *calls);

#endif
