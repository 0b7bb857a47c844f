/* reach.h: which addresses a device's kernels may use, apart from their own stacks and shared memory. */
#ifndef CUSHIM_CORE_REACH_H
#define CUSHIM_CORE_REACH_H

#include "emu/core/memory/arena.h"

/* The addresses that a device's kernels use without asking: its arena, or all of them where the host's are allowed. */
struct cushim_reach cushim_reach_by_default(int device);

/* The run of addresses around this one that the device may use; empty if it may not use this one. It takes locks. */
struct cushim_reach cushim_reach_around(int device, const void *address, bool writes);

/* Says what an address is that the device may not use, to follow "which". */
const char *cushim_reach_explain(const void *address);

/* A bit for each device whose memory this one may use. */
extern _Atomic unsigned cushim_peers[];

#endif
