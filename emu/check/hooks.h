/* hooks.h: where the checker hears from the core. start.c hands these over. */
#ifndef CUSHIM_CHECK_HOOKS_H
#define CUSHIM_CHECK_HOOKS_H

#include "emu/core/exec/readers.h"
#include "emu/core/sched/observer.h"

/* events.c: what kernels do. */
void cushim_check_event(struct cushim_event *event);
cushim_lane_reader cushim_check_lane;

/* transfers.c: the host's copies and fills, which write memory and can race with kernels like any thread. */
void cushim_transfers_copying(struct cushim_queue *queue, const struct cushim_transfer *transfer);
void cushim_transfers_filling(struct cushim_queue *queue, const struct cushim_fill *fill);
void cushim_transfers_computed(const struct cushim_result *result);

/* allocations.c: the heap's memory as checked objects. */
void *cushim_allocations_acquire(const struct cushim_allocation *allocation);
void cushim_allocations_release(const struct cushim_allocation *allocation);
void cushim_allocations_freeing(const struct cushim_allocation *allocation);
/* Reports what is still allocated on a device as errors; or, for -1, on any as warnings. */
void cushim_allocations_report_leaks(int device);

#endif
