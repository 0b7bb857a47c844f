/* nested.h: work that a running kernel submits, to queues of its own. It counts as part of that kernel's grid.
 *
 * It starts when that grid has finished and runs in the order of submission, unless some work is found to be waiting;
 * then only the queues and events keep it in order. Call these from device code, shielded; each fails only if the host
 * is out of memory. */
#ifndef CUSHIM_CORE_NESTED_H
#define CUSHIM_CORE_NESTED_H

#include "emu/core/sched/queue.h"

/* Queues and events go by names, and are made when a grid first uses them. Work at the tail follows all the rest. */
#define CUSHIM_NESTED_TAIL UINT64_MAX
uint64_t cushim_nested_new_name(void);
uint64_t cushim_nested_block_queue(void);
uint64_t cushim_nested_thread_queue(void);

bool cushim_nested_launch(uint64_t queue, const struct cushim_grid *grid);
bool cushim_nested_copy(uint64_t queue, const struct cushim_transfer *transfer);
bool cushim_nested_fill(uint64_t queue, const struct cushim_fill *fill);
bool cushim_nested_mark(uint64_t queue, uint64_t event);
bool cushim_nested_follow(uint64_t queue, uint64_t event);

/* A word of the running thread's own, which starts as 0. This one is called unshielded. */
uint32_t *cushim_nested_last_error(void);

#endif
